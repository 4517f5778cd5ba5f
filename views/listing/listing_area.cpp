#include "views/listing/listing_area.h"

#include "views/common/style/theme.h"
#include "views/listing/linked_lines.h"
#include "views/listing/running_lines.h"

#include <QPainter>
#include <QScrollBar>

#include <algorithm>
#include <numeric>
#include <utility>

namespace lw {
namespace {

constexpr int row_height = metrics::listing_line;

bool is_symbol(const Listing::Token& token) {
    return token.style == Listing::Style::Variable || token.style == Listing::Style::Stage;
}

/// The Func whose name stands at a point, if one does.
FuncId func_named_at(const Listing::Line& line, int byte, const Roster& roster) {
    for (const Listing::Token& token : line.tokens) {
        if (token.style == Listing::Style::Stage && std::cmp_less(token.begin, byte) &&
            std::cmp_less(byte, token.end)) {
            const auto found = std::ranges::find(roster.funcs, line.text.substr(token.begin, token.end - token.begin),
                                                 &Roster::Func::name);
            return found != roster.funcs.end() ? FuncId{static_cast<int32_t>(found - roster.funcs.begin())} : FuncId();
        }
    }
    return {};
}

} // namespace

ListingArea::ListingArea(Selection& selection) : selection_(selection) {
    setFrameShape(QFrame::NoFrame);
    viewport()->setMouseTracking(true);
    verticalScrollBar()->setSingleStep(row_height);
    horizontalScrollBar()->setSingleStep(row_height);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &ListingArea::moved);
    for (const QScrollBar* bar : {verticalScrollBar(), horizontalScrollBar()}) {
        connect(bar, &QScrollBar::valueChanged, this, [this] { set_pointed({}, true); });
        connect(bar, &QScrollBar::actionTriggered, this, [this] { awaits_listing_ = false; });
    }
    connect(&selection, &Selection::changed, this, [this] {
        awaits_listing_ = false;
        link_lines();
    });
    connect(&selection, &Selection::chosen, this, [this](const QObject* by) {
        if (by != this) {
            follow_selection();
        }
    });
}

void ListingArea::set_listing(std::shared_ptr<const Listing> listing) {
    Outline& outline = page_.outline;
    const int scroll = verticalScrollBar()->value();
    // The first line on the screen that is still there afterwards stays where it is.
    std::vector<std::pair<Outline::Key, int>> on_screen;
    for (int row = row_at(0); scroll > 0 && row <= row_at(viewport()->height()); row++) {
        if (page_.rows[row].first()) {
            on_screen.emplace_back(outline.key(page_.rows[row].line), scroll - row * row_height);
        }
    }
    const std::optional<Outline::Key> cursor =
        page_.cursor < 0 ? std::nullopt : std::optional(outline.key(page_.cursor));

    set_pointed({}, true);
    outline.set_listing(std::move(listing));
    page_.loop_ends = loop_ends_of(outline.listing());
    link_lines();
    page_.heat_before.clear();
    page_.cursor = cursor ? outline.line_with(*cursor) : -1;
    page_.hovered = -1;
    point_ = {};
    page_.running = -1;
    page_.loop_values.clear();
    page_.marked = {};
    anchor_ = {std::max(page_.cursor, 0), 0};
    page_.matches = find_all(outline.listing(), needle_);
    page_.current_match = -1;
    const auto kept =
        std::ranges::find_if(on_screen, [&](const auto& old) { return outline.line_with(old.first) >= 0; });
    const bool is_kept = kept != on_screen.end();
    arrange_from(is_kept ? outline.line_with(kept->first) : -1, is_kept ? kept->second : scroll);
    if (awaits_listing_) {
        follow_selection();
    }
}

void ListingArea::set_heat(const Heat& heat) {
    const bool is_first = page_.heat_before.empty();
    page_.heat_before.assign(heat.size() + 1, 0);
    std::partial_sum(heat.begin(), heat.end(), page_.heat_before.begin() + 1);
    if (!std::exchange(page_.has_heat_column, true)) {
        arrange();
    }
    // Only now is it known which of the selection's lines matter.
    if (is_first && std::exchange(awaits_listing_, false)) {
        follow_selection();
    }
    viewport()->update();
}

void ListingArea::set_run_point(const RunPoint& point, bool scrolls) {
    const int line = line_of_store(page_.outline, point);
    if (line >= 0 && scrolls) {
        reveal({line, 0});
        // Its last row too.
        QScrollBar& down = *verticalScrollBar();
        const int top = first_row_of(page_.rows, line) * row_height;
        const int bottom = first_row_of(page_.rows, line + 1) * row_height;
        down.setValue(std::min(std::max(down.value(), bottom - down.pageStep()), top));
    }
    page_.running = line < 0 ? -1 : page_.outline.shown_for(line);
    page_.loop_values = loop_values_round(page_.outline, line, point);
    point_ = point;
    viewport()->update();
    emit moved();
}

QStringList ListingArea::values_out_of_sight() const {
    QStringList labels;
    for (const RunPoint::Loop& loop : point_.loops) {
        const auto is_in_sight = [&](const auto& value) {
            return page_.outline[value.first].place == loop.place && line_rect(value.first).top() > -row_height / 2;
        };
        if (std::ranges::none_of(page_.loop_values, is_in_sight)) {
            labels << loop.label;
        }
    }
    return labels;
}

void ListingArea::link_lines() {
    page_.linked = linked_lines(page_.outline.listing(), selection_);
    viewport()->update();
}

void ListingArea::set_wrapping(bool wrapping) {
    wrapping_ = wrapping;
    arrange();
}

void ListingArea::set_diff(bool is_diff) {
    page_.is_diff = is_diff;
    viewport()->update();
}

void ListingArea::reset_folds(Outline::Detail detail) {
    set_pointed({}, true);
    page_.outline.reset_folds(detail);
    arrange();
}

void ListingArea::toggle(int line) {
    if (line >= 0) {
        set_pointed({}, true);
        page_.outline.set_folded(line, !page_.outline.is_folded(line));
        arrange();
    }
}

void ListingArea::activate(int line) {
    if (const int target = line >= 0 ? page_.outline[line].jump : -1; target >= 0) {
        reveal({target, 0});
        choose({target, 0});
    } else {
        toggle(line);
    }
}

void ListingArea::arrange() {
    const int top = top_line();
    arrange_from(top, top < 0 ? 0 : -line_rect(top).top());
}

void ListingArea::arrange_from(int top, int offset) {
    const Outline& outline = page_.outline;
    const int room = viewport()->width() - page_.text_left() - metrics::gap;
    const int columns = std::max(static_cast<int>(room / column_width()), 1);
    page_.space = {wrapping_ ? columns : 0, columns < 70 ? 1.25 : 2};
    page_.rows = lay_out_rows(outline, page_.space);
    page_.cursor = page_.cursor < 0 ? -1 : outline.shown_for(page_.cursor);
    double widest = 0;
    for (const ListingRow& row : page_.rows) {
        const Listing::Line& line = outline[row.line];
        const int notes = wrapping_ ? 0 : columns_in(line.label) + columns_in(line.remark) + 4;
        const int text = columns_in(std::string_view(line.text).substr(row.begin, row.end - row.begin));
        widest = std::max(widest, row.column + text + notes - 1);
    }
    const int scroll = offset + (top < 0 ? 0 : first_row_of(page_.rows, outline.shown_for(top)) * row_height);
    const int height = static_cast<int>(page_.rows.size()) * row_height + metrics::gap;
    horizontalScrollBar()->setPageStep(room);
    horizontalScrollBar()->setRange(0, static_cast<int>(widest * column_width()) - room);
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setRange(0, height - viewport()->height());
    verticalScrollBar()->setValue(scroll);
    viewport()->update();
    emit moved();
}

int ListingArea::row_at(int y) const {
    return std::min(std::max(y + verticalScrollBar()->value(), 0) / row_height,
                    static_cast<int>(page_.rows.size()) - 1);
}

int ListingArea::top_line() const {
    return page_.rows.empty() ? -1 : page_.rows[row_at(0)].line;
}

QRect ListingArea::line_rect(int line) const {
    const int top = first_row_of(page_.rows, line) * row_height - verticalScrollBar()->value();
    return {0, top, viewport()->width(), row_height};
}

TextPoint ListingArea::point_at(QPoint position) const {
    const ListingRow& row = page_.rows[row_at(position.y())];
    const double column = (position.x() + horizontalScrollBar()->value() - page_.text_left()) / column_width();
    const auto text = std::string_view(page_.outline[row.line].text).substr(row.begin, row.end - row.begin);
    return {row.line, row.begin + byte_at_column(text, qRound(column - row.column))};
}

QRect ListingArea::token_rect(TokenPlace place) const {
    const Listing::Line& line = page_.outline[place.line];
    const Listing::Token& token = line.tokens[place.token];
    int at = first_row_of(page_.rows, place.line);
    while (!page_.rows[at].last && std::cmp_less_equal(page_.rows[at].end, token.begin)) {
        at++;
    }
    const ListingRow& row = page_.rows[at];
    const auto x_of = [&](size_t byte) {
        const double column = row.column + columns_in(std::string_view(line.text).substr(row.begin, byte - row.begin));
        return page_.text_left() + qRound(column * column_width()) - horizontalScrollBar()->value();
    };
    return {x_of(token.begin), at * row_height - verticalScrollBar()->value(), x_of(token.end) - x_of(token.begin),
            row_height};
}

TokenPlace ListingArea::symbol_at(QPoint position) const {
    const ListingRow& row = page_.rows[row_at(position.y())];
    const std::vector<Listing::Token>& tokens = page_.outline[row.line].tokens;
    for (int token = 0; token < std::ssize(tokens); token++) {
        if (is_symbol(tokens[token]) && std::cmp_less(tokens[token].begin, row.end) &&
            token_rect({row.line, token}).contains(position)) {
            return {row.line, token};
        }
    }
    return {};
}

void ListingArea::set_pointed(TokenPlace symbol, bool at_once) {
    if (std::exchange(page_.pointed, symbol) != symbol || at_once) {
        viewport()->update();
        emit pointed(at_once);
    }
}

void ListingArea::point_at_next_symbol() {
    const int shown = page_.cursor >= 0 ? page_.cursor : line_to_show(page_, selection_);
    const int line = shown >= 0 ? shown : top_line();
    if (line < 0) {
        return;
    }
    const std::vector<Listing::Token>& tokens = page_.outline[line].tokens;
    const int after = page_.pointed.line == line ? page_.pointed.token + 1 : 0;
    const auto next = std::find_if(tokens.begin() + after, tokens.end(), is_symbol);
    if (next == tokens.end()) {
        return set_pointed({}, true);
    }
    reveal({line, static_cast<int>(next->begin)});
    set_pointed({line, static_cast<int>(next - tokens.begin())}, true);
}

bool ListingArea::is_on_chevron(QPoint position) const {
    const ListingRow& row = page_.rows[row_at(position.y())];
    const double x = position.x() + horizontalScrollBar()->value() - page_.text_left() - row.column * column_width();
    // A line that is only a label does nothing but fold.
    return row.first() && page_.outline.can_fold(row.line) && x >= -20 && (x < 0 || row.begin == row.end);
}

void ListingArea::reveal(TextPoint point) {
    if (page_.outline.shown_for(point.line) != point.line) {
        page_.outline.expose(point.line);
        arrange();
    }
    int row = first_row_of(page_.rows, point.line);
    while (!page_.rows[row].last && page_.rows[row].end <= point.byte) {
        row++;
    }
    QScrollBar& down = *verticalScrollBar();
    const int top = row * row_height;
    if (top < down.value() - row_height || top > down.value() + down.pageStep()) {
        down.setValue(top - down.pageStep() / 3);
    } else {
        down.setValue(std::min(std::max(down.value(), top + row_height - down.pageStep()), top));
    }
    QScrollBar& across = *horizontalScrollBar();
    const int x = qRound((page_.rows[row].column + point.byte - page_.rows[row].begin) * column_width());
    if (x < across.value() || x > across.value() + across.pageStep() - 40) {
        across.setValue(x - across.pageStep() / 2);
    }
    viewport()->update();
    emit moved();
}

void ListingArea::search(const QString& needle) {
    TextPoint from{std::max(top_line(), 0), 0};
    if (page_.current_match >= 0) {
        from = page_.matches[page_.current_match].begin;
    }
    needle_ = needle.toStdString();
    page_.matches = find_all(page_.outline.listing(), needle_);
    // Half a word matches much, so typing opens no fold while a match is to be seen without.
    const auto shows = [&](const TextRange& match) {
        return page_.outline.shown_for(match.begin.line) == match.begin.line;
    };
    const auto next = std::ranges::lower_bound(page_.matches, from, {}, &TextRange::begin);
    auto found = std::find_if(next, page_.matches.end(), shows);
    if (found == page_.matches.end()) {
        found = std::ranges::find_if(page_.matches, shows);
    }
    go_to_match(static_cast<int>(found - page_.matches.begin()));
}

void ListingArea::step_match(bool forward) {
    const int count = static_cast<int>(page_.matches.size());
    go_to_match(forward ? page_.current_match + 1 : std::max(page_.current_match, 0) + count - 1);
}

void ListingArea::go_to_match(int match) {
    page_.current_match = page_.matches.empty() ? -1 : match % static_cast<int>(page_.matches.size());
    if (page_.current_match >= 0) {
        const TextRange& found = page_.matches[page_.current_match];
        reveal(found.begin);
        // A folded line may show only the start of its text.
        if (const int line = found.begin.line; page_.outline.is_folded(line) && !found.empty() &&
                                               page_.rows[first_row_of(page_.rows, line)].end < found.end.byte) {
            toggle(line);
        }
    }
    viewport()->update();
    emit moved();
}

void ListingArea::choose(TextPoint point) {
    const Listing::Line& line = page_.outline[point.line];
    page_.cursor = point.line;
    page_.cursor_is_selection = true;
    page_.marked = {point, point};
    anchor_ = point;
    const FuncId named = func_named_at(line, point.byte, selection_.roster());
    if (named && named != selection_.roster().func_of(line.stage)) {
        selection_.select({.func = named}, this);
    } else {
        selection_.select({.stage = line.stage,
                           .place = line.place,
                           .span = line.span,
                           .stmt = line.anchor.stmt,
                           .part = line.anchor.part},
                          this);
    }
    viewport()->update();
    emit moved();
}

void ListingArea::show_body_of(int line) {
    const int end = page_.loop_ends[line] >= 0 ? page_.loop_ends[line] + 1 : page_.outline.end(line);
    const int hidden = first_row_of(page_.rows, end) * row_height - viewport()->height();
    const int head = (first_row_of(page_.rows, line) - 2) * row_height;
    QScrollBar& down = *verticalScrollBar();
    down.setValue(std::max(down.value(), std::min(hidden, head)));
}

void ListingArea::follow_selection() {
    page_.cursor = -1;
    page_.cursor_is_selection = false;
    behind_selection_ = !isVisible();
    if (const int line = behind_selection_ ? -1 : line_to_show(page_, selection_); line >= 0) {
        reveal({line, 0});
        if (page_.outline[line].kind == Listing::Kind::Loop) {
            show_body_of(line);
        }
    }
    viewport()->update();
}

void ListingArea::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    paint_page(painter, page_, selection_, viewport()->rect(),
               {horizontalScrollBar()->value(), verticalScrollBar()->value()});
}

void ListingArea::resizeEvent(QResizeEvent*) {
    arrange();
}

void ListingArea::showEvent(QShowEvent*) {
    if (behind_selection_) {
        awaits_listing_ = static_cast<bool>(selection_.current());
        follow_selection();
    }
}

} // namespace lw
