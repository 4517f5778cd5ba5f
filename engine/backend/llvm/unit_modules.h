#pragma once

// Private to the files that use LLVM.

#include "engine/lower/machine/program.h"
#include "engine/target/target.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace lw {

/// Takes units as far as the IR that goes to the code generator. For one thread at a time.
class UnitModules {
public:
    explicit UnitModules(const Target& target);

    const Target& target() const { return target_; }
    llvm::TargetMachine& machine() const { return *machine_; }

    /// It defines `unit_symbol`, as `emit_unit` describes.
    std::unique_ptr<llvm::Module> make(llvm::LLVMContext& context, const machine::Unit& unit,
                                       std::span<const std::string> names = {});

private:
    Target target_;
    int64_t level_;
    std::unique_ptr<llvm::TargetMachine> machine_;
    llvm::legacy::PassManager promotion_;
};

} // namespace lw
