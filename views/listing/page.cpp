#include "views/listing/page.h"

#include "views/common/selection/run_point.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/clauses.h"
#include "views/listing/linked_lines.h"

#include <QPainter>

#include <algorithm>
#include <span>

namespace lw {
namespace {

/// A cell for less would read "0.0%".
constexpr double least_heat = 0.0005;

QColor color_of(Listing::Style style) {
    switch (style) {
    case Listing::Style::Keyword:
        return theme().keyword;
    case Listing::Style::Call:
    case Listing::Style::Type:
        return theme().call;
    case Listing::Style::Number:
        return theme().number;
    case Listing::Style::Comment:
        return theme().faint;
    default:
        return theme().text;
    }
}

bool is_punctuation(char c) {
    return std::string_view("()[]{},:;").find(c) != std::string_view::npos;
}

/// Paints one row.
class RowPainter {
public:
    RowPainter(QPainter& painter, const ListingPage& page, const Selection& selection, const ListingRow& row,
               const QRect& box, int scroll)
        : painter_(painter), page_(page), selection_(selection), row_(row), line_(page.outline[row.line]),
          text_(line_.text), box_(box), left_(page.text_left() - scroll) {}

    void paint() {
        background();
        gutter();
        painter_.save();
        painter_.setClipRect(box_.adjusted(page_.stripe_left() + metrics::stripe + 1, 0, 0, 0), Qt::IntersectClip);
        change_mark();
        running_mark();
        guides();
        loop_arrow();
        highlights();
        code();
        notes();
        painter_.restore();
    }

private:
    double x_of_column(double column) const { return left_ + column * column_width(); }
    double x_of(int byte) const {
        return x_of_column(row_.column + columns_in(text_.substr(row_.begin, byte - row_.begin)));
    }
    /// The part of the bytes [begin, end) that is in this row.
    QRectF box_of(int begin, int end) const {
        const double left = x_of(std::clamp(begin, row_.begin, row_.end));
        return {left, box_.top() + 2.0, x_of(std::clamp(end, row_.begin, row_.end)) - left, box_.height() - 4.0};
    }

    void background() {
        const bool at_cursor = page_.cursor == row_.line;
        if (page_.cursor_is_selection ? at_cursor : page_.linked[row_.line]) {
            paint_selected_row(painter_, box_);
        } else if (page_.running == row_.line) {
            painter_.fillRect(box_, theme().tint(selection_.roster().color(line_.stage), 0.22));
        } else if (page_.is_diff && line_.change != Listing::Change::None) {
            const bool is_added = line_.change == Listing::Change::Added;
            painter_.fillRect(box_, theme().tint(is_added ? theme().good : theme().bad, 0.09));
        } else if (is_of_selected_stage(line_, selection_)) {
            const double amount = page_.hovered == row_.line ? 0.12 : 0.07;
            painter_.fillRect(box_, theme().tint(selection_.roster().color(line_.stage), amount));
        } else if (at_cursor || page_.hovered == row_.line) {
            painter_.fillRect(box_, theme().raised);
        }
    }

    void gutter() {
        if (line_.stage) {
            painter_.fillRect(page_.stripe_left(), box_.top(), metrics::stripe, box_.height(),
                              selection_.roster().color(line_.stage));
        }
        if (row_.first() && page_.heat(row_.line) >= least_heat) {
            paint_heat_cell(painter_, QRectF(6, box_.top() + 3, metrics::heat_cell, box_.height() - 6),
                            page_.heat(row_.line));
        }
    }

    void change_mark() {
        const bool is_removed = line_.change == Listing::Change::Removed;
        const bool is_changed = line_.change != Listing::Change::None;
        if (row_.first() && line_.depth > 0 && (is_changed || page_.outline.hides_changes(row_.line))) {
            painter_.setFont(code_font(11, QFont::Bold));
            painter_.setPen(is_removed ? theme().bad : theme().good);
            painter_.drawText(QPointF(left_ - 16, baseline()), is_removed ? "−" : is_changed ? "+" : "~");
        }
    }

    void running_mark() {
        if (page_.running == row_.line && row_.first()) {
            paint_icon(painter_, QRect(x_of_level(line_.depth) - 5, box_.top() + 5, 12, 12), "caret-right-fill",
                       theme().text);
        }
    }

    int x_of_level(int level) const { return qRound(x_of_column(level * page_.space.indent)) - 9; }

    /// From the jump that ends an innermost loop up to its label.
    void loop_arrow() {
        const int end = page_.loop_ends[row_.line];
        if (end < 0 || page_.outline.can_fold(row_.line)) {
            return;
        }
        const int x = x_of_level(line_.depth - 1);
        const bool is_jump = end == row_.line;
        if (!is_jump || row_.first()) {
            painter_.fillRect(x, box_.top(), 1, is_jump ? box_.height() / 2 + 1 : box_.height(), theme().muted);
        }
        if (is_jump && row_.first()) {
            painter_.fillRect(x, box_.top() + box_.height() / 2, x_of_level(line_.depth) + 5 - x, 1, theme().muted);
        }
    }

    void guides() {
        for (int level = 0; level < line_.depth; level++) {
            painter_.fillRect(x_of_level(level), box_.top(), 1, box_.height(), theme().line);
        }
        if (row_.first() && page_.outline.can_fold(row_.line)) {
            const bool folded = page_.outline.is_folded(row_.line);
            paint_icon(painter_, QRect(x_of_level(line_.depth) - 4, box_.top() + 6, 10, 10),
                       folded ? "chevron-right" : "chevron-down", folded ? theme().text : theme().faint);
        }
    }

    std::span<const TextRange> matches() const {
        return std::ranges::equal_range(page_.matches, row_.line, {}, [](const TextRange& m) { return m.begin.line; });
    }

    void paint_match(const TextRange& match, const QRectF& box, bool filled) {
        const bool current = &match - page_.matches.data() == page_.current_match;
        paint_box(painter_, box, filled ? theme().tint(theme().warn, current ? 0.35 : 0.22) : QColor(Qt::transparent),
                  theme().tint(theme().warn, current ? 1 : 0.4), 2);
    }

    void highlights() {
        if (const FuncId func = selection_.current().func; func && func.index < selection_.roster().funcs.size()) {
            for (const Listing::Token& token : line_.tokens) {
                const QRectF box = box_of(token.begin, token.end);
                if (token.style == Listing::Style::Stage && box.width() > 0 &&
                    text_.substr(token.begin, token.end - token.begin) == selection_.roster().funcs[func].name) {
                    paint_box(painter_, box.adjusted(-1, 0, 1, 0).toRect(), theme().tint(theme().accent, 0.2),
                              theme().tint(theme().accent, 0.6), 3);
                }
            }
        }
        if (page_.pointed.line == row_.line) {
            const Listing::Token& token = line_.tokens[page_.pointed.token];
            if (const QRectF box = box_of(token.begin, token.end); box.width() > 0) {
                paint_box(painter_, box.adjusted(-1, 0, 1, 0).toRect(), theme().tint(theme().text, 0.16),
                          Qt::transparent, 3);
            }
        }
        for (const TextRange& match : matches()) {
            if (const QRectF box = box_of(match.begin.byte, match.end.byte); box.width() > 0) {
                paint_match(match, box.adjusted(-1, 0, 1, 0).toRect(), true);
            }
        }
        const auto& [begin, end] = page_.marked;
        if (begin.line <= row_.line && row_.line <= end.line) {
            const QRectF box =
                box_of(begin.line == row_.line ? begin.byte : 0, end.line == row_.line ? end.byte : row_.end);
            painter_.fillRect(box.adjusted(0, -2, 0, 2), theme().tint(theme().accent, 0.26));
        }
    }

    void write(int begin, int end, const QColor& color, QFont::Weight weight = QFont::Normal) {
        begin = std::max(begin, row_.begin);
        end = std::min(end, row_.end);
        if (begin < end) {
            painter_.setFont(code_font(12, weight));
            painter_.setPen(line_.change == Listing::Change::Removed ? theme().faint : color);
            painter_.drawText(QPointF(x_of(begin), baseline()), QString::fromUtf8(text_.data() + begin, end - begin));
        }
    }

    /// Brackets and commas recede, so that names and operators stand out.
    void write_plain(int begin, int end) {
        begin = std::max(begin, row_.begin);
        end = std::min(end, row_.end);
        while (begin < end) {
            const bool quiet = is_punctuation(text_[begin]);
            int stop = begin;
            while (stop < end && is_punctuation(text_[stop]) == quiet) {
                stop++;
            }
            write(begin, stop, quiet ? theme().muted : theme().text);
            begin = stop;
        }
    }

    void code() {
        int done = 0;
        for (const Listing::Token& token : line_.tokens) {
            write_plain(done, token.begin);
            write(token.begin, token.end, color_of(token.style),
                  token.style == Listing::Style::Stage ? QFont::Bold : QFont::Normal);
            done = token.end;
        }
        write_plain(done, row_.end);
    }

    void notes() {
        double end = x_of(row_.end);
        if (row_.last && row_.end < std::ssize(text_)) {
            painter_.setFont(code_font());
            painter_.setPen(theme().faint);
            painter_.drawText(QPointF(end, baseline()), "…");
            end += column_width();
        }
        if (row_.last && !line_.label.empty()) {
            const double left = end + (row_.begin == row_.end ? 0 : 9);
            const double middle = box_.top() + box_.height() / 2.0;
            end = left + paint_chip(painter_, {left, middle}, QString::fromStdString(line_.label));
            if (const auto found = matches(); !found.empty() && found.back().empty()) {
                paint_match(found.back(), QRectF(qRound(left), qRound(middle - 8), end - left, 16), false);
            }
        }
        if (const auto value = page_.loop_values.find(row_.line); value != page_.loop_values.end()) {
            if (row_.last) {
                const double right = std::min(end + 8 + loop_value_width(value->second), box_.right() - 2.0);
                paint_loop_value(painter_, {right, QRectF(box_).center().y()}, value->second);
            }
        } else if (row_.first() && !line_.remark.empty()) {
            painter_.setFont(ui_font(11));
            painter_.setPen(theme().faint);
            const int right = box_.right() - metrics::gap;
            const QString shown =
                clauses_that_fit(QString::fromStdString(line_.remark), painter_.font(), right - end - 4);
            painter_.drawText(QPointF(right - painter_.fontMetrics().horizontalAdvance(shown), baseline()), shown);
        }
    }

    int baseline() const { return box_.top() + 15; }

    QPainter& painter_;
    const ListingPage& page_;
    const Selection& selection_;
    const ListingRow& row_;
    const Listing::Line& line_;
    std::string_view text_;
    QRect box_;
    int left_;
};

} // namespace

double ListingPage::heat(int line) const {
    return heat_before.empty() ? 0 : heat_before[outline.next_shown(line)] - heat_before[line];
}

double ListingPage::heat_within(int line) const {
    return heat_before.empty() ? 0 : heat_before[outline.end(line)] - heat_before[line];
}

std::vector<int> loop_ends_of(const Listing& listing) {
    std::vector<int> ends(listing.lines.size(), -1);
    int head = -1;
    for (int line = 0; line < std::ssize(ends); line++) {
        head = listing.lines[line].kind == Listing::Kind::Loop ? line : head;
        if (head >= 0 && listing.lines[line].jump == head) {
            std::fill(ends.begin() + head, ends.begin() + line + 1, line);
        }
    }
    return ends;
}

double column_width() {
    static const double width = QFontMetricsF(code_font()).horizontalAdvance('0');
    return width;
}

void paint_page(QPainter& painter, const ListingPage& page, const Selection& selection, const QRect& area,
                QPoint scroll) {
    painter.fillRect(area, theme().pane);
    for (int row = scroll.y() / metrics::listing_line; row < std::ssize(page.rows); row++) {
        const QRect box(0, row * metrics::listing_line - scroll.y(), area.width(), metrics::listing_line);
        if (box.top() > area.bottom()) {
            break;
        }
        RowPainter(painter, page, selection, page.rows[row], box, scroll.x()).paint();
    }
}

} // namespace lw
