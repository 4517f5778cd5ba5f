#pragma once

#include "engine/ir/ir.h"

namespace lw {

/// All that a type alone says. Types whose overflow is undefined are unbounded.
Facts facts_of_type(Type type);

/// The facts of a node, from those of its operands.
Facts derive_facts(const ExprNode& node);

/// Whether the exact result of Add, Sub or Mul on such operands is sure to fit the type.
bool cannot_wrap(Op op, Type type, const Facts& a, const Facts& b);

/// Whether every value with these facts, of type `from`, is also a value of the integer type `to`.
bool fits(const Facts& facts, Type from, Type to);

} // namespace lw
