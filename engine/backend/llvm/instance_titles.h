#pragma once

#include "engine/lower/machine/program.h"
#include "engine/pipeline/pipeline.h"

namespace lw {

/// The stage or the loop that it runs, such as `blur_y.y`. Several may have the same.
std::string title_of(const Pipeline& pipeline, const machine::Instance& instance);

} // namespace lw
