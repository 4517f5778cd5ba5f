#pragma once

#include "engine/lessons/marking.h"
#include "tests/support/scratch.h"

#include <gmock/gmock.h>

namespace lw {

/// At 8 × 8, `blur_x` is needed at 8 × 10 points of two bytes.
inline const std::string blur_start = R"(ImageParam photo(UInt(8), 2);
Var x, y, xo, yo, xi, yi, t;
Func blur_x, blur_y;
blur_x(x, y) = cast<uint16_t>(photo(x, y)) + photo(x + 1, y) + photo(x + 2, y);
blur_y(x, y) = blur_x(x, y) + blur_x(x, y + 1) + blur_x(x, y + 2);
// Schedule
)";

/// Every row of the picture adds to the same four bins.
inline const std::string tally_start = R"(ImageParam photo(UInt(8), 2);
Var i, u;
RVar ro, ri;
RDom r(0, 8, 0, 6);
Func tally;
tally(i) = 0;
tally(photo(r.x, r.y) % 4) += 1;
// Schedule
)";

/// A lesson as a teacher writes it. The goal's check begins in line 6 of `task.toml`.
struct LessonDraft {
    /// One line.
    std::string settings;
    std::string goal = "count = 'repeats'\nexactly = 0";
    std::string start = blur_start;
    std::string markdown = "# A lesson\n\nIts text.\n";

    std::string task() const {
        return "format = 1\ntask = 'Do it.'\n" + settings + "\n[[goal]]\ntext = 'A goal'\n" + goal + "\n";
    }

    /// Gives the folder's path.
    std::string write(const Scratch& scratch, const std::string& folder = "lesson") const {
        std::filesystem::create_directories(scratch.path(folder));
        scratch.write(folder + "/lesson.md", markdown);
        scratch.write(folder + "/task.toml", task());
        scratch.write(folder + "/start.cpp", start);
        return scratch.path(folder);
    }

    Lesson read() const {
        const Scratch scratch;
        return read_lesson(write(scratch));
    }

    Marks marks_of(const std::string& text) const { return mark(read(), "own.cpp", text); }
};

/// All that marks say, for comparing them and for the message of a failed test.
inline std::string marks_text(const Marks& marks) {
    std::string text = marks.problem + "\n";
    for (const Marks::Item& item : marks.items) {
        text += (item.is_met ? "met: " : "unmet: ") + item.text + " (" + item.now + ") " + item.reason + "\n";
    }
    return text;
}

} // namespace lw
