#pragma once

#include "engine/lower/machine/builder.h"

namespace lw::machine {

/// A Code::Dot for a vector sum whose last two or four terms are products of neighbours in memory, if it is one:
/// `total + a[2 * x] * b[0] + a[2 * x + 1] * b[1]`. The terms may have been added by one statement each.
std::optional<Value> as_dot_product(Builder& builder, Value sum);

} // namespace lw::machine
