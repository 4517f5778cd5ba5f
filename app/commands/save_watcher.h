#pragma once

#include "engine/live/system/descriptor.h"

#include <filesystem>
#include <map>
#include <mutex>
#include <vector>

struct inotify_event;

namespace lw {

/// Notices finished saves. It watches folders, since most editors save by renaming a new file over the old.
class SaveWatcher {
public:
    /// Throws DataError.
    explicit SaveWatcher(std::string document);

    /// Adds files beside the document, and for a link also what it points to. Neither they nor their folders need
    /// exist yet. Gives those that are new. Any thread may call these. They throw DataError.
    std::vector<std::string> watch(const std::vector<std::string>& files);
    /// The same, but other files no longer count.
    std::vector<std::string> watch_only(const std::vector<std::string>& files);
    /// For a save that came before its file was watched.
    void report_save() const;

    /// Returns once any of the files has been saved.
    void wait();

private:
    struct Name {
        std::filesystem::path path;
        /// The files for whose sake it is watched: itself, a link to it or, for a missing folder, those in it.
        std::vector<std::string> wanted_by;
        /// Its version when it was renamed into place, if that was the last to happen to it.
        std::string renamed_as;
    };

    void watch_file(const std::string& file);
    int watch_name(const std::filesystem::path& path, const std::string& file);
    bool is_save(const inotify_event& event);
    bool watch_anew(const std::vector<std::string>& files);
    bool take_events();

    std::string document_;
    Descriptor events_;
    Descriptor bell_;
    int document_watch_ = -1;
    std::mutex mutex_;
    /// By the folder's watch and the name in it.
    std::map<std::pair<int, std::string>, Name> names_;
};

} // namespace lw
