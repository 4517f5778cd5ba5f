#pragma once

#include "engine/live/system/descriptor.h"

#include <filesystem>
#include <map>
#include <mutex>

struct inotify_event;

namespace lw {

/// Notices finished saves. It watches folders, since most editors save by renaming a new file over the old.
class SaveWatcher {
public:
    SaveWatcher();

    /// Adds a file, and if that is a link also what it points to. Any thread may call it. Throws DataError.
    void watch(const std::filesystem::path& file);
    /// Returns once any of the files has been saved.
    void wait();

private:
    struct File {
        std::filesystem::path path;
        /// Its version when it was renamed into place, if that was the last to happen to it.
        std::string renamed_as;
    };

    void watch_name(const std::filesystem::path& file);
    bool is_save(const inotify_event& event);

    Descriptor events_;
    std::mutex mutex_;
    /// By the folder's watch and the name in it.
    std::map<std::pair<int, std::string>, File> files_;
};

} // namespace lw
