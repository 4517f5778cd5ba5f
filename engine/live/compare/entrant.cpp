#include "engine/live/compare/entrant.h"

#include "engine/base/cancel.h"
#include "engine/live/bindings/numbers.h"
#include "engine/live/compare/compared.h"
#include "engine/live/deadline.h"
#include "engine/live/kernels/kernel_folders.h"
#include "engine/live/preparation.h"

#include <algorithm>
#include <utility>

namespace lw {
namespace {

FailedResult failure_with(std::shared_ptr<const Sources> sources, std::string message, Span span = {}) {
    return {.phase = FailedResult::Phase::Run,
            .sources = std::move(sources),
            .diagnostics = {{.span = span, .message = std::move(message)}}};
}

FailedResult failure_of_request(const Request& request, std::string message) {
    auto sources = std::make_shared<Sources>();
    sources->add(SourceFile(request.path, request.text));
    return failure_with(sources, std::move(message));
}

std::string overdue_message(std::string_view work, const SessionOptions& options) {
    const std::chrono::duration<double> limit = options.time_limit;
    return fmt::format("{} did not end within {:g} s, and was stopped", work, limit.count());
}

FailedResult failure_of_loss(const LoweredResult& version, const WorkerLost& lost, const SessionOptions& options) {
    const bool crashed = lost.cause == WorkerLost::Cause::Crashed;
    const bool timed_out = lost.cause == WorkerLost::Cause::TimedOut;
    const std::string message = timed_out ? overdue_message("a run", options)
                                : crashed ? fmt::format("a run crashed ({})", lost.detail)
                                          : "a run was killed twice, most likely for want of memory";
    FailedResult failure = failure_with(version.sources, message, version.parameters.outputs.front().span);
    failure.internal = crashed;
    failure.timed_out = timed_out;
    return failure;
}

Entrant make_entrant(const SessionOptions& options, const Request& request, InputStore& inputs,
                     const std::stop_token& stop) {
    warm_up_lowering();
    const Stopwatch watch;
    Recipe recipe;
    const std::shared_ptr<Program> program = read_request(request, recipe, stop);
    if (!program->front.pipeline || !lower_program(*program, stop)) {
        throw VersionFailed(describe_failure(program));
    }
    const double lower_ms = watch.ms();
    const Setup setup =
        bind_request(*program, request, inputs, options.tolerate_unknown_names ? Severity::Warning : Severity::Error);
    if (!setup.sizes || !exchange_kernels(options, *program, recipe, stop)) {
        throw VersionFailed(describe_failure(program, &setup));
    }
    if (const std::optional<std::string> reason = why_cannot_run(program->target)) {
        throw DataError(*reason);
    }
    LoweredResult lowered = describe_lowered(program, request, recipe, setup, false);
    lowered.lower_ms = lower_ms;
    return {std::make_shared<const LoweredResult>(std::move(lowered)),
            {recipe, program->fingerprint, setup.scalars, input_arrays(setup, inputs, stop), output_arrays(setup)}};
}

/// Only the bindings of the code, which are the GeneratorParams', stay the request's own.
Request on_data_of(Request request, const LoweredResult& current) {
    const Parameters& parameters = current.parameters;
    for (const Parameters::Buffer& input : parameters.inputs) {
        request.bindings.erase(input.name);
        if (!input.binding.empty()) {
            request.bindings[input.name] = input.binding;
        }
    }
    for (const Parameters::ScalarParam& scalar : parameters.scalars) {
        request.bindings[scalar.name] = to_binding(scalar.value);
    }
    request.size = current.request.size;
    return request;
}

/// The values of a Tuple count once, so that a Tuple can be held against outputs of their own.
std::vector<Shape> distinct_output_shapes(const LoweredResult& lowered) {
    std::vector<Shape> shapes;
    for (const Parameters::Buffer& output : lowered.parameters.outputs) {
        if (std::ranges::find(shapes, output.shape) == shapes.end()) {
            shapes.push_back(output.shape);
        }
    }
    return shapes;
}

std::string shapes_text(const std::vector<Shape>& shapes) {
    std::vector<std::string> texts;
    texts.reserve(shapes.size());
    for (const Shape& shape : shapes) {
        texts.push_back(to_string(shape));
    }
    return list_text(texts);
}

} // namespace

std::string first_error(const FailedResult& failure) {
    const auto error = std::ranges::find(failure.diagnostics, Severity::Error, &Diagnostic::severity);
    return error != failure.diagnostics.end() ? error->message : "";
}

void Entrant::assign_turn(Supervisor& supervisor, TurnLength length) const {
    supervisor.start();
    TurnTask turn = task;
    turn.length = length;
    supervisor.assign(std::move(turn));
}

Entrant prepare_entrant(const SessionOptions& options, const Request& request, InputStore& inputs,
                        const std::stop_token& stop) {
    FailedResult failure;
    try {
        const Deadline deadline(stop, options.time_limit);
        return make_entrant(options, request, inputs, deadline.token());
    } catch (const VersionFailed&) {
        throw;
    } catch (const Cancelled&) {
        throw_if_stopped(stop);
        failure = failure_of_request(request, overdue_message("lowering", options));
        failure.timed_out = true;
    } catch (const DataError& error) {
        failure = failure_of_request(request, error.what());
    } catch (const std::bad_alloc&) {
        failure = failure_of_request(request, "there is not enough memory for this pipeline and its data");
    } catch (const std::exception& error) {
        failure = failure_of_request(request, error.what());
        failure.internal = true;
    }
    throw VersionFailed(std::move(failure));
}

Entrant prepare_rival(const SessionOptions& options, const Request& request, const LoweredResult& current,
                      const InputStore& inputs, const std::stop_token& stop) {
    SessionOptions tolerant = options;
    tolerant.tolerate_unknown_names = true;
    tolerant.dump_kernels.clear();
    tolerant.load_kernels.clear();
    Request alike = on_data_of(request, current);
    const auto prepare = [&] {
        // A copy shares the arrays, and cannot make the current version lose its own.
        InputStore shared = inputs;
        return prepare_entrant(tolerant, alike, shared, stop);
    };
    Entrant rival = prepare();
    const std::vector<Shape> wanted = distinct_output_shapes(current);
    if (const std::vector<Shape> own = distinct_output_shapes(*rival.lowered);
        own != wanted && own.front().size() == wanted.front().size()) {
        alike.size = {SizeChoice::Kind::Given, wanted.front()};
        rival = prepare();
    }
    if (const std::vector<Shape> shapes = distinct_output_shapes(*rival.lowered); shapes != wanted) {
        const std::string message = fmt::format("this version computes {} and the other {}, so they cannot be compared",
                                                shapes_text(shapes), shapes_text(wanted));
        throw VersionFailed(failure_with(rival.lowered->sources, message, rival.lowered->parameters.outputs[0].span));
    }
    return rival;
}

TurnEnd read_turn_event(const Supervisor::Event& event, const Entrant& entrant, const SessionOptions& options,
                        bool& was_killed) {
    if (const auto* lost = std::get_if<WorkerLost>(&event)) {
        const bool is_forgiven = lost->cause == WorkerLost::Cause::Abandoned ||
                                 (lost->cause == WorkerLost::Cause::Killed && !std::exchange(was_killed, true));
        if (!is_forgiven) {
            throw VersionFailed(failure_of_loss(*entrant.lowered, *lost, options));
        }
        return {true};
    }
    const auto* reply = std::get_if<Reply>(&event);
    const auto* turn = reply != nullptr ? std::get_if<TurnReply>(&reply->news) : nullptr;
    if (turn != nullptr && turn->failure) {
        FailedResult failure = failure_with(entrant.lowered->sources, turn->failure->message, turn->failure->span);
        failure.internal = turn->failure->internal;
        throw VersionFailed(std::move(failure));
    }
    return {turn != nullptr, turn};
}

} // namespace lw
