#include "engine/export/code/build_file.h"
#include "engine/live/system/files.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace lw {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
    std::error_code unknown;
    return fs::exists(fs::symlink_status(path, unknown));
}

bool was_exported(const fs::path& path) {
    std::error_code unknown;
    if (!fs::is_regular_file(path, unknown)) {
        return false;
    }
    const std::string bytes = read_file(path);
    const bool is_text = bytes.find('\0') == std::string::npos;
    return bytes.find(export_mark) < (is_text ? bytes.find('\n') : std::string::npos);
}

void require_replaceable(const fs::path& path) {
    if (!is_there(path)) {
        return;
    }
    if (!was_exported(path)) {
        throw DataError(
            fmt::format("'{}' is in the way, and no export wrote it; choose another folder", path.string()));
    }
    if (access(path.c_str(), W_OK) != 0) {
        throw DataError(fmt::format("cannot write '{}': it is read-only", path.string()));
    }
}

/// The files that the same pipeline's last export had, and that this one has not. Throws if another has one of this
/// one's.
std::vector<std::string> files_left_over(const BuildPart& part, const std::vector<BuildPart>& earlier) {
    std::vector<std::string> left;
    for (const BuildPart& other : earlier) {
        for (const std::string& file : other.files) {
            const bool is_written = std::ranges::count(part.files, file) > 0;
            if (is_written && other.name != part.name) {
                throw DataError(fmt::format("'{}' belongs to the export of '{}' there; choose another folder or name",
                                            file, other.name));
            }
            if (!is_written && other.name == part.name && file.find('/') == std::string::npos) {
                left.push_back(file);
            }
        }
    }
    return left;
}

} // namespace

std::vector<std::string> write_exported(const ExportedCode& code, const std::string& folder) {
    const fs::path root(folder);
    for (const ExportedFile& file : code.files) {
        require_replaceable(root / file.name);
    }
    const auto build = std::ranges::find(code.files, build_file_name, &ExportedFile::name);
    std::string build_text = build == code.files.end() ? "" : build->bytes;
    std::vector<std::string> stale;
    if (build != code.files.end() && is_there(root / build_file_name)) {
        const std::string older = read_file(root / build_file_name);
        stale = files_left_over(parts_of_build_file(build->bytes).at(0), parts_of_build_file(older));
        std::erase_if(stale, [&](const std::string& file) { return !was_exported(root / file); });
        build_text = merged_build_file(older, build->bytes);
    }

    std::error_code error;
    fs::create_directories(root, error);
    if (error) {
        throw DataError(fmt::format("cannot make the folder '{}': {}", folder, error.message()));
    }
    std::vector<std::string> paths;
    for (const ExportedFile& file : code.files) {
        paths.push_back(root / file.name);
        write_atomically(paths.back(), {file.name == build_file_name ? build_text : file.bytes});
    }
    for (const std::string& file : stale) {
        if (!fs::remove(root / file, error) && error) {
            throw DataError(fmt::format("cannot remove '{}', which an earlier export left: {}", (root / file).string(),
                                        error.message()));
        }
    }
    return paths;
}

} // namespace lw
