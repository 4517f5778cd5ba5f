#include "engine/live/worker/object_cache.h"

#include "engine/live/array.h"
#include "engine/live/system/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>

namespace lw {
namespace {

constexpr int object_format_version = 1;

/// The first line of a file. Its checksum also covers the key, so a file under another's name is damaged too.
std::string object_header(const std::string& key, std::string_view object) {
    const uint64_t checksum = XXH3_64bits_withSeed(object.data(), object.size(), XXH3_64bits(key.data(), key.size()));
    return fmt::format("loopwright object {} {:016x}\n", object_format_version, checksum);
}

} // namespace

std::filesystem::path ObjectCache::default_folder() {
    const std::filesystem::path cache = own_folder("XDG_CACHE_HOME", ".cache");
    return cache.empty() ? cache : cache / "objects";
}

std::optional<std::string> ObjectCache::find(const std::string& key) {
    const std::filesystem::path path = folder_ / key;
    // Touching the file both finds it and marks it as used.
    if (folder_.empty() || utimensat(AT_FDCWD, path.c_str(), nullptr, 0) != 0) {
        return std::nullopt;
    }
    try {
        const std::string bytes = read_file(path);
        std::string object = bytes.substr(bytes.find('\n') + 1);
        return bytes.starts_with(object_header(key, object)) ? std::optional(std::move(object)) : std::nullopt;
    } catch (const DataError&) {
        return std::nullopt;
    }
}

void ObjectCache::keep(const std::string& key, std::string_view object) {
    const std::scoped_lock lock(mutex_);
    unwritten_.emplace_back(key, object);
}

void ObjectCache::flush() {
    const std::scoped_lock lock(mutex_);
    const auto objects = std::exchange(unwritten_, {});
    if (objects.empty() || folder_.empty()) {
        return;
    }
    std::error_code ignored;
    std::filesystem::create_directories(folder_, ignored);
    for (const auto& [key, object] : objects) {
        try {
            write_atomically(folder_ / key, {object_header(key, object), object}, Durability::Unsynced);
        } catch (const DataError&) {
            break;
        }
        bytes_until_trim_ -= std::min<uintmax_t>(bytes_until_trim_, object.size());
    }
    if (bytes_until_trim_ == 0) {
        trim();
    }
}

void ObjectCache::trim() {
    struct File {
        std::filesystem::file_time_type used;
        uintmax_t bytes = 0;
        std::filesystem::path path;
    };
    std::vector<File> files;
    std::error_code error;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder_, error)) {
        // Another process may just have deleted it.
        if (const uintmax_t bytes = entry.file_size(error); !error) {
            files.push_back({entry.last_write_time(error), bytes, entry.path()});
        }
    }
    std::ranges::sort(files, std::greater(), &File::used);
    bytes_until_trim_ = capacity_ / 8;
    uintmax_t total = bytes_until_trim_;
    for (const File& file : files) {
        total += file.bytes;
        if (total > capacity_) {
            std::filesystem::remove(file.path, error);
        }
    }
}

} // namespace lw
