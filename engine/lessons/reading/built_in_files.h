#pragma once

#include <span>
#include <string_view>

namespace lw::grading {

struct BuiltInFile {
    /// Under `resources/lessons`, such as `04-tile/start.cpp`.
    std::string_view path;
    std::string_view bytes;
};

std::span<const BuiltInFile> built_in_files();

} // namespace lw::grading
