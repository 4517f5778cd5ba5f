#include "engine/export/code/build_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace lw {
namespace {

constexpr std::string_view part_begins = "\n# Begin ";

/// Past the line that ends the part. Its ending may have become that of Windows.
size_t end_of_part(std::string_view text, size_t begin, const std::string& name) {
    const std::string line = "\n# End " + name;
    for (size_t at = text.find(line, begin); at != std::string::npos; at = text.find(line, at + 1)) {
        const size_t after = at + line.size();
        if (after == text.size() || text[after] == '\n' || text[after] == '\r') {
            return std::min(text.find('\n', after), text.size() - 1) + 1;
        }
    }
    return std::string::npos;
}

} // namespace

ExportedFile build_file_of(const Subject& subject, const Package& package) {
    std::vector<std::string_view> files;
    std::ranges::transform(package.files, std::back_inserter(files),
                           [](const ExportedFile& file) { return std::string_view(file.name); });
    return {std::string(build_file_name),
            fmt::format(R"(# {0}. A later export replaces its own part, from Begin to End, and keeps the rest.
cmake_minimum_required(VERSION 3.18)
project(pipelines LANGUAGES C)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
{1}{2}: {3}
{4}
# End {2}
)",
                        export_mark, part_begins, subject.name, fmt::join(files, " "), fmt::join(package.cmake, "\n"))};
}

std::vector<BuildPart> parts_of_build_file(std::string_view text) {
    std::vector<BuildPart> parts;
    for (size_t at = text.find(part_begins); at != std::string::npos; at = text.find(part_begins, at + 1)) {
        const std::string_view rest = text.substr(at + part_begins.size());
        std::istringstream words(std::string(rest.substr(0, rest.find('\n'))));
        BuildPart part{.begin = at + 1};
        std::getline(words, part.name, ':');
        part.files.assign(std::istream_iterator<std::string>(words), {});
        part.end = end_of_part(text, at, part.name);
        if (part.end != std::string::npos) {
            parts.push_back(std::move(part));
        }
    }
    return parts;
}

std::string merged_build_file(std::string older, std::string_view newer) {
    const BuildPart part = parts_of_build_file(newer).at(0);
    const std::string_view lines = newer.substr(part.begin, part.end - part.begin);
    const std::vector<BuildPart> others = parts_of_build_file(older);
    if (const auto same = std::ranges::find(others, part.name, &BuildPart::name); same != others.end()) {
        return older.replace(same->begin, same->end - same->begin, lines);
    }
    return older.append(older.ends_with('\n') ? "\n" : "\n\n").append(lines);
}

} // namespace lw
