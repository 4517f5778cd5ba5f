#include "engine/lessons/reading/built_in_files.h"

namespace lw::grading {

std::span<const BuiltInFile> built_in_files() {
    using namespace std::string_view_literals;
    static constexpr BuiltInFile files[] = {
#include "built_in_files.inc"
    };
    return files;
}

} // namespace lw::grading
