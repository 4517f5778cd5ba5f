#pragma once

// What the commands share: their session, and how they print.

#include "app/commands/commands.h"

#include <condition_variable>
#include <mutex>

namespace lw {

SessionOptions options_for(const Invocation& invocation);
/// With the file's present text. Throws DataError.
Request request_for(const Invocation& invocation, Goal goal);
/// The same for work outside a Session, which does this by itself: what an Input leaves open is taken from its data.
Request settled_request_for(const Invocation& invocation, Goal goal);

/// To standard output, at once. Throws DataError.
void print_result(std::string_view text);
/// What the host code printed, with the reports that it asked for. Only `run` traces the chosen pipeline.
std::string output_of(const LoweredResult& lowered, const SessionOptions& options);
/// To standard error: what the host code printed, then the diagnostics.
void print_messages(const std::string& printed, const std::vector<Diagnostic>& diagnostics, const Sources& sources);
/// Only `run` writes outputs, and a name that is bound in vain should not pass in silence.
void warn_of_unwritten_outputs(const LoweredResult& lowered);

/// The pipeline has failed, and the messages are printed.
struct CommandFailed : std::exception {
    explicit CommandFailed(int exit_status) : status(exit_status) {}

    int status;
};

/// Prints the messages, and throws CommandFailed.
[[noreturn]] void end_with_failure(const FailedResult& failure);

/// A session for a command that makes one request and waits for what comes of it.
class OneShot {
public:
    OneShot(const SessionOptions& options, Request request);

    /// The next result of this kind. It prints the messages on the way, and throws CommandFailed.
    template <typename Kind>
    std::shared_ptr<const Kind> await() {
        while (true) {
            const Result result = next();
            if (const auto* wanted = std::get_if<std::shared_ptr<const Kind>>(&result)) {
                return *wanted;
            }
        }
    }

    /// The last MeasuredResult.
    std::shared_ptr<const MeasuredResult> await_settled();

    /// The next of any kind, in the same way.
    Result next();
    Session& session() { return session_; }

private:
    SessionOptions options_;
    std::mutex mutex_;
    std::condition_variable arrived_;
    std::deque<Result> results_;
    Session session_;
};

} // namespace lw
