#pragma once

// The exported `CMakeLists.txt`. Each pipeline has a part of it, which lists its files, so several can share a folder.

#include "engine/export/code/subject.h"

namespace lw {

constexpr std::string_view build_file_name = "CMakeLists.txt";

struct BuildPart {
    std::string name;
    std::vector<std::string> files;
    /// Where it is in the text, with the end of its last line.
    size_t begin = 0;
    size_t end = 0;
};

/// For the files and lines so far.
ExportedFile build_file_of(const Subject& subject, const Package& package);

std::vector<BuildPart> parts_of_build_file(std::string_view text);

/// The older text, with the part of the newer in place of the one of its name, or else at the end.
std::string merged_build_file(std::string older, std::string_view newer);

} // namespace lw
