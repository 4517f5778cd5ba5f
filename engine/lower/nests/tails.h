#pragma once

#include "engine/pipeline/pipeline.h"

namespace lw {

/// On which side of its range a tail may store.
enum class Overrun : uint8_t { None, Below, Above };

Overrun overrun_of(Tail tail);

/// The splits, in any stage of a Func, whose tails may store outside the region along one dimension.
/// If the region's extent there is known, that rules some out.
std::vector<const LoopOrder::Step*> spilling_splits(const Pipeline& pipeline, FuncId func, size_t dimension,
                                                    std::optional<int64_t> extent);

} // namespace lw
