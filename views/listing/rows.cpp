#include "views/listing/rows.h"

#include <algorithm>
#include <limits>

namespace lw {
namespace {

constexpr int hanging_indent = 2;
/// However deep a line stands, it gets this many columns.
constexpr int fewest_columns = 20;

bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

/// Labels and remarks are set in narrower type than code.
int columns_for_note(const std::string& note, int margin) {
    return note.empty() ? 0 : (columns_in(note) * 4 + 4) / 5 + margin;
}

/// How bad it is to start a row after this space.
int cost_of_break(std::string_view text, size_t space) {
    const char next = space + 1 < text.size() ? text[space + 1] : ' ';
    if (text[space - 1] == ',' || text[space - 1] == ';' || next == '&' || next == '|') {
        return 0;
    }
    if (next == '+' || next == '-') {
        return 1;
    }
    if (text[space - 1] == '=') {
        return 2;
    }
    return next == '*' || next == '/' ? 3 : 5;
}

/// The length of the first row of `text`, of at most `limit` bytes: the fewer brackets are open there, the better.
int best_break(std::string_view text, int limit) {
    int best = limit;
    int lowest = std::numeric_limits<int>::max();
    int open = 0;
    for (int at = 1; at <= limit; at++) {
        const char before = text[at - 1];
        // Keeping an index whole matters more than keeping a sum whole.
        open += before == '(' ? 3 : before == ')' ? -3 : before == '[' ? 8 : before == ']' ? -8 : 0;
        if (text[at] == ' ' && at >= limit / 4) {
            if (const int cost = open + cost_of_break(text, at); cost <= lowest) {
                lowest = cost;
                best = at + 1;
            }
        }
    }
    return best;
}

/// A long remark gives way to the code, and is cut short instead.
int columns_for_remark(const Listing::Line& line) {
    const int columns = columns_for_note(line.remark, 1);
    return columns <= 10 ? columns : 0;
}

/// A folded line keeps to one row, on which its label says more than the end of its text.
ListingRow folded_row(const Listing::Line& line, int number, RowSpace space) {
    const double column = line.depth * space.indent;
    const int notes = columns_for_note(line.label, 3) + columns_for_remark(line);
    const int room = std::max(static_cast<int>(space.columns - column) - notes, fewest_columns / 2);
    int end = static_cast<int>(line.text.size());
    if (columns_in(line.text) > room) {
        end = best_break(line.text, byte_at_column(line.text, room - 2));
    }
    return {number, 0, end, column};
}

void add_wrapped_rows(const Listing::Line& line, int number, RowSpace space, std::vector<ListingRow>& rows) {
    const std::string_view text = line.text;
    const int label = columns_for_note(line.label, 3);
    for (int begin = 0;;) {
        const double column = line.depth * space.indent + (begin > 0 ? hanging_indent : 0);
        const int remark = begin == 0 ? columns_for_remark(line) : 0;
        const int room = std::max(static_cast<int>(space.columns - column) - remark, fewest_columns);
        const std::string_view rest = text.substr(begin);
        const int limit = byte_at_column(rest, room);
        const bool fits = limit == std::ssize(rest);
        // A label that does not fit after the text gets a row of its own.
        const bool last = fits && (rest.empty() || columns_in(rest) + label <= room);
        const int end = begin + (fits ? limit : best_break(rest, limit));
        rows.push_back({number, begin, end, column, last || (end == std::ssize(text) && label == 0)});
        if (rows.back().last) {
            return;
        }
        begin = end;
    }
}

} // namespace

std::vector<ListingRow> lay_out_rows(const Outline& outline, RowSpace space) {
    std::vector<ListingRow> rows;
    for (int number = 0; number < outline.size(); number = outline.next_shown(number)) {
        const Listing::Line& line = outline[number];
        if (space.columns == 0) {
            rows.push_back({number, 0, static_cast<int>(line.text.size()), line.depth * space.indent});
        } else if (outline.is_folded(number)) {
            rows.push_back(folded_row(line, number, space));
        } else {
            add_wrapped_rows(line, number, space, rows);
        }
    }
    return rows;
}

int first_row_of(const std::vector<ListingRow>& rows, int line) {
    return static_cast<int>(std::ranges::lower_bound(rows, line, {}, &ListingRow::line) - rows.begin());
}

int columns_in(std::string_view text) {
    return static_cast<int>(std::ssize(text) - std::ranges::count_if(text, continues_character));
}

int byte_at_column(std::string_view text, int column) {
    int at = 0;
    while (at < std::ssize(text) && (continues_character(text[at]) || column-- > 0)) {
        at++;
    }
    return at;
}

} // namespace lw
