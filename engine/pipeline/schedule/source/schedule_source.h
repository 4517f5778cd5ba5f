#pragma once

#include "engine/pipeline/pipeline.h"

namespace lw {

/// The schedule as a block of Halide C++, with helpers, loops and defaults resolved. In place of the document's own
/// directives, at the end of the function that finishes the pipeline, it gives the same loop nest.
std::string schedule_source(const Pipeline& pipeline);

} // namespace lw
