#pragma once

#include "engine/pipeline/reference/reference.h"

namespace lw {

/// Gives `result` the doubts that `operand` has.
void inherit_doubt(Meaning& result, const Meaning& operand);

/// An operator that needs nothing but its operands, from Op::Cast to Op::Likely. Sets `overflowed` if it does.
Meaning meaning_of_operator(Expr node, std::span<const Meaning> operands, bool strict_float, bool& overflowed);

/// The text of an Op::Require with its values in it.
std::string failed_requirement_text(Expr node, std::span<const Meaning> operands);

} // namespace lw
