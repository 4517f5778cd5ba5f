#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

namespace lw {

/// Throws DataError, with the path and the cause.
std::string read_file(const std::string& path);

/// Changes whenever the file is written or replaced. Empty if there is no such file.
std::string version_of_file(const std::string& path);

/// Ours under an XDG variable such as `XDG_CACHE_HOME`, or without it under `in_home`. Empty if there is no home.
std::filesystem::path own_folder(const char* variable, std::string_view in_home);

/// Whether a write must reach the disk before it counts. A cache can do without.
enum class Durability { Synced, Unsynced };

/// Replaces a file with these parts, so that a reader sees all of the old or all of the new. It keeps the file's
/// permissions and writes through a link. Throws DataError.
void write_atomically(const std::string& path, std::initializer_list<std::string_view> parts,
                      Durability durability = Durability::Synced);

} // namespace lw
