#include "app/commands/reports.h"
#include "app/commands/save_watcher.h"
#include "app/commands/terminal.h"

namespace lw {
namespace {

/// Prints the results of a session as they come, on its thread.
class WatchPrinter {
public:
    WatchPrinter(bool json, SaveWatcher& watcher) : json_(json), watcher_(watcher) {}

    void operator()(const Result& result) {
        const int status = exit_status_of([&] {
            if (json_) {
                print_result(event_json(result));
            }
            std::visit([&](const auto& kind) { take(*kind); }, result);
            return exit_done;
        });
        // Nobody could see what came next, and the main thread is asleep until a save.
        if (status != exit_done) {
            std::_Exit(status);
        }
    }

private:
    void take(const LoweredResult& result) {
        if (!json_) {
            print_result(fmt::format("\n── revision {} ──\n{}\n", result.revision, to_text(result.nest)));
        }
        take_messages(result.printed, result.diagnostics, *result.sources);
        warn_of_unwritten_outputs(result);
    }

    void take(const MeasuredResult& result) {
        if (json_ || !result.settled) {
            return;
        }
        std::string text = bench_text(result);
        if (const double before = std::exchange(previous_ms_, result.run_ms); before > 0) {
            text += fmt::format("{:.2f}× the time of the last measured revision\n", result.run_ms / before);
        }
        print_result(text);
    }

    void take(const FailedResult& result) {
        if (!json_ && result.phase != FailedResult::Phase::Run) {
            print_result(fmt::format("\n── revision {} ──\n", result.revision));
        }
        take_messages(result.printed, result.diagnostics, *result.sources);
    }

    void take(const CompiledResult&) {}
    void take(const ListingResult&) {}
    void take(const ComparedResult&) {}
    void take(const TimelineResult&) {}
    void take(const StageImageResult&) {}
    void take(const VerifiedResult&) {}

    void take_messages(const std::string& printed, const std::vector<Diagnostic>& diagnostics, const Sources& sources) {
        print_messages(printed, json_ ? std::vector<Diagnostic>() : diagnostics, sources);
        for (const SourceFile& included : sources) {
            watcher_.watch(included.path());
        }
    }

    bool json_;
    SaveWatcher& watcher_;
    double previous_ms_ = 0;
};

} // namespace

int watch_command(const Invocation& invocation) {
    SaveWatcher watcher;
    // Before the first reading, so that no save falls between the two.
    watcher.watch(invocation.request.path);
    Session session(options_for(invocation), WatchPrinter(invocation.json, watcher));
    session.submit(request_for(invocation, Goal::Measure));
    while (true) {
        watcher.wait();
        // A file that cannot be read just now is reported, and may be back with the next save.
        exit_status_of([&] {
            session.submit(request_for(invocation, Goal::Measure));
            return exit_done;
        });
    }
}

} // namespace lw
