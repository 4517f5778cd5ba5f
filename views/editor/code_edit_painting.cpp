// What is drawn behind and over the source.

#include "views/editor/code_edit.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/editor/code_layout.h"
#include "views/editor/decorator.h"
#include "views/editor/fix_hint.h"
#include "views/editor/number_scrubber.h"

#include <QPainter>

#include <algorithm>

namespace lw {

void CodeEdit::paintEvent(QPaintEvent* event) {
    std::vector<Line> lines = visible_lines();
    std::erase_if(lines, [&](const Line& line) { return !line.box.intersects(event->rect()); });
    QPainter painter(viewport());
    for (const Line& line : lines) {
        paint_behind(painter, line);
    }
    painter.end();
    QPlainTextEdit::paintEvent(event);
    painter.begin(viewport());
    for (const Line& line : lines) {
        dim_untaken(painter, line);
    }
    if (const std::optional<FixHint> hint = fix_hint()) {
        hint->paint(painter);
    }
}

QColor CodeEdit::background_of(const Line& line) const {
    if (const std::optional<CodeRange> selected = selected_range(); selected && selected->meets(line.range)) {
        return theme().selection;
    }
    if (const std::optional<CodeRange> running = running_range(); running && running->meets(line.range)) {
        return theme().tint(selection_.roster().color(running_), 0.2);
    }
    return line.range.touches(textCursor().position()) ? theme().raised : theme().pane;
}

void CodeEdit::paint_behind(QPainter& painter, const Line& line) const {
    painter.fillRect(line.box, background_of(line));
    const Decorator decorator(painter, line, contentOffset().x(), row_height());
    decorator.mark_wraps(layout_->hang());
    for (const CodeRange written : written_) {
        if (written.begin < written.end) {
            decorator.box(written, theme().tint(theme().good, 0.22), Qt::transparent);
        }
    }
    if (const std::optional<CodeRange> call = annotations_.step_call(); call && call->meets(line.range)) {
        decorator.box(*call, theme().selection, theme().accent);
    }
    decorate_names(decorator, line.range);
    for (auto match = std::ranges::lower_bound(matches_, line.range.begin, {}, &CodeRange::begin);
         match != matches_.end() && match->begin <= line.range.end; ++match) {
        decorator.box(*match, theme().tint(theme().warn, 0.2), theme().tint(theme().warn, 0.6));
    }
    if (const std::optional<CodeRange> number = scrubber_->lit()) {
        decorator.box(*number, theme().tint(theme().accent, 0.22), theme().accent);
    } else if (const auto brackets = hasFocus() ? bracket_pair() : std::nullopt) {
        for (const int position : {brackets->first, brackets->second}) {
            decorator.box({position, position + 1}, theme().line, theme().edge);
        }
    }
    decorate_problems(decorator, line.range);
}

void CodeEdit::dim_untaken(QPainter& painter, const Line& line) const {
    const Decorator decorator(painter, line, contentOffset().x(), row_height());
    // The line that is being written stays easy to read.
    const bool is_in_hand = hasFocus() && line.range.touches(textCursor().position());
    for (const CodeRange branch : annotations_.untaken(line.range)) {
        QColor veil = background_of(line);
        veil.setAlphaF(is_in_hand ? 0 : 0.5F);
        decorator.fill(branch, veil);
        const QString remark = "not taken";
        const QRect room = room_after(line);
        const bool is_first_line = line.range.touches(branch.begin) && branch.end >= line.range.end;
        if (is_first_line && QFontMetrics(ui_font(11)).horizontalAdvance(remark) + 16 < room.width()) {
            paint_chip(painter, QPointF(room.left(), QRectF(room).center().y()), remark);
        }
    }
}

QRect CodeEdit::room_after(const Line& line) const {
    QTextCursor end(line.block);
    end.setPosition(line.range.end);
    const int left = cursorRect(end).right() + metrics::padding;
    return {left, line.box.bottom() + 1 - row_height(), line.box.right() - left, row_height()};
}

void CodeEdit::decorate_names(const Decorator& decorator, CodeRange line) const {
    const auto statements = annotations_.statements(line);
    const auto mentions = annotations_.mentions(line);
    for (const auto& name : mentions) {
        const auto is_about_it = [&](const auto& statement) { return statement.what.func == name.what.func; };
        const auto names_another = [&](const auto& other) {
            return other.range == name.range && other.what.func != name.what.func;
        };
        if (name.what.func == selection_.current().func) {
            decorator.box(name.range, theme().tint(theme().accent, 0.22), theme().tint(theme().accent, 0.7));
        } else if (std::ranges::any_of(statements, is_about_it) && std::ranges::none_of(mentions, names_another)) {
            decorator.underline(name.range, selection_.roster().color(name.what.func));
        }
    }
}

void CodeEdit::decorate_problems(const Decorator& decorator, CodeRange line) const {
    for (const auto& advice : annotations_.advice(line)) {
        decorator.dots(advice.range, theme().warn);
    }
    for (const auto& [range, problem] : annotations_.problems(line)) {
        if (problem->severity != Severity::Notice) {
            decorator.squiggle(range, problem->severity == Severity::Error ? theme().bad : theme().warn);
        }
    }
}

} // namespace lw
