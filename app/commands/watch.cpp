#include "app/commands/reports.h"
#include "app/commands/save_watcher.h"
#include "app/commands/terminal.h"
#include "engine/live/project/request_files.h"
#include "engine/live/system/files.h"

#include <algorithm>

namespace lw {
namespace {

std::vector<std::string> paths_of(const Sources& sources) {
    std::vector<std::string> paths;
    std::ranges::transform(sources, std::back_inserter(paths), &SourceFile::path);
    return paths;
}

bool has_changed_on_disk(const SourceFile& file) {
    try {
        return read_file(file.path()) != file.text();
    } catch (const DataError&) {
        return false;
    }
}

/// Prints the results of a session as they come, on its thread.
class WatchPrinter {
public:
    WatchPrinter(const Invocation& invocation, SaveWatcher& watcher)
        : request_(invocation.request), json_(invocation.json), watcher_(watcher) {}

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
        catch_up(watcher_.watch_only(paths_of(*result.sources)), *result.sources);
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
        // Reading may have stopped short of some files, so those of the last revision stay.
        catch_up(watcher_.watch(paths_of(*result.sources)), *result.sources);
        if (result.phase == FailedResult::Phase::Text && !result.internal && !result.timed_out &&
            !result.sources->empty()) {
            await_missing_files(*result.sources);
        }
    }

    /// A file is watched only once it has been read, and may have been saved in between.
    void catch_up(const std::vector<std::string>& newly_watched, const Sources& sources) {
        for (const SourceFile& file : sources) {
            if (std::ranges::count(newly_watched, file.path()) > 0 && has_changed_on_disk(file)) {
                watcher_.report_save();
            }
        }
    }

    void await_missing_files(const Sources& sources) {
        bool watches_more = false;
        request_.text = sources[FileId{0}].text();
        const auto watch = [&](const std::string& path) { watches_more |= !watcher_.watch({path}).empty(); };
        if (retrace_reading(request_, sources, watch) && watches_more) {
            watcher_.report_save();
        }
    }

    void take(const CompiledResult&) {}
    void take(const ListingResult&) {}
    void take(const ComparedResult&) {}
    void take(const TimelineResult&) {}
    void take(const StageImageResult&) {}
    void take(const VerifiedResult&) {}

    void take_messages(const std::string& printed, const std::vector<Diagnostic>& diagnostics, const Sources& sources) {
        print_messages(printed, json_ ? std::vector<Diagnostic>() : diagnostics, sources);
    }

    Request request_;
    bool json_;
    SaveWatcher& watcher_;
    double previous_ms_ = 0;
};

} // namespace

int watch_command(const Invocation& invocation) {
    // Before the first reading, so that no save falls between the two.
    SaveWatcher watcher(invocation.request.path);
    Session session(options_for(invocation), WatchPrinter(invocation, watcher));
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
