#pragma once

#include "engine/lessons/lesson.h"

namespace lw::grading {

/// One file of a lesson, decoded.
struct LessonFile {
    std::string path;
    std::string text;

    /// Counted from 1.
    int line_at(size_t offset) const;
    /// Throws LessonError. With line 0 it is about the whole file.
    [[noreturn]] void refuse(int line, const std::string& cause) const;
};

/// `; did you mean 'size'?` if a name is near, else `; the choices are a, b, c`.
std::string suggestion(const std::string& name, const std::vector<std::string>& names);

} // namespace lw::grading
