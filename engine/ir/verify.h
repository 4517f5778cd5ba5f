#pragma once

#include "engine/ir/ir.h"

namespace lw {

/// What is wrong with a program, or nothing: types, lanes, scopes, allocations, and shared statements.
std::optional<std::string> find_fault(const Ir& ir, StmtId root);

/// The first way in which a Kernel lacks the form of `engine/ir/kernel.h`, or in which its parts stand outside one.
std::optional<std::string> find_kernel_fault(const Ir& ir, StmtId root);

} // namespace lw
