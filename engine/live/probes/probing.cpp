#include "engine/live/probes/probing.h"

#include "engine/base/cancel.h"
#include "engine/live/compiler.h"
#include "engine/live/probes/stage_values.h"
#include "engine/live/stopwatch.h"

#include <algorithm>

namespace lw {
namespace {

/// The run of middling length among these is the one that is shown.
constexpr size_t most_recordings = 7;
constexpr double recording_patience_ms = 300;

Recording record_typical_run(const ProbeTask& task, const Probed& probed) {
    probed.compiler.connect(probed.executable, probed.program.target);
    LaidOut laid_out(probed.program.pipeline(), task.scalars, task.inputs, task.outputs);
    laid_out.detach_outputs();
    const Stopwatch watch;
    // The first pays for fresh pages and sleeping threads, so it is kept only if there is no time for another.
    Recording first = probed.executable.record(laid_out.arguments(), probed.stop);
    if (watch.ms() > 3 * recording_patience_ms) {
        return first;
    }
    std::vector<Recording> runs;
    do {
        runs.push_back(probed.executable.record(laid_out.arguments(), probed.stop));
    } while (runs.size() < most_recordings && watch.ms() < recording_patience_ms);
    std::ranges::sort(runs, {}, &Recording::run_ns);
    return std::move(runs[(runs.size() - 1) / 2]);
}

} // namespace

ProbedReply run_probe(const ProbeTask& task, const Probed& probed) {
    try {
        if (task.probe.kind == Probe::Kind::Timeline) {
            return {.probe = task.probe, .recording = record_typical_run(task, probed)};
        }
        return compute_stage_values(task, probed);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::bad_alloc&) {
        return {.probe = task.probe, .problem = "there is not enough memory"};
    } catch (const std::exception& error) {
        return {.probe = task.probe, .problem = error.what()};
    }
}

} // namespace lw
