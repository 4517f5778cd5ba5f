#pragma once

#include "engine/ir/scalar.h"

namespace lw {

/// Whether an operator is associative and commutative, so that Op::Reduce can take it.
bool can_reduce(Op op);

/// The value that such an operator leaves any other unchanged with.
Scalar identity_of(Op op, Type type);

} // namespace lw
