#pragma once

#include "engine/ir/ir.h"

namespace lw {

/// What is wrong with a program, or nothing: types, lanes, scopes, allocations, and shared statements.
std::optional<std::string> find_fault(const Ir& ir, StmtId root);

} // namespace lw
