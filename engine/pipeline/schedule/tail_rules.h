#pragma once

#include "engine/pipeline/pipeline.h"

namespace lw {

/// Whether it is a split whose tail loads old values and stores them back.
bool blends(const LoopOrder::Step& step);

} // namespace lw
