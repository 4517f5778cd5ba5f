#include "engine/live/job.h"

#include "engine/analysis/listing/line_index.h"
#include "engine/base/cancel.h"
#include "engine/live/advice/overgrowth.h"
#include "engine/live/bindings/open_ports.h"
#include "engine/live/deadline.h"
#include "engine/live/kernels/kernel_folders.h"
#include "engine/live/preparation.h"
#include "engine/live/probes/probe_results.h"
#include "engine/live/system/footprint.h"
#include "engine/live/verify/verdict.h"

#include <algorithm>

namespace lw {
namespace {

/// A worker that is killed once is simply replaced. If the next meets the same end, the pipeline is the likely cause.
constexpr int most_kills = 2;

std::vector<NamedArray> with_names(const std::vector<SharedArray>& arrays,
                                   const std::vector<Parameters::Buffer>& buffers) {
    std::vector<NamedArray> named;
    named.reserve(arrays.size());
    for (const SharedArray& array : arrays) {
        named.push_back({buffers[named.size()].name, array});
    }
    return named;
}

} // namespace

Job::Job(Workshop& workshop, Revision revision, Request request, std::stop_token stop)
    : workshop_(workshop), revision_(revision), request_(std::move(request)), stop_(std::move(stop)),
      running_(request_.goal >= Goal::RunOnce ? Progress::Wanted : Progress::Over),
      checking_(request_.checking != Checking::None ? Progress::Wanted : Progress::Over) {}

void Job::start() {
    step([&] { read_and_lower(); });
}

void Job::want_listing(ListingKind kind) {
    step([&] {
        Progress& progress = listings_[kind];
        progress = progress == Progress::Over ? Progress::Wanted : progress;
    });
}

void Job::want_probe(const Probe& probe) {
    step([&] { probes_.want(probe); });
}

void Job::set_baseline(const std::optional<Request>& baseline) {
    step([&] { baseline_.set_baseline(baseline); });
}

Supervisor& Job::awaited() {
    Supervisor* of_turn = baseline_.awaited();
    return of_turn != nullptr ? *of_turn : workshop_.supervisor;
}

void Job::handle(const Supervisor::Event& event) {
    const auto take_news = [&](const auto& news) {
        if constexpr (requires { take(news); }) {
            take(news);
        }
    };
    if (baseline_.awaited() != nullptr) {
        step([&] { publish_comparison(baseline_.take(event)); });
    } else if (const auto* reply = std::get_if<Reply>(&event)) {
        step([&] { std::visit(take_news, reply->news); });
    } else if (const auto* lost = std::get_if<WorkerLost>(&event)) {
        step([&] { take(*lost); });
    }
}

void Job::step(const std::function<void()>& work) {
    if (is_dead_) {
        return;
    }
    try {
        throw_if_stopped(stop_);
        work();
        // The two workers never work at once, since each would disturb the other's times.
        if (baseline_.awaited() == nullptr) {
            assign_due_tasks();
            assign_due_turn();
        }
        return;
    } catch (const Cancelled&) {
        if (!stop_.stop_requested()) {
            fail_for_time("lowering", {});
        }
    } catch (const DataError& error) {
        fail({.message = error.what()}, Blame::Pipeline);
    } catch (const std::bad_alloc&) {
        fail({.message = "there is not enough memory for this pipeline and its data"}, Blame::Pipeline);
    } catch (const std::exception& error) {
        fail({.message = error.what()}, Blame::Ours);
    }
    is_dead_ = true;
    give_way();
}

void Job::read_and_lower() {
    const bool compiles = request_.goal > Goal::Lower;
    if (compiles) {
        workshop_.supervisor.start();
    }
    warm_up_lowering();
    const Deadline deadline(stop_, workshop_.options.time_limit);
    const Stopwatch watch;
    program_ = read_with_bound_data(request_, recipe_, workshop_.inputs, deadline.token());
    // Edited kernels are a part of the recipe, and are known only after lowering.
    if (program_->front.pipeline && makes_code() && !workshop_.options.exchanges_kernels()) {
        assign_compiling();
    }
    if (!program_->front.pipeline || !lower_program(*program_, deadline.token())) {
        FailedResult failure = describe_failure(program_);
        explain_overgrowth(*std::ranges::find(failure.diagnostics, Severity::Error, &Diagnostic::severity), *program_,
                           request_, recipe_, stop_);
        fail_early(std::move(failure));
        return;
    }
    const double lower_ms = watch.ms();
    const Severity unknown_names = workshop_.options.tolerate_unknown_names ? Severity::Warning : Severity::Error;
    setup_ = bind_request(*program_, request_, workshop_.inputs, unknown_names);
    if (!setup_.sizes || !exchange_kernels(workshop_.options, *program_, recipe_, stop_)) {
        fail_early(describe_failure(program_, &setup_));
        return;
    }
    publish_lowered(lower_ms);
    if (const std::optional<std::string> reason = why_cannot_run(program_->target); reason && compiles) {
        fail({.message = *reason}, Blame::Pipeline);
        // Its code can still be listed.
        is_dead_ = false;
    }
}

void Job::publish_lowered(double lower_ms) {
    LoweredResult result = describe_lowered(program_, request_, recipe_, setup_, workshop_.options.list_lowered);
    result.revision = revision_;
    result.lower_ms = lower_ms;
    lowered_ = publish(std::move(result));
}

bool Job::makes_code() const {
    return request_.goal > Goal::Lower && !why_cannot_run(program_->target);
}

void Job::assign_compiling() {
    Supervisor& supervisor = workshop_.supervisor;
    supervisor.start();
    if (makes_code() && program_->target.runs_on_vulkan()) {
        supervisor.expect_device();
    }
    supervisor.assign(CompileTask{recipe_, makes_code()});
    compiling_ = Progress::Assigned;
}

void Job::assign_due_tasks() {
    const auto is_wanted = [](const auto& listing) { return listing.second == Progress::Wanted; };
    const bool needs_code = running_ == Progress::Wanted || checking_ == Progress::Wanted ||
                            std::ranges::any_of(listings_, is_wanted) || (probes_.has_wishes() && !has_failed_) ||
                            (request_.goal == Goal::Compile && !compiled_ && !has_failed_);
    if (is_dead_ || !needs_code || compiling_ == Progress::Assigned) {
        return;
    }
    Supervisor& supervisor = workshop_.supervisor;
    if (compiling_ == Progress::Wanted) {
        assign_compiling();
        return;
    }
    if (running_ == Progress::Wanted) {
        supervisor.assign(prepare_run());
        running_ = Progress::Assigned;
    }
    // A listing takes as long as compiling from nothing, and the first figure should not wait for that.
    for (auto& [kind, progress] : listings_) {
        if (progress == Progress::Wanted && (has_figures_ || running_ == Progress::Over)) {
            supervisor.assign(ListTask{kind});
            progress = Progress::Assigned;
        }
    }
    assign_due_probe();
    if (checking_ == Progress::Wanted && running_ == Progress::Over) {
        supervisor.assign(prepare_check());
        checking_ = Progress::Assigned;
    }
}

void Job::assign_due_probe() {
    if (!has_figures_ || has_failed_) {
        return;
    }
    if (const std::optional<Probe> probe = probes_.next(running_ == Progress::Over)) {
        workshop_.supervisor.assign(make_probe_task(*probe, setup_.scalars, *setup_.sizes, inputs_, outputs_));
    }
}

void Job::assign_due_turn() {
    const bool is_done = running_ == Progress::Over && checking_ == Progress::Over && workshop_.supervisor.is_idle();
    if (request_.goal != Goal::Measure || !is_done || has_failed_) {
        return;
    }
    if (baseline_.wants_to_begin()) {
        Entrant current{lowered_,
                        {recipe_, program_->fingerprint, setup_.scalars, input_arrays(setup_, workshop_.inputs, stop_),
                         output_arrays(setup_)}};
        publish_comparison(baseline_.begin(std::move(current), workshop_.inputs, stop_));
    }
    baseline_.proceed();
}

VerifyTask Job::prepare_check() const {
    const bool thorough = request_.checking == Checking::AwkwardSizes;
    VerifyTask task{.scalars = setup_.scalars,
                    .usual = *setup_.sizes,
                    .thorough = thorough,
                    .usual_size_too = thorough && request_.size.kind != SizeChoice::Kind::Automatic,
                    .time_limit_ms = static_cast<double>(workshop_.options.time_limit.count())};
    for (size_t index = 0; index < setup_.inputs.size(); index++) {
        if (setup_.inputs[index]) {
            task.bound_inputs[index] = setup_.inputs[index];
        }
    }
    return task;
}

RunTask Job::prepare_run() {
    RunTask task{setup_.scalars,        input_arrays(setup_, workshop_.inputs, stop_),
                 output_arrays(setup_), request_.goal == Goal::Measure,
                 request_.runs,         workshop_.options.keeps_printed};
    inputs_ = with_names(task.inputs, setup_.parameters.inputs);
    outputs_ = with_names(task.outputs, setup_.parameters.outputs);
    return task;
}

void Job::take(const CompiledReply& reply) {
    if (reply.fingerprint != program_->fingerprint) {
        throw InternalError("the worker lowered the same text to different code");
    }
    compiling_ = Progress::Over;
    if (!compiled_ && makes_code()) {
        // The two sides work at once, and the code can run when the slower is done.
        const double compile_ms = std::max(reply.compile_ms, lowered_->lower_ms);
        compiled_ = publish(CompiledResult{revision_, reply.units, reply.units_compiled, compile_ms, reply.kernels,
                                           reply.kernels_compiled});
    }
}

void Job::take(const CodeFacts& facts) {
    code_facts_ = std::make_shared<const CodeFacts>(facts);
}

void Job::take(const PrintedReply& reply) {
    printed_ = reply.text;
}

void Job::take(const MeasuredReply& reply) {
    has_figures_ = true;
    running_ = reply.settled ? Progress::Over : running_;
    const Timing& timing = reply.timing;
    publish(MeasuredResult{.revision = revision_,
                           .lowered = lowered_,
                           .compiled = *compiled_,
                           .run_ms = timing.median_ms,
                           .best_ms = timing.best_ms,
                           .spread = timing.spread,
                           .runs = timing.runs,
                           .threads = reply.samples.threads,
                           .settled = reply.settled,
                           .disturbance = reply.disturbance,
                           .profile = make_profile(program_->pipeline(), *program_->lowered, program_->front.sources,
                                                   reply.samples, timing.median_ms),
                           .inputs = inputs_,
                           .outputs = outputs_,
                           .samples = std::make_shared<const Samples>(reply.samples),
                           .code = code_facts_,
                           .printed = printed_});
}

void Job::take(const VerifiedReply& reply) {
    checking_ = Progress::Over;
    publish(make_verdict(lowered_, reply.checks, !recipe_.kernels.empty()));
    // Only a revision that nobody was in a hurry to replace comes this far.
    return_spare_memory();
}

void Job::take(const ListedReply& reply) {
    listings_[reply.kind] = Progress::Over;
    Listing listing = reply.listing;
    tie_to_lowered(listing, lowered_->listing, *lowered_->pipeline->ir, lowered_->lowered->program);
    publish(ListingResult{revision_, reply.kind, std::move(listing)});
}

void Job::take(const ProbedReply& reply) {
    probes_.finish();
    if (reply.probe.kind == Probe::Kind::Timeline) {
        publish(make_timeline_result(*lowered_, reply));
    } else {
        publish(make_stage_image_result(*lowered_, reply));
    }
}

void Job::take(const FailedReply& reply) {
    fail({.span = reply.span, .message = reply.message}, reply.internal ? Blame::Ours : Blame::Pipeline);
}

void Job::report(const WorkerLost& lost) {
    const std::string_view work = running_ == Progress::Assigned    ? "a run"
                                  : checking_ == Progress::Assigned ? "a run at a size for checking"
                                                                    : "compiling";
    const Span output = setup_.parameters.outputs.front().span;
    if (lost.cause == WorkerLost::Cause::TimedOut) {
        fail_for_time(work, output);
    } else if (lost.cause == WorkerLost::Cause::Crashed) {
        fail({.span = output, .message = fmt::format("{} crashed ({})", work, lost.detail)}, Blame::Ours);
    } else if (lost.cause == WorkerLost::Cause::Killed && ++kills_ >= most_kills) {
        fail({.span = output, .message = fmt::format("{} was killed twice, most likely for want of memory", work)},
             Blame::Pipeline);
    }
}

void Job::take(const WorkerLost& lost) {
    // A probe gets no second try. If the pipeline itself was to blame, its next run will show that.
    if (const std::optional<Probe> probe = probes_.finish(); probe && lost.cause != WorkerLost::Cause::Abandoned) {
        const bool is_slow = lost.cause == WorkerLost::Cause::TimedOut;
        take(ProbedReply{.probe = *probe, .problem = is_slow ? "it took too long" : "the worker was lost"});
    } else {
        if (probe) {
            probes_.want(*probe);
        }
        report(lost);
    }
    compiling_ = Progress::Wanted;
    running_ = running_ == Progress::Assigned ? Progress::Wanted : running_;
    checking_ = checking_ == Progress::Assigned ? Progress::Wanted : checking_;
    for (auto& [kind, progress] : listings_) {
        progress = progress == Progress::Assigned ? Progress::Wanted : progress;
    }
}

template <typename Kind>
std::shared_ptr<const Kind> Job::publish(Kind result) {
    auto shared = std::make_shared<const Kind>(std::move(result));
    if (!stop_.stop_requested()) {
        workshop_.listener(shared);
    }
    return shared;
}

void Job::publish_comparison(std::optional<ComparedResult> result) {
    if (result) {
        publish(std::move(*result));
    }
}

void Job::fail_early(FailedResult failure) {
    has_failed_ = true;
    is_dead_ = true;
    failure.revision = revision_;
    publish(std::move(failure));
}

void Job::fail_for_time(std::string_view work, Span span) {
    const std::chrono::duration<double> limit = workshop_.options.time_limit;
    Diagnostic error{.span = span,
                     .message = fmt::format("{} did not end within {:g} s, and was stopped", work, limit.count())};
    error.note({}, "try compute_root on the stages whose values are used many times, or {}",
               running_ == Progress::Assigned ? "a smaller size" : "less unrolling");
    if (program_) {
        explain_overgrowth(error, *program_, request_, recipe_, stop_);
    }
    fail(std::move(error), Blame::TimeLimit);
}

void Job::fail(Diagnostic error, Blame blame) {
    // The code of a run that failed can still be listed.
    is_dead_ = running_ != Progress::Assigned && checking_ != Progress::Assigned;
    running_ = Progress::Over;
    checking_ = Progress::Over;
    if (std::exchange(has_failed_, true)) {
        return;
    }
    if (blame == Blame::Ours && !recipe_.kernels.empty()) {
        blame = Blame::Pipeline;
        error.note({}, "a kernel that was loaded is the likely cause");
    } else if (blame == Blame::Ours) {
        error.note({}, "this is a fault of Loopwright, not of the pipeline");
    }
    std::shared_ptr<const Sources> sources;
    if (program_) {
        sources = {program_, &program_->front.sources};
    } else {
        auto own = std::make_shared<Sources>();
        own->add(SourceFile(request_.path, request_.text));
        sources = own;
    }
    publish(FailedResult{.revision = revision_,
                         .phase = lowered_ ? FailedResult::Phase::Run : FailedResult::Phase::Text,
                         .sources = sources,
                         .diagnostics = {std::move(error)},
                         .printed = printed_,
                         .internal = blame == Blame::Ours,
                         .timed_out = blame == Blame::TimeLimit});
}

} // namespace lw
