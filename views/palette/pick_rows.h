#pragma once

#include "views/common/edit_preview.h"

#include <QString>

#include <functional>
#include <set>
#include <vector>

namespace lw {

struct PickFigure {
    enum class Trend : uint8_t { Same, Better, Worse };

    QString text;
    Trend trend = Trend::Same;
};

/// The lines that change most, in their order.
std::vector<PreviewLine> telling_lines(std::vector<PreviewLine> lines, size_t most);

/// One thing that can be picked from a list.
struct PickRow {
    QString group;
    QString title;
    QString keys;
    /// One for each of the list's columns, or none.
    std::vector<PickFigure> figures;
    /// These stand under the list while the row is the current one.
    std::vector<PreviewLine> preview;
    QString remark;
    /// Empty if it cannot be picked now.
    std::function<void()> act;
};

struct PickLine {
    int row = 0;
    /// If not 0, the line stands for that many rows of a group, from `row` on.
    int more = 0;
    bool starts_group = false;

    bool operator==(const PickLine&) const = default;
};

/// With a filter, the rows that have all its words, the best match first. Its numbers must come whole and in order.
/// Without one, all rows, but of a group that is not among `opened` only the first `most_in_group`.
std::vector<PickLine> arrange_picks(const std::vector<PickRow>& rows, const QString& filter, int most_in_group,
                                    const std::set<QString>& opened);

/// 256 and 64 for "tile 256x64".
std::vector<int64_t> numbers_in_filter(const QString& filter);

} // namespace lw
