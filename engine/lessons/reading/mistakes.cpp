#include "engine/lessons/reading/mistakes.h"

#include "engine/base/diagnostics.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lw::grading {

int LessonFile::line_at(size_t offset) const {
    return 1 + static_cast<int>(std::ranges::count(std::string_view(text).substr(0, offset), '\n'));
}

void LessonFile::refuse(int line, const std::string& cause) const {
    throw LessonError(line > 0 ? fmt::format("{}:{}: {}", path, line, cause) : fmt::format("{}: {}", path, cause));
}

std::string suggestion(const std::string& name, const std::vector<std::string>& names) {
    if (const std::optional<std::string> nearest = nearest_name(name, names)) {
        return fmt::format("; did you mean '{}'?", *nearest);
    }
    return names.empty() ? "" : fmt::format("; the choices are {}", fmt::join(names, ", "));
}

} // namespace lw::grading
