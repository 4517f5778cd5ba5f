#include "app/commands/save_watcher.h"

#include "engine/live/array.h"
#include "engine/live/system/files.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>

#include <algorithm>
#include <array>

namespace lw {

SaveWatcher::SaveWatcher(std::string document)
    : document_(std::move(document)), events_(inotify_init1(IN_CLOEXEC)),
      bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (!events_ || !bell_) {
        throw DataError("cannot watch files: " + std::generic_category().message(errno));
    }
    document_watch_ = watch_name(document_, document_);
    watch_file(document_);
}

std::vector<std::string> SaveWatcher::watch(const std::vector<std::string>& files) {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> added;
    for (const std::string& file : files) {
        const auto serves = [&](const auto& entry) { return std::ranges::count(entry.second.wanted_by, file) > 0; };
        if (std::ranges::none_of(names_, serves)) {
            added.push_back(file);
        }
        watch_file(file);
    }
    return added;
}

std::vector<std::string> SaveWatcher::watch_only(const std::vector<std::string>& files) {
    {
        const std::scoped_lock lock(mutex_);
        for (auto& [key, name] : names_) {
            std::erase_if(name.wanted_by, [&](const std::string& file) {
                return file != document_ && std::ranges::count(files, file) == 0;
            });
        }
        std::erase_if(names_, [](const auto& entry) { return entry.second.wanted_by.empty(); });
    }
    return watch(files);
}

void SaveWatcher::report_save() const {
    eventfd_write(bell_.get(), 1);
}

void SaveWatcher::watch_file(const std::string& file) {
    watch_name(file, file);
    std::error_code missing;
    if (const std::filesystem::path target = std::filesystem::canonical(file, missing); !missing) {
        watch_name(target, file);
    }
}

int SaveWatcher::watch_name(const std::filesystem::path& path, const std::string& file) {
    const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
    const int watch =
        inotify_add_watch(events_.get(), folder.c_str(), IN_CLOSE_WRITE | IN_MOVED_TO | IN_CREATE | IN_ONLYDIR);
    if (watch < 0) {
        const bool is_out_of_reach = errno == ENOENT || errno == ENOTDIR || errno == EACCES;
        if (!is_out_of_reach || file == document_ || !path.has_parent_path() || folder == path) {
            throw DataError(fmt::format("cannot watch '{}': {}", file, std::generic_category().message(errno)));
        }
        return watch_name(folder, file);
    }
    Name& name = names_.try_emplace({watch, path.filename()}, Name{path}).first->second;
    if (std::ranges::count(name.wanted_by, file) == 0) {
        name.wanted_by.push_back(file);
    }
    return watch;
}

/// For when a folder has come or gone. Gives whether any of the files is there.
bool SaveWatcher::watch_anew(const std::vector<std::string>& files) {
    bool is_there = false;
    for (const std::string& file : files) {
        watch_file(file);
        is_there |= !version_of_file(file).empty();
    }
    return is_there;
}

bool SaveWatcher::is_save(const inotify_event& event) {
    if ((event.mask & IN_IGNORED) != 0) {
        if (event.wd == document_watch_) {
            throw DataError("a folder that was being watched is gone");
        }
        std::vector<std::string> files;
        std::erase_if(names_, [&](const auto& entry) {
            if (entry.first.first == event.wd) {
                std::ranges::copy(entry.second.wanted_by, std::back_inserter(files));
            }
            return entry.first.first == event.wd;
        });
        return watch_anew(files);
    }
    const auto found = event.len > 0 ? names_.find({event.wd, event.name}) : names_.end();
    if (found == names_.end()) {
        return (event.mask & IN_Q_OVERFLOW) != 0;
    }
    Name& name = found->second;
    if ((event.mask & IN_CREATE) != 0 || (event.mask & IN_ISDIR) != 0) {
        // A new file is not yet written, but a folder or a link may be whole.
        std::error_code ignored;
        const bool is_whole = (event.mask & IN_ISDIR) != 0 || std::filesystem::is_symlink(name.path, ignored);
        return is_whole && watch_anew(std::vector(name.wanted_by));
    }
    // An editor that renames its draft before it closes it has still saved only once.
    const bool renamed = (event.mask & IN_MOVED_TO) != 0;
    const std::string version = version_of_file(name.path);
    return std::exchange(name.renamed_as, renamed ? version : "") != version || renamed;
}

bool SaveWatcher::take_events() {
    alignas(inotify_event) std::array<char, 16384> bytes{};
    const ssize_t size = TEMP_FAILURE_RETRY(read(events_.get(), bytes.data(), bytes.size()));
    if (size <= 0) {
        throw std::system_error(errno, std::generic_category(), "cannot wait for a save");
    }
    const std::scoped_lock lock(mutex_);
    bool saved = false;
    for (const char* next = bytes.data(); next < bytes.data() + size;) {
        const auto* event = reinterpret_cast<const inotify_event*>(next);
        next += sizeof(inotify_event) + event->len;
        saved |= is_save(*event);
    }
    return saved;
}

void SaveWatcher::wait() {
    for (bool saved = false; !saved;) {
        std::array<pollfd, 2> sources{{{events_.get(), POLLIN}, {bell_.get(), POLLIN}}};
        if (TEMP_FAILURE_RETRY(poll(sources.data(), sources.size(), -1)) < 0) {
            throw std::system_error(errno, std::generic_category(), "cannot wait for a save");
        }
        eventfd_t rings = 0;
        saved = eventfd_read(bell_.get(), &rings) == 0;
        saved |= sources[0].revents != 0 && take_events();
    }
}

} // namespace lw
