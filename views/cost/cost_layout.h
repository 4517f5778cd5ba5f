#pragma once

#include "engine/analysis/cost/sheet.h"

#include <QFont>
#include <QRect>

namespace lw {

/// A table of the stages with as many columns as fit. Under the open row, and under the whole run at the end, each
/// figure has a line with its remark. It points into the sheet.
struct CostLayout {
    /// Only the horizontal extent of its box counts.
    struct Column {
        CostSheet::Item item;
        QRect box;
    };

    struct Line {
        enum class Kind : uint8_t { Row, Detail, Note };

        Kind kind = Kind::Row;
        QRect box;
        const CostSheet::Row* row = nullptr;
        /// Of a Detail.
        const CostSheet::Figure* figure = nullptr;
        /// The remark of a Detail, or a Note, and where it is wrapped.
        QString text;
        QRect text_box;
        /// Of a Detail. The gauge is empty if it has none.
        QRect title;
        QRect value;
        QRect gauge;
    };

    QRect names;
    std::vector<Column> columns;
    /// From the top, which is 0.
    std::vector<Line> lines;
    int height = 0;

    const Line* line_at(int y) const;
    /// A row with its details.
    QRect box_of(const CostSheet::Row* row) const;
};

/// `open` may be null.
CostLayout lay_out_cost(const CostSheet& sheet, const CostSheet::Row* open, int width);

const CostItemInfo& info_of(CostSheet::Item item);

} // namespace lw
