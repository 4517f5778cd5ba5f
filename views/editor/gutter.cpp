#include "views/editor/gutter.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"

#include <QCoreApplication>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>

namespace lw {
namespace {

/// Below this, a cell would print a zero.
constexpr double least_heat = 0.0005;
constexpr int gutter_gap = 4;
constexpr int bulb_side = 12;

} // namespace

Gutter::Gutter(CodeEdit& edit, const Selection& selection) : QWidget(&edit), edit_(edit), selection_(selection) {}

int Gutter::numbers_width() const {
    const QString widest = QString::number(std::max(edit_.blockCount(), 10));
    return metrics::gap + QFontMetrics(edit_.font()).horizontalAdvance(widest);
}

QSize Gutter::sizeHint() const {
    return {numbers_width() + metrics::heat_cell + metrics::stripe + 3 * gutter_gap + bulb_side + 1, 0};
}

void Gutter::set_heat_hidden(bool hidden) {
    heat_hidden_ = hidden;
    update();
}

void Gutter::set_heat_stale(bool stale) {
    heat_stale_ = stale;
    update();
}

std::vector<FuncId> Gutter::funcs_of(CodeRange line) const {
    const Roster& roster = selection_.roster();
    std::vector<FuncId> funcs;
    for (const auto& statement : edit_.annotations().statements(line)) {
        if (const FuncId func = statement.what.func; func.index < roster.funcs.size()) {
            funcs.insert(funcs.end(), roster.funcs[func].hosts.begin(), roster.funcs[func].hosts.end());
        }
    }
    std::ranges::sort(funcs, {}, [&](FuncId func) { return roster.funcs[func].slot; });
    funcs.erase(std::ranges::unique(funcs).begin(), funcs.end());
    return funcs;
}

void Gutter::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().pane);
    const std::optional<CodeRange> selected = edit_.selected_range();
    for (const CodeEdit::Line& line : edit_.visible_lines()) {
        const QRect row(0, line.box.top(), width(), line.box.height());
        const bool is_selected = selected && selected->meets(line.range);
        const bool is_current = line.range.touches(edit_.textCursor().position());
        if (is_selected) {
            paint_selected_row(painter, row);
        } else if (is_current) {
            painter.fillRect(row, theme().raised);
        }
        painter.setFont(code_font(edit_.font().pixelSize() - 1));
        painter.setPen(is_selected || is_current ? theme().text : theme().faint);
        painter.drawText(QRect(0, row.top(), numbers_width(), edit_.row_height()), Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(line.block.blockNumber() + 1));
        paint_sign(painter, line);
        paint_stripe(painter, line);
        if (!advice_of(line.range).empty()) {
            paint_icon(painter, bulb_box(row.top()), "lightbulb-fill", theme().warn);
        }
    }
}

void Gutter::paint_sign(QPainter& painter, const CodeEdit::Line& line) const {
    const QRect cell(numbers_width() + gutter_gap + 1, line.box.top() + (edit_.row_height() - 16) / 2,
                     metrics::heat_cell, 16);
    Severity worst = Severity::Notice;
    int errors = 0;
    for (const auto& problem : edit_.annotations().problems(line.range)) {
        if (line.range.touches(problem.range.begin)) {
            worst = std::min(worst, problem.what->severity);
            errors += problem.what->severity == Severity::Error ? 1 : 0;
        }
    }
    const LineHeat* heat = heat_hidden_ ? nullptr : edit_.annotations().heat(line.range);
    const QRect sign(cell.right() - 15, cell.top() + 2, 12, 12);
    const std::optional<CodeRange> running = edit_.running_range();
    if (worst != Severity::Error && running && line.range.touches(running->begin)) {
        paint_icon(painter, sign, "caret-right-fill", theme().text);
    } else if (worst == Severity::Error) {
        paint_icon(painter, sign, "x-circle-fill", theme().bad);
        painter.setFont(ui_font(10, QFont::DemiBold));
        painter.setPen(theme().bad);
        painter.drawText(cell.adjusted(0, 0, -18, 0), Qt::AlignRight | Qt::AlignVCenter,
                         errors > 1 ? QString::number(errors) : "");
    } else if (heat && heat->share >= least_heat) {
        painter.setOpacity(heat_stale_ ? 0.4 : 1);
        paint_heat_cell(painter, cell, heat->share);
        painter.setOpacity(1);
    } else if (worst == Severity::Warning) {
        paint_icon(painter, sign, "exclamation-triangle-fill", theme().warn);
    }
}

std::vector<int> Gutter::advice_of(CodeRange line) const {
    std::vector<int> indices;
    for (const auto& advice : edit_.annotations().advice(line)) {
        if (line.touches(advice.range.begin)) {
            indices.push_back(advice.what);
        }
    }
    return indices;
}

QRect Gutter::bulb_box(int top) const {
    return {width() - bulb_side, top + (edit_.row_height() - bulb_side) / 2, bulb_side, bulb_side};
}

void Gutter::paint_stripe(QPainter& painter, const CodeEdit::Line& line) const {
    const std::vector<FuncId> funcs = funcs_of(line.range);
    const int parts = std::min(static_cast<int>(funcs.size()), line.box.height() / metrics::stripe);
    const int left = width() - bulb_side - 1 - metrics::stripe - gutter_gap / 2;
    for (int part = 0; part < parts; part++) {
        const int top = line.box.height() * part / parts;
        const int bottom = line.box.height() * (part + 1) / parts;
        painter.fillRect(left, line.box.top() + top, metrics::stripe, bottom - top,
                         selection_.roster().color(funcs[part]));
    }
}

QString Gutter::tooltip_for(CodeRange line) const {
    QStringList rows;
    for (const auto& problem : edit_.annotations().problems(line)) {
        rows << QString::fromStdString(problem.what->message);
    }
    for (const int advice : advice_of(line)) {
        rows << edit_.annotations().advice_message(advice);
    }
    QStringList names;
    for (const FuncId func : funcs_of(line)) {
        names << QString::fromStdString(selection_.roster().funcs[func].name);
    }
    if (const LineHeat* heat = heat_hidden_ ? nullptr : edit_.annotations().heat(line)) {
        rows << QString("%1, %2 of the time").arg(format_time(heat->ms), format_share(heat->share));
    }
    if (!names.empty()) {
        rows << "Part of " + names.join(", ");
    }
    return plain_tooltip(rows.join('\n'));
}

bool Gutter::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const QTextBlock block = edit_.cursorForPosition({0, help->y()}).block();
    QToolTip::showText(help->globalPos(), tooltip_for(range_of(block)), this);
    return true;
}

void Gutter::mousePressEvent(QMouseEvent* event) {
    const CodeRange line = range_of(edit_.cursorForPosition({0, event->pos().y()}).block());
    edit_.go_to({line.begin, line.begin});
    edit_.choose_at(line.begin);
    if (const std::vector<int> advice = advice_of(line);
        !advice.empty() && event->pos().x() >= bulb_box(0).left() - 2) {
        emit edit_.advice_clicked(advice.front());
    }
}

void Gutter::wheelEvent(QWheelEvent* event) {
    QCoreApplication::sendEvent(edit_.viewport(), event);
}

} // namespace lw
