#include "app/commands/save_watcher.h"

#include "engine/live/array.h"
#include "engine/live/system/files.h"

#include <fmt/core.h>
#include <sys/inotify.h>

#include <array>

namespace lw {

SaveWatcher::SaveWatcher() : events_(inotify_init1(IN_CLOEXEC)) {
    if (!events_) {
        throw DataError("cannot watch files: " + std::generic_category().message(errno));
    }
}

void SaveWatcher::watch(const std::filesystem::path& file) {
    watch_name(file);
    std::error_code missing;
    if (const std::filesystem::path target = std::filesystem::canonical(file, missing); !missing) {
        watch_name(target);
    }
}

void SaveWatcher::watch_name(const std::filesystem::path& file) {
    const std::filesystem::path folder = file.has_parent_path() ? file.parent_path() : ".";
    const int watch = inotify_add_watch(events_.get(), folder.c_str(), IN_CLOSE_WRITE | IN_MOVED_TO);
    if (watch < 0) {
        throw DataError(fmt::format("cannot watch '{}': {}", file.string(), std::generic_category().message(errno)));
    }
    const std::scoped_lock lock(mutex_);
    files_.try_emplace({watch, file.filename()}, File{file});
}

bool SaveWatcher::is_save(const inotify_event& event) {
    if ((event.mask & IN_IGNORED) != 0) {
        throw DataError("a folder that was being watched is gone");
    }
    const auto found = event.len > 0 ? files_.find({event.wd, event.name}) : files_.end();
    if (found == files_.end()) {
        return (event.mask & IN_Q_OVERFLOW) != 0;
    }
    // An editor that renames its draft before it closes it has still saved only once.
    File& file = found->second;
    const bool renamed = (event.mask & IN_MOVED_TO) != 0;
    const std::string version = version_of_file(file.path);
    return std::exchange(file.renamed_as, renamed ? version : "") != version || renamed;
}

void SaveWatcher::wait() {
    alignas(inotify_event) std::array<char, 16384> bytes{};
    for (bool saved = false; !saved;) {
        const ssize_t size = TEMP_FAILURE_RETRY(read(events_.get(), bytes.data(), bytes.size()));
        if (size <= 0) {
            throw std::system_error(errno, std::generic_category(), "cannot wait for a save");
        }
        const std::scoped_lock lock(mutex_);
        for (const char* next = bytes.data(); next < bytes.data() + size;) {
            const auto* event = reinterpret_cast<const inotify_event*>(next);
            next += sizeof(inotify_event) + event->len;
            saved |= is_save(*event);
        }
    }
}

} // namespace lw
