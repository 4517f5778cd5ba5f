#pragma once

#include <QString>

#include <algorithm>
#include <vector>

namespace lw {

/// A course with the learner's progress, as its list and its pips show it. All is plain text.
struct CourseOutline {
    enum class Tick : uint8_t { None, WithHelp, Own };

    struct Entry {
        QString title;
        QString summary;
        int minutes = 0;
        Tick tick = Tick::None;
    };

    QString title;
    std::vector<Entry> entries;
    /// The lesson that is open, or -1.
    int current = -1;

    int done() const {
        return static_cast<int>(std::ssize(entries) - std::ranges::count(entries, Tick::None, &Entry::tick));
    }
    /// "9 of 15 lessons done"
    QString progress() const {
        return QString("%1 of %2 %3 done")
            .arg(done())
            .arg(entries.size())
            .arg(entries.size() == 1 ? "lesson" : "lessons");
    }
};

} // namespace lw
