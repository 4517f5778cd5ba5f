#include "engine/live/worker/turn_taker.h"

#include "engine/base/cancel.h"
#include "engine/live/stopwatch.h"
#include "engine/live/worker/chores.h"
#include "engine/live/worker/measure.h"

#include <alloca.h>

#include <algorithm>

namespace lw {
namespace {

/// As many as a sweep has points.
constexpr size_t most_known_versions = 64;
/// Long enough to wake the threads and fill the caches of a small pipeline.
constexpr double turn_warm_up_ms = 3;
/// The first cache chooses its sets by the address within a page. Heap storage is shifted by its `Depot`.
constexpr size_t most_stack_shift = 4096;

} // namespace

TurnReply TurnTaker::take(const TurnTask& task, const std::stop_token& stop) {
    const Known* version = nullptr;
    try {
        version = &known(task, stop);
        return run_displaced(*version, task, stop);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception&) {
        return {.failure = describe_current_exception(version != nullptr ? version->program.get() : nullptr)};
    }
}

const TurnTaker::Known& TurnTaker::known(const TurnTask& task, const std::stop_token& stop) {
    if (const auto found = std::ranges::find(known_, task.recipe, &Known::recipe); found != known_.end()) {
        known_.splice(known_.begin(), known_, found);
        return known_.front();
    }
    const std::shared_ptr<Program> program = lower_recipe(task.recipe, stop);
    if (!program || program->fingerprint != task.fingerprint) {
        throw InternalError("the worker lowered the same text to different code");
    }
    known_.resize(std::min(known_.size(), most_known_versions - 1));
    return known_.emplace_front(Known{task.recipe, program, program->pipeline().ir->expr_count()});
}

TurnReply TurnTaker::run_displaced(const Known& version, const TurnTask& task, const std::stop_token& stop) {
    // The write keeps the compiler from leaving the gap out.
    volatile char* const stack_gap = static_cast<char*>(alloca(1 + random_() % most_stack_shift));
    *stack_gap = 0;
    return run(version, task, stop);
}

TurnReply TurnTaker::run(const Known& version, const TurnTask& task, const std::stop_token& stop) {
    const Program& program = *version.program;
    compiler_.warm_up(program.target);
    const Compiled code = compiler_.compile(program.pipeline(), *program.lowered, program.target, stop, GuardPage::None,
                                            version.recipe.kernels);
    Executable& executable = *code.executable;
    compiler_.connect(executable, program.target);
    LaidOut laid_out(program.pipeline(), task.scalars, task.inputs, task.outputs);
    laid_out.detach_outputs();

    const auto time_of = [&](auto run_once) {
        between_runs_();
        const Stopwatch watch;
        (executable.*run_once)(laid_out.arguments(), stop);
        return watch.ms();
    };
    const auto times_for = [&](double ms) {
        std::vector<double> times;
        for (const Stopwatch watch; watch.ms() < ms || times.empty();) {
            times.push_back(time_of(&Executable::repeat));
        }
        return times;
    };
    TurnReply reply;
    reply.disturbance = lookout_.take([&] {
        reply.ms = time_of(&Executable::run_quietly);
        if (reply.ms < turn_warm_up_ms) {
            times_for(turn_warm_up_ms);
        }
        // A device's first run also copies the data and prepares the kernels.
        if (reply.ms < needs_no_warm_up_ms || program.target.runs_on_vulkan()) {
            reply.ms = summarise_times(times_for(task.length.timed_ms)).median_ms;
        }
        if (task.length.sampled_ms > 0) {
            between_runs_();
            const std::chrono::duration<double, std::milli> duration(task.length.sampled_ms);
            reply.samples = executable.sample(laid_out.arguments(), duration, stop);
            keep_to_shared_expressions(reply.samples, version.shared_expressions);
        }
    });
    return reply;
}

} // namespace lw
