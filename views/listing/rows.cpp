#include "views/listing/rows.h"

#include <algorithm>
#include <limits>

namespace lw {
namespace {

constexpr int hanging_indent = 3;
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
    if (text[space - 1] == ',' || next == '+' || next == '-' || next == '&' || next == '|') {
        return 0;
    }
    return text[space - 1] == '=' || next == '*' || next == '/' ? 1 : 3;
}

/// The length of the first row of `text`, of at most `limit` bytes: the fewer brackets are open there, the better.
int best_break(std::string_view text, int limit) {
    int best = limit;
    int lowest = std::numeric_limits<int>::max();
    int open = 0;
    for (int at = 1; at <= limit; at++) {
        const char before = text[at - 1];
        // Keeping an index whole matters more than keeping a sum whole.
        open += before == '(' ? 2 : before == ')' ? -2 : before == '[' ? 8 : before == ']' ? -8 : 0;
        if (text[at] == ' ' && at >= limit / 3) {
            if (const int cost = open + cost_of_break(text, at); cost <= lowest) {
                lowest = cost;
                best = at + 1;
            }
        }
    }
    return best;
}

void add_rows(const Listing::Line& line, int number, int columns, std::vector<ListingRow>& rows) {
    const std::string_view text = line.text;
    const int indent = line.depth * columns_per_level;
    const int label = columns_for_note(line.label, 3);
    // A long remark gives way to the code, and is cut short instead.
    const int remark = columns_for_note(line.remark, 1) <= 10 ? columns_for_note(line.remark, 1) : 0;
    for (int begin = 0;;) {
        const int column = indent + (begin > 0 ? hanging_indent : 0);
        const int room = std::max(columns - column - (begin == 0 ? remark : 0), fewest_columns);
        const std::string_view rest = text.substr(begin);
        int limit = byte_at_column(rest, room);
        if (limit == std::ssize(rest)) {
            if (rest.empty() || columns_in(rest) + label <= room) {
                rows.push_back({number, begin, static_cast<int>(text.size()), column});
                return;
            }
        } else {
            limit = best_break(rest, limit);
        }
        const bool finished = limit == std::ssize(rest) && line.label.empty();
        rows.push_back({number, begin, begin + limit, column, finished});
        if (finished) {
            return;
        }
        begin += limit;
    }
}

} // namespace

std::vector<ListingRow> lay_out_rows(const Outline& outline, int columns) {
    std::vector<ListingRow> rows;
    for (int line = 0; line < outline.size(); line = outline.next_shown(line)) {
        add_rows(outline[line], line, columns, rows);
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
