#pragma once

#include "engine/live/request.h"

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>

namespace lw {

class HistoryShelf;
struct MeasuredResult;

/// What must be equal for two times to be comparable. Each is text for people.
struct RunConditions {
    /// Of the outputs: "1920 × 1080".
    std::string size;
    /// "input = photo.png, sigma = 1.5". Empty if nothing is bound.
    std::string inputs;
    /// The target in full, with the device if one was chosen, and the threads.
    std::string target;
    /// Which of a file's pipelines. Empty for the first.
    std::string pipeline;

    bool operator==(const RunConditions&) const = default;
};

/// A text that was measured.
struct Version {
    /// Counts from 1, and is never used again in its document.
    int number = 0;
    std::chrono::sys_seconds when;
    /// With the text of every file that was read, so it serves as a baseline as it is.
    Request request;
    RunConditions conditions;
    double run_ms = 0;
    double spread = 0;
    /// Its first change from the version before, for a list: "+ split(x, xo, xi, 256)" or "- parallel(y)". Empty if the
    /// text is the same.
    std::string summary;
};

/// A document's versions at one moment.
struct History {
    /// The oldest first.
    std::vector<std::shared_ptr<const Version>> versions;
    /// The number of the version that is pinned, or 0.
    int baseline = 0;
    /// The highest number that was ever given.
    int last_number = 0;
    /// Why the history will not outlast this run, or which damaged file was set aside. Mostly empty.
    std::string notice;

    /// Null if there is none.
    std::shared_ptr<const Version> find(int number) const;
    /// The fastest under these conditions. Null if there is none.
    std::shared_ptr<const Version> best(const RunConditions& conditions) const;
    /// What changed between `versions[index]` and the one before: some of "size", "inputs", "target", "pipeline".
    std::vector<std::string> marks(size_t index) const;
};

RunConditions conditions_of(const MeasuredResult& measured);

/// Keeps one document's history on disk, where several programs may add to it at once. If the disk refuses, it goes on
/// in memory with a notice. Every call may read and write files. For one thread at a time.
class HistoryStore {
public:
    static constexpr size_t default_capacity = 500;

    /// Under XDG_STATE_HOME, else under ~/.local/state.
    static std::filesystem::path default_folder();

    /// `document` is a file's canonical path, or any other name, such as "example:corners". With an empty folder
    /// nothing is stored. Past the capacity the oldest versions go, best ones last, but never the pinned one or the
    /// best under the latest conditions.
    explicit HistoryStore(const std::string& document, const std::filesystem::path& folder = default_folder(),
                          size_t capacity = default_capacity);

    const History& history() const { return history_; }

    /// Gives the version's number. The same code under the same conditions stays the version that it was, and takes the
    /// new time if that is settled. So call it for any result worth keeping.
    int record(const MeasuredResult& measured);
    /// The same. The store sets the number and the summary.
    int record(Version version);
    /// With 0, no version is pinned.
    void pin(int number);
    void clear();
    /// For "Save as": adds the versions of another document.
    void adopt(const History& other);

private:
    void change(const std::function<void()>& work);
    int add(Version version, bool renews);
    void trim();

    /// Null once the disk has refused.
    std::shared_ptr<HistoryShelf> shelf_;
    size_t capacity_;
    History history_;
};

} // namespace lw
