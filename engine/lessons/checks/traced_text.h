#pragma once

#include "engine/lessons/lesson.h"
#include "engine/live/playback/playback.h"

namespace lw::grading {

/// Why a text cannot be marked.
struct TextFailure {
    /// A clause, as in a diagnostic.
    std::string cause;
    /// Of the text. 0 if none is to blame.
    int line = 0;
};

/// A text, run as a lesson's checks ask.
struct TracedText {
    Playback playback;
    std::optional<TextFailure> failure;
};

/// The size, the factors and the target are the lesson's, and the text must stand alone. Throws Cancelled.
TracedText trace_text(const Lesson& lesson, const std::string& path, const std::string& text,
                      const std::stop_token& stop);

/// The starting text, as far as the front end takes it.
FrontResult read_start(const Lesson& lesson);

TextFailure first_error(const std::vector<Diagnostic>& diagnostics, const Sources& sources);

} // namespace lw::grading
