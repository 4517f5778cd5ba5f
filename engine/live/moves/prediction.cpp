#include "engine/analysis/figures.h"
#include "engine/live/moves/offers.h"
#include "engine/live/readings/counts_of.h"
#include "engine/runtime/pool.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

/// How many threads of a GPU are taken to run at once. It only has to be far more than a processor has.
constexpr double device_threads = 1024;
constexpr double least_noticed = 0.005;

/// A stage that only copies still does something at each point.
double work_of(const Counts::Stage& stage) {
    return stage.operations + stage.points;
}

/// The part of a stage's steps that one of the threads takes.
double share_of_one_thread(const Counts::Stage& stage, int threads) {
    const double tasks = stage.parallel_launches > 0 ? stage.parallel_tasks / stage.parallel_launches : 1;
    const double per_kernel = stage.kernel_launches > 0 ? stage.device_points / stage.kernel_launches : 1;
    const double on_device = stage.device_points / stage.points;
    const double parallel = std::min(stage.parallel_points / stage.points, 1 - on_device);
    return (1 - on_device - parallel) + parallel / std::clamp<double>(tasks, 1, threads) +
           on_device / std::clamp(per_kernel, 1.0, device_threads);
}

bool is_noticed(double before, double after) {
    return std::abs(after - before) > least_noticed * before;
}

} // namespace

Prediction predict(const LoweredResult& version) {
    Evaluator values = values_of(version);
    const int threads = thread_count();
    const Counts counts =
        count_work(*version.pipeline, *version.lowered, values, {.threads = threads, .totals_only = true});
    Prediction prediction{.memory = counts.peak_bytes};
    for (const Counts::Stage& stage : counts.stages) {
        if (stage.points > 0) {
            prediction.work += work_of(stage);
            prediction.steps += work_of(stage) / stage.mean_lanes() * share_of_one_thread(stage, threads);
        }
    }
    return prediction;
}

std::string prediction_text(const Prediction& before, const Prediction& after) {
    std::vector<std::string> parts;
    if (is_noticed(before.work, after.work) && before.work > 0) {
        parts.push_back(fmt::format("work {}", ratio_text(after.work / before.work)));
    }
    if (is_noticed(before.memory, after.memory)) {
        parts.push_back(fmt::format("memory {} → {}", bytes_text(std::llround(before.memory)),
                                    bytes_text(std::llround(after.memory))));
    }
    return parts.empty() ? "same work and memory" : fmt::format("{}", fmt::join(parts, " · "));
}

} // namespace lw
