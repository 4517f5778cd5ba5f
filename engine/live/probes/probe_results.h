#pragma once

// The session's side of a probe.

#include "engine/live/worker/protocol.h"

namespace lw {

ProbeTask make_probe_task(const Probe& probe, std::vector<Scalar> scalars, Sizes sizes,
                          const std::vector<NamedArray>& inputs, const std::vector<NamedArray>& outputs);

TimelineResult make_timeline_result(const LoweredResult& lowered, const ProbedReply& reply);
StageImageResult make_stage_image_result(const LoweredResult& lowered, const ProbedReply& reply);

} // namespace lw
