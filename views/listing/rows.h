#pragma once

#include "views/listing/outline.h"

namespace lw {

/// One row of the screen: the bytes [begin, end) of a line, set from `column` on. Columns count characters.
struct ListingRow {
    int line = 0;
    int begin = 0;
    int end = 0;
    double column = 0;
    /// The line's label follows this row's text. A folded line may have more text, which is not shown.
    bool last = true;

    bool first() const { return begin == 0; }
};

struct RowSpace {
    /// No line is broken if there are none.
    int columns = 0;
    double indent = 2;
};

/// The lines that show, each broken at its loosest joints to fit with its label and remark.
std::vector<ListingRow> lay_out_rows(const Outline& outline, RowSpace space);

/// The first row of a line that shows.
int first_row_of(const std::vector<ListingRow>& rows, int line);

/// Of UTF-8 text.
int columns_in(std::string_view text);
/// The byte at which so many columns end, or the text's size.
int byte_at_column(std::string_view text, int column);

} // namespace lw
