#pragma once

#include "engine/analysis/playback/trace.h"
#include "engine/front/program_facts.h"

namespace lw {

/// The events that were asked for, a line each, in the manner of Halide's tracing. It stops once it has `most` bytes.
std::string trace_text(const Pipeline& pipeline, const Trace& trace, std::span<const Tracing> tracings, size_t most);

} // namespace lw
