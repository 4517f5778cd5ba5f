#include "engine/live/system/files.h"

#include "engine/live/array.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <array>
#include <atomic>
#include <filesystem>

namespace lw {
namespace {

/// A little more than the largest array, so that a device without an end cannot fill memory.
constexpr size_t most_file_bytes = (size_t{1} << 31) + 65536;

[[noreturn]] void throw_file_error(std::string_view verb, const std::string& path, int error = errno) {
    throw DataError(fmt::format("cannot {} '{}': {}", verb, path, std::generic_category().message(error)));
}

bool write_parts(int descriptor, std::initializer_list<std::string_view> parts) {
    for (std::string_view rest : parts) {
        while (!rest.empty()) {
            const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, rest.data(), rest.size()));
            if (written < 0) {
                return false;
            }
            rest.remove_prefix(written);
        }
    }
    return true;
}

/// The specification of XDG says to ignore a path that is not absolute.
std::filesystem::path folder_in_variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && value[0] == '/' ? value : "";
}

} // namespace

std::string read_file(const std::string& path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status{};
    if (!file || fstat(file.get(), &status) != 0) {
        throw_file_error("read", path);
    }
    if (static_cast<size_t>(status.st_size) > most_file_bytes) {
        throw_file_error("read", path, EFBIG);
    }
    std::string bytes;
    bytes.reserve(status.st_size);
    std::array<char, 65536> block{};
    while (const ssize_t count = TEMP_FAILURE_RETRY(read(file.get(), block.data(), block.size()))) {
        if (count < 0 || bytes.size() + count > most_file_bytes) {
            throw_file_error("read", path, count < 0 ? errno : EFBIG);
        }
        bytes.append(block.data(), count);
    }
    return bytes;
}

std::string version_of_file(const std::string& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) {
        return {};
    }
    return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

std::filesystem::path own_folder(const char* variable, std::string_view in_home) {
    if (const std::filesystem::path given = folder_in_variable(variable); !given.empty()) {
        return given / "loopwright";
    }
    const std::filesystem::path home = folder_in_variable("HOME");
    return home.empty() ? home : home / in_home / "loopwright";
}

void write_atomically(const std::string& path, std::initializer_list<std::string_view> parts, Durability durability) {
    static std::atomic<int> drafts = 0;
    std::error_code missing;
    const std::filesystem::path resolved = std::filesystem::canonical(path, missing);
    const std::filesystem::path target = missing ? std::filesystem::path(path) : resolved;
    struct stat old{};
    const bool exists = stat(target.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        throw DataError(fmt::format("cannot write '{}': it is not a regular file", path));
    }
    // A rename would replace a read-only file without asking.
    if (exists && access(target.c_str(), W_OK) != 0) {
        throw_file_error("write", path);
    }

    const std::filesystem::path draft = target.parent_path() / fmt::format(".loopwright-{}-{}", getpid(), drafts++);
    const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
    const bool done = file && (!exists || fchmod(file.get(), old.st_mode & ALLPERMS) == 0) &&
                      write_parts(file.get(), parts) &&
                      (durability == Durability::Unsynced || fdatasync(file.get()) == 0) &&
                      rename(draft.c_str(), target.c_str()) == 0;
    if (!done) {
        const int error = errno;
        unlink(draft.c_str());
        throw_file_error("write", path, error);
    }
}

} // namespace lw
