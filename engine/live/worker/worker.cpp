#include "engine/live/worker/worker.h"

#include "engine/backend/llvm/listings.h"
#include "engine/backend/vulkan/kernel_listings.h"
#include "engine/base/cancel.h"
#include "engine/live/bindings/layout.h"
#include "engine/live/compiler.h"
#include "engine/live/probes/probing.h"
#include "engine/live/stopwatch.h"
#include "engine/live/system/footprint.h"
#include "engine/live/system/patience.h"
#include "engine/live/verify/verifier.h"
#include "engine/live/worker/chores.h"
#include "engine/live/worker/measure.h"
#include "engine/live/worker/object_cache.h"
#include "engine/live/worker/task_queue.h"
#include "engine/live/worker/turn_taker.h"
#include "engine/runtime/device/survey.h"
#include "engine/runtime/pool.h"
#include "engine/target/registry.h"

#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <mutex>
#include <thread>

namespace lw {
namespace {

/// After a first run that is slower than this, the picture and a rough time are worth showing before the next.
constexpr double slow_run_ms = 100;
constexpr double heartbeat_ms = 100;

Listing list_program(const Program& program, ListingKind kind, const std::stop_token& stop) {
    if (kind == ListingKind::Glsl || kind == ListingKind::Spirv) {
        const auto list = kind == ListingKind::Glsl ? list_glsl : list_spirv;
        return list(program.pipeline(), *program.lowered, program.target, stop);
    }
    if (const std::optional<std::string> reason = why_cannot_list(program.target)) {
        throw RunError({}, *reason);
    }
    const auto list = kind == ListingKind::Llvm ? list_llvm : list_assembly;
    return list(program.pipeline(), *program.lowered, program.front.sources, program.target, stop);
}

/// The first of the lines that a run's threads print.
struct KeptLines {
    void add(std::string_view line) {
        const std::scoped_lock lock(mutex);
        if (text.size() < most_printed) {
            text.append(line).append("\n");
        }
    }

    std::mutex mutex;
    std::string text;
};

class Worker : private Subject {
public:
    Worker(Channel& channel, TaskQueue& queue) : channel_(channel), queue_(queue) {}

    [[noreturn]] void serve() {
        warm_up_lowering();
        reply(AliveReply{});
        while (true) {
            TaskQueue::Entry entry = queue_.pop();
            revision_ = entry.task.revision;
            stop_ = entry.stop;
            const auto& work = entry.task.work;
            if (!std::holds_alternative<CompileTask>(work) && !std::holds_alternative<DropTask>(work)) {
                leftovers_.reset();
            }
            attempt(entry.task);
            if (stop_.stop_requested() && std::holds_alternative<RunTask>(work)) {
                leftovers_ = {std::move(entry.task), std::move(laid_out_)};
            } else if (std::holds_alternative<CompileTask>(work) && !stop_.stop_requested()) {
                leftovers_.reset();
            }
            laid_out_ = {};
            cache_.flush();
        }
    }

private:
    void reply(decltype(Reply::news) news) {
        send(channel_, Reply{revision_, std::move(news)});
        silence_ = {};
    }

    void attempt(const Task& task) {
        if (std::optional<FailedReply> failure = failure_of(task)) {
            reply(std::move(*failure));
        }
        reply(DoneReply{});
    }

    /// Does the task. To be superseded is no failure.
    std::optional<FailedReply> failure_of(const Task& task) {
        try {
            throw_if_stopped(stop_);
            std::visit([&](const auto& work) { perform(work); }, task.work);
            return std::nullopt;
        } catch (const Cancelled&) {
            return std::nullopt;
        } catch (const std::exception&) {
            return describe_current_exception(program_.get());
        }
    }

    void perform(const DropTask&) {}

    void perform(const SurveyTask&) { reply(list_devices()); }

    void perform(const CompileTask& task) {
        if (const std::optional<Target> target = parse_target(task.recipe.target).target; target && task.makes_code) {
            compiler_.warm_up(*target);
        }
        const Stopwatch watch;
        // It is destroyed once the reply is out.
        std::shared_ptr<Program> old_program;
        Compiled old_code;
        code_.units_compiled = 0;
        code_.kernels_compiled = 0;
        if (!program_ || task.recipe != recipe_) {
            old_program = std::exchange(program_, nullptr);
            old_code = std::exchange(code_, {});
            read_and_lower(task.recipe);
        }
        if (program_ && task.makes_code && !code_.executable) {
            code_ = compiler_.compile(program_->pipeline(), *program_->lowered, program_->target, stop_,
                                      GuardPage::None, recipe_.kernels);
        }
        reply(CompiledReply{program_ ? program_->fingerprint : 0, code_.units, code_.units_compiled, watch.ms(),
                            code_.kernels, code_.kernels_compiled});
    }

    void read_and_lower(const Recipe& recipe) {
        program_ = lower_recipe(recipe, stop_);
        if (program_) {
            recipe_ = recipe;
            shared_expressions_ = program_->pipeline().ir->expr_count();
        }
    }

    void perform(const ListTask& task) {
        if (program_) {
            reply(ListedReply{task.kind, list_program(*program_, task.kind, stop_)});
        }
    }

    void perform(const ProbeTask& task) {
        if (task.probe.kind == Probe::Kind::Timeline) {
            Lookout(surroundings_).await_rest();
        }
        reply(run_probe(task, {recipe_, *program_, *code_.executable, compiler_, stop_}));
    }

    void perform(const RunTask& task) {
        reply(code_.facts());
        compiler_.connect(*code_.executable, program_->target);
        laid_out_ = LaidOut(program_->pipeline(), task.scalars, task.inputs, task.outputs);
        const Stopwatch watch;
        run_first(task);
        const double first_ms = watch.ms();
        laid_out_.collect_outputs();
        if (!task.measure || first_ms > slow_run_ms) {
            report({summarise_times({first_ms - code_.executable->preparation_ms()}),
                    {.threads = thread_count(), .on_device = code_.executable->device_times()},
                    !task.measure});
        }
        if (task.measure) {
            // The session reads the shared outputs while later runs go on, and must not see them half written.
            laid_out_.detach_outputs();
            if (first_ms < needs_no_warm_up_ms) {
                timed_run();
            }
            measure(*this, surroundings_, task.runs);
        }
    }

    void run_first(const RunTask& task) {
        if (!task.keeps_printed) {
            code_.executable->run(laid_out_.arguments(), stop_);
            return;
        }
        const auto kept = std::make_shared<KeptLines>();
        code_.executable->print_to([kept](std::string_view line) { kept->add(line); });
        try {
            code_.executable->run(laid_out_.arguments(), stop_);
        } catch (const RunError&) {
            reply(PrintedReply{kept->text});
            throw;
        }
        if (!kept->text.empty()) {
            reply(PrintedReply{kept->text});
        }
    }

    void perform(const VerifyTask& task) {
        compiler_.connect(*code_.executable, program_->target);
        reply(VerifiedReply{verify_schedule(*program_, *code_.executable, task, stop_, [this] { between_runs(); })});
        return_spare_memory();
    }

    void perform(const TurnTask& task) { reply(turn_taker_.take(task, stop_)); }

    void between_runs() {
        while (const std::optional<TaskQueue::Entry> listing = queue_.pop_listing()) {
            attempt(listing->task);
        }
        throw_if_stopped(stop_);
        if (silence_.ms() > heartbeat_ms) {
            reply(AliveReply{});
        }
    }

    double timed_run() override {
        between_runs();
        const Stopwatch watch;
        code_.executable->repeat(laid_out_.arguments(), stop_);
        return watch.ms();
    }

    Samples sampled_runs(double ms) override {
        between_runs();
        Samples samples =
            code_.executable->sample(laid_out_.arguments(), std::chrono::duration<double, std::milli>(ms), stop_);
        keep_to_shared_expressions(samples, shared_expressions_);
        return samples;
    }

    void report(const MeasuredReply& figures) override { reply(figures); }

    Channel& channel_;
    TaskQueue& queue_;
    ObjectCache cache_{ObjectCache::default_folder()};
    Compiler compiler_{&cache_};

    Revision revision_ = 0;
    std::stop_token stop_;
    Stopwatch silence_;
    WorkerSurroundings surroundings_{stop_, [this] { between_runs(); }};
    TurnTaker turn_taker_{compiler_, surroundings_, [this] { between_runs(); }};

    Recipe recipe_;
    std::shared_ptr<Program> program_;
    int32_t shared_expressions_ = 0;
    Compiled code_;
    LaidOut laid_out_;
    /// The buffers of a run that an edit has ended. Freeing them can take as long as compiling the edit, so it waits.
    std::optional<std::pair<Task, LaidOut>> leftovers_;
};

} // namespace

void limit_own_memory([[maybe_unused]] int64_t bytes) {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    const rlimit data{static_cast<rlim_t>(bytes), static_cast<rlim_t>(bytes)};
    setrlimit(RLIMIT_DATA, &data);
#endif
    std::ofstream("/proc/self/oom_score_adj") << 1000;
}

void worker_main(int64_t memory_limit) {
    prctl(PR_SET_NAME, "loopwright-work");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    limit_own_memory(memory_limit);

    Channel channel{Descriptor(worker_channel_number)};
    TaskQueue queue;
    // This thread is never busy, so that even a run without an end cannot keep the process from ending.
    std::thread([&] {
        while (std::optional<Task> task = receive_task(channel)) {
            queue.push(std::move(*task));
        }
        std::_Exit(0);
    }).detach();
    // An edit must not wait behind the runs that it is about to end.
    give_way_to_waking_threads();
    Worker(channel, queue).serve();
}

} // namespace lw
