#pragma once

#include "app/files/data_files.h"
#include "engine/live/compare/compared.h"
#include "engine/live/session.h"
#include "tests/support/scratch.h"

#include <mutex>

namespace lw {

/// A session on the real worker, whose results a test can wait for.
class Recorder {
public:
    explicit Recorder(SessionOptions options = {})
        : session_(completed(std::move(options)), [this](const Result& result) {
              const std::scoped_lock lock(mutex_);
              results_.push_back(result);
          }) {}

    Session& session() { return session_; }

    void submit(Request request) {
        request.path = request.path.empty() ? "test.cpp" : request.path;
        revision_ = session_.submit(std::move(request));
    }

    /// The next result of this kind and of the latest revision. Throws if that fails instead.
    template <typename Kind>
    std::shared_ptr<const Kind> await() {
        while (true) {
            const Result result = next();
            if (const auto* wanted = std::get_if<std::shared_ptr<const Kind>>(&result)) {
                return *wanted;
            }
            if (const auto* failed = std::get_if<std::shared_ptr<const FailedResult>>(&result)) {
                throw std::runtime_error(messages_of(**failed));
            }
        }
    }

    std::shared_ptr<const MeasuredResult> await_settled() {
        auto result = await<MeasuredResult>();
        return result->settled ? result : await_settled();
    }

    template <typename Kind>
    static std::string messages_of(const Kind& result) {
        std::string text;
        for (const Diagnostic& diagnostic : result.diagnostics) {
            text += render(diagnostic, *result.sources);
        }
        return text;
    }

    /// The next result of the latest revision.
    Result next() {
        while (true) {
            const bool arrived = eventually([&] {
                const std::scoped_lock lock(mutex_);
                return !results_.empty();
            });
            if (!arrived) {
                throw std::runtime_error("no result came");
            }
            const std::scoped_lock lock(mutex_);
            Result result = std::move(results_.front());
            results_.pop_front();
            if (std::visit([](const auto& kind) { return kind->revision; }, result) == revision_) {
                return result;
            }
        }
    }

private:
    static SessionOptions completed(SessionOptions options) {
        options.read_data = read_data_file;
        if (options.worker_program == SessionOptions().worker_program) {
            options.worker_program = LOOPWRIGHT_PROGRAM;
        }
        return options;
    }

    Revision revision_ = 0;
    std::mutex mutex_;
    std::deque<Result> results_;
    Session session_;
};

} // namespace lw
