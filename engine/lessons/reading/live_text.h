#pragma once

// What makes a lesson's text live: its variants, and the links that lead to them.

#include "engine/lessons/reading/mistakes.h"

namespace lw::grading {

/// The starting text with another schedule after its line `// Schedule`, up to the end of the block that the line is
/// in. Throws LessonError if there is no such line.
std::string with_schedule(const LessonFile& start, const std::string& schedule);

/// Throws LessonError at the first link of the file that leads nowhere.
void check_links(const LessonFile& file, const Lesson& lesson);

} // namespace lw::grading
