#pragma once

// Private to the files that use LLVM.

#include "engine/target/target.h"

#include <memory>

namespace llvm {
class Function;
class TargetMachine;
} // namespace llvm

namespace lw {

/// For any target that `why_cannot_list` accepts.
std::unique_ptr<llvm::TargetMachine> make_target_machine(const Target& target);

/// What LLVM takes from each function and not from the machine: tuning and vector widths.
void add_target_attributes(llvm::Function& function, const Target& target);

} // namespace lw
