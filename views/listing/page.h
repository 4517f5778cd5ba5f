#pragma once

#include "views/common/selection/selection.h"
#include "views/listing/rows.h"
#include "views/listing/text_range.h"

#include <QRect>

#include <map>

class QPainter;

namespace lw {

/// All that decides how a listing looks.
struct ListingPage {
    Outline outline;
    RowSpace space;
    std::vector<ListingRow> rows;
    /// For each line, the share of the time that the lines before it take, and then the sum. Empty without a profile.
    std::vector<double> heat_before;
    /// The gutter keeps room for heat from the first profile on, so that the code does not jump with each edit.
    bool has_heat_column = false;
    /// Changed lines are tinted, and not only marked in the gutter.
    bool is_diff = false;
    /// The line that the keyboard is on, or -1.
    int cursor = -1;
    /// The selection was made on the cursor's line, which is therefore the only one to be filled.
    bool cursor_is_selection = false;
    /// By line, whether the selection stands for it.
    std::vector<bool> linked;
    /// By line of LLVM or assembly: the jump that ends the innermost loop, if the line is in one. Else -1.
    std::vector<int> loop_ends;
    int hovered = -1;
    /// The symbol that the pointer or the keyboard is on.
    TokenPlace pointed;
    TextRange marked;
    std::vector<TextRange> matches;
    int current_match = -1;
    /// The line that a run is at, or -1, and by line the values of the loops that it is in.
    int running = -1;
    std::map<int, QString> loop_values;

    /// A folded line has the time of all that it hides.
    double heat(int line) const;
    /// With all that is inside it, folded or not.
    double heat_within(int line) const;
    /// The x of the stages' stripe, and of column 0.
    int stripe_left() const { return has_heat_column ? 42 : 6; }
    int text_left() const { return stripe_left() + 22; }
};

/// For ListingPage::loop_ends.
std::vector<int> loop_ends_of(const Listing& listing);

/// Of one character of code.
double column_width();

/// Draws the rows that fall in `area`, which is scrolled by `scroll` pixels.
void paint_page(QPainter& painter, const ListingPage& page, const Selection& selection, const QRect& area,
                QPoint scroll);

} // namespace lw
