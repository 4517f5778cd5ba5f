#pragma once

#include "engine/analysis/nest.h"

namespace lw {

/// Adds to a nest that was made from the loop tree what only the lowered program knows: kernels with their sizes, idle
/// threads, where storage lies, barriers and copies.
void add_device_nodes(Nest& nest, const Pipeline& pipeline, const Lowered& lowered, Evaluator& values);

} // namespace lw
