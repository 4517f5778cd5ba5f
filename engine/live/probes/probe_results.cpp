#include "engine/live/probes/probe_results.h"

#include "engine/analysis/pictures/timeline.h"

namespace lw {
namespace {

std::vector<SharedArray> arrays_in(const std::vector<NamedArray>& named) {
    std::vector<SharedArray> arrays;
    arrays.reserve(named.size());
    for (const NamedArray& each : named) {
        arrays.push_back(each.array);
    }
    return arrays;
}

} // namespace

ProbeTask make_probe_task(const Probe& probe, std::vector<Scalar> scalars, Sizes sizes,
                          const std::vector<NamedArray>& inputs, const std::vector<NamedArray>& outputs) {
    return {probe, std::move(scalars), arrays_in(inputs), arrays_in(outputs), std::move(sizes)};
}

TimelineResult make_timeline_result(const LoweredResult& lowered, const ProbedReply& reply) {
    if (!reply.problem.empty()) {
        return {.revision = lowered.revision, .problem = reply.problem};
    }
    return {lowered.revision,
            std::make_shared<const Timeline>(make_timeline(*lowered.pipeline, *lowered.lowered, reply.recording))};
}

StageImageResult make_stage_image_result(const LoweredResult& lowered, const ProbedReply& reply) {
    StageImageResult result{
        .revision = lowered.revision, .func = reply.probe.func, .needed = reply.needed, .problem = reply.problem};
    for (const SharedArray& array : reply.values) {
        const std::string& name = lowered.pipeline->funcs[reply.probe.func].name;
        result.values.push_back(
            {reply.values.size() == 1 ? name : fmt::format("{}.{}", name, result.values.size()), array});
    }
    return result;
}

} // namespace lw
