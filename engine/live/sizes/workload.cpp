#include "engine/live/sizes/workload.h"

#include "engine/analysis/coverage.h"

#include <algorithm>

namespace lw {
namespace {

/// A few tenths of a second on one core.
constexpr double bearable_steps = 2e8;
constexpr double bearable_bytes = 256e6;
constexpr double usual_lanes = 8;

double extent_or_one(Expr extent, Evaluator& values) {
    return static_cast<double>(extent_value(extent, values).value_or(1));
}

void add_work(const SizeProblem& problem, PlaceId id, double turns, Evaluator& values, Workload& load) {
    const LoopTree& tree = problem.lowered.tree;
    const Place& place = tree[id];
    if (place.kind == PlaceKind::Loop) {
        const double extent = extent_or_one(place.range.extent, values);
        turns *= place.loop_kind == LoopKind::Vector ? std::max(extent / usual_lanes, 1.0) : extent;
    } else if (place.kind == PlaceKind::Point) {
        load.steps += turns;
    } else if (place.kind == PlaceKind::Storage) {
        double elements = 1;
        for (const Range& range : place.region) {
            elements *= extent_or_one(range.extent, values);
        }
        for (const BufferId buffer : place.buffers) {
            load.bytes += elements * problem.pipeline.ir->buffers[buffer].type.bytes();
        }
    }
    for (const PlaceId child : place.children) {
        const bool is_branch = place.kind == PlaceKind::Choice;
        if (is_branch && values.integer(tree[child].condition) == 0) {
            continue;
        }
        add_work(problem, child, turns, values, load);
        if (is_branch) {
            break;
        }
    }
}

} // namespace

double Workload::burden() const {
    return std::max(steps / bearable_steps, bytes / bearable_bytes);
}

Workload workload_of(const SizeProblem& problem, SizeTrial& trial) {
    const Pipeline& pipeline = problem.pipeline;
    Workload load;
    add_work(problem, root_place, 1, trial.values(), load);
    for (size_t input = 0; input < pipeline.buffer_inputs.size(); input++) {
        load.bytes += static_cast<double>(element_count(trial.sizes().inputs[input])) *
                      pipeline.ir->buffers[pipeline.buffer_inputs[input].buffer].type.bytes();
    }
    return load;
}

} // namespace lw
