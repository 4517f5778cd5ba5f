#pragma once

#include "engine/base/diagnostics.h"
#include "engine/lessons/lesson.h"

#include <stop_token>

namespace lw {

/// How a text stands to a lesson's task.
struct Marks {
    struct Item {
        /// Markdown, one line.
        std::string text;
        bool is_met = false;
        /// In a few characters, such as `4` or `128 B`. It may be empty.
        std::string now;
        /// Why it is not met, as a sentence of plain text. Empty if there is a `problem`.
        std::string reason;
    };

    /// That the algorithm is unchanged, that the result is, and then the lesson's goals. There are always as many.
    std::vector<Item> items;
    /// Why the text could not be run, if it could not. Then nothing is met.
    std::string problem;
    /// If the text is to blame. Without them, `sources` may be null.
    std::vector<Diagnostic> diagnostics;
    std::shared_ptr<const Sources> sources;

    int met() const;
    bool passes() const;
};

/// For a text that could not even be tried.
Marks zero_marks(const Lesson& lesson, std::string problem);

// These need no worker, display or device. Any thread but the window's may call them. They throw Cancelled.

/// `path` names the text in messages.
Marks mark(const Lesson& lesson, const std::string& path, const std::string& text, const std::stop_token& stop = {});

/// The figures of the lesson's table, row by row, with their units. One that cannot be worked out is empty.
std::vector<std::vector<std::string>> table_figures(const Lesson& lesson, const std::string& own_text,
                                                    const std::stop_token& stop = {});

} // namespace lw
