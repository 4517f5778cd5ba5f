#include "app/commands/terminal.h"

#include "app/files/data_files.h"
#include "engine/base/cancel.h"
#include "engine/live/bindings/open_ports.h"
#include "engine/live/deadline.h"
#include "engine/live/programs/program_output.h"
#include "engine/live/system/files.h"

#include <cstdio>

namespace lw {
namespace {

void print_to_standard_error(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stderr);
}

} // namespace

int exit_status_of(const std::function<int()>& work) {
    const auto report = [](int status, std::string_view message, std::string_view advice = {}) {
        print_to_standard_error(fmt::format("loopwright: error: {}\n{}", message, advice));
        return status;
    };
    try {
        return work();
    } catch (const CommandFailed& failure) {
        return failure.status;
    } catch (const UsageError& error) {
        return report(exit_wrong_usage, error.what(), "See 'loopwright --help'.\n");
    } catch (const DataError& error) {
        return report(exit_bad_input, error.what());
    } catch (const std::bad_alloc&) {
        return report(exit_bad_input, "there is not enough memory");
    } catch (const std::exception& error) {
        return report(exit_our_fault, error.what(), "This is a fault of Loopwright.\n");
    }
}

SessionOptions options_for(const Invocation& invocation) {
    return {.read_data = read_data_file,
            .time_limit = invocation.time_limit,
            .list_lowered = false,
            .dump_kernels = invocation.dump_kernels,
            .load_kernels = invocation.load_kernels};
}

Request request_for(const Invocation& invocation, Goal goal) {
    Request request = invocation.request;
    request.text = read_file(request.path);
    request.goal = goal;
    return request;
}

Request settled_request_for(const Invocation& invocation, Goal goal) {
    Request request = request_for(invocation, goal);
    if (request.bindings.empty()) {
        return request;
    }
    InputStore store(read_data_file, {});
    Recipe recipe;
    const Deadline deadline({}, invocation.time_limit);
    try {
        read_with_bound_data(request, recipe, store, deadline.token());
    } catch (const Cancelled&) {
        throw DataError("the host code did not end in time; --time-limit SECONDS allows more");
    }
    return request;
}

void print_result(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw DataError("cannot write to standard output: " + std::generic_category().message(errno));
    }
}

void print_messages(const std::string& printed, const std::vector<Diagnostic>& diagnostics, const Sources& sources) {
    std::string text = printed.empty() || printed.ends_with('\n') ? printed : printed + '\n';
    for (const Diagnostic& diagnostic : diagnostics) {
        text += render(diagnostic, sources);
    }
    print_to_standard_error(text);
}

std::string output_of(const LoweredResult& lowered, const SessionOptions& options) {
    const OutputExtent extent =
        lowered.request.goal == Goal::RunOnce ? OutputExtent::WithChosen : OutputExtent::BeforeChosen;
    return lowered.has_reports ? program_output(lowered.request, options, extent) : capped_output(lowered.printed);
}

void warn_of_unwritten_outputs(const LoweredResult& lowered) {
    Diagnostics warnings;
    for (const Parameters::Buffer& output : lowered.parameters.outputs) {
        if (!output.binding.empty()) {
            warnings.warning({}, "'{}' is not written: only 'loopwright run' writes outputs", output.binding);
        }
    }
    print_messages({}, warnings.all(), *lowered.sources);
}

void end_with_failure(const FailedResult& failure) {
    print_messages(failure.printed, failure.diagnostics, *failure.sources);
    if (failure.timed_out) {
        print_to_standard_error("      = note: --time-limit SECONDS allows more\n");
    }
    throw CommandFailed(failure.internal ? exit_our_fault : exit_bad_input);
}

OneShot::OneShot(const SessionOptions& options, Request request)
    : options_(options), session_(options, [this](const Result& result) {
          const std::scoped_lock lock(mutex_);
          results_.push_back(result);
          arrived_.notify_one();
      }) {
    session_.submit(std::move(request));
}

std::shared_ptr<const MeasuredResult> OneShot::await_settled() {
    auto result = await<MeasuredResult>();
    while (!result->settled) {
        result = await<MeasuredResult>();
    }
    return result;
}

Result OneShot::next() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return !results_.empty(); });
    Result result = std::move(results_.front());
    results_.pop_front();
    lock.unlock();
    if (const auto* lowered = std::get_if<std::shared_ptr<const LoweredResult>>(&result)) {
        print_messages(output_of(**lowered, options_), (*lowered)->diagnostics, *(*lowered)->sources);
    }
    if (const auto* failed = std::get_if<std::shared_ptr<const FailedResult>>(&result)) {
        end_with_failure(**failed);
    }
    return result;
}

} // namespace lw
