#pragma once

#include "engine/pipeline/pipeline.h"

namespace lw {

/// Whether an update only folds new terms into the points that it writes, by an operator for which order does not
/// matter, as `f(x) += g(r)` does.
bool is_order_free(const Stage& stage);

} // namespace lw
