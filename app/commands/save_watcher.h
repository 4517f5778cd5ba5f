#pragma once

#include "engine/live/system/descriptor.h"

#include <filesystem>
#include <mutex>
#include <set>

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
    void watch_name(const std::filesystem::path& file);

    Descriptor events_;
    std::mutex mutex_;
    /// The folder's watch and the name in it.
    std::set<std::pair<int, std::string>> files_;
};

} // namespace lw
