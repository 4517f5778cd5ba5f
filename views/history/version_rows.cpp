#include "views/history/version_rows.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <algorithm>

namespace lw {
namespace {

constexpr int version_row_height = 22;
constexpr int change_line_height = 18;
constexpr int version_name_width = 34;
constexpr int version_time_width = 58;
constexpr int row_button_width = 20;
constexpr int most_change_lines = 8;

int detailed_line_count(const VersionEntry& entry) {
    const int changes = std::min(static_cast<int>(entry.changes.size()), most_change_lines + 1);
    return std::max(changes + (version_remark(entry).isEmpty() ? 0 : 1), 1);
}

/// `text` may start with the sign of a change.
void paint_signed_code(QPainter& painter, const QRectF& line, const QString& text) {
    const bool added = text.startsWith("+ ");
    if (!added && !text.startsWith("− ") && !text.startsWith("- ")) {
        paint_code_line(painter, line, text, code_font(11));
        return;
    }
    paint_words(painter, line, Qt::AlignLeft, added ? "+" : "−", code_font(11, QFont::Bold),
                added ? theme().good : theme().bad);
    paint_code_line(painter, line.adjusted(12, 0, 0, 0), text.sliced(2), code_font(11));
}

void paint_version_remark(QPainter& painter, const QRectF& line, const VersionEntry& entry) {
    const QString remark = version_remark(entry);
    paint_words(painter, line, Qt::AlignLeft, remark.isEmpty() ? "other files or spacing" : remark, ui_font(11),
                entry.marks.isEmpty() ? theme().faint : theme().warn);
}

} // namespace

VersionRows::VersionRows(const VersionList& list) : list_(list) {
    setAccessibleName("Versions");
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setMouseTracking(true);
    verticalScrollBar()->setSingleStep(version_row_height);
}

void VersionRows::follow_list() {
    arrange();
    if (list_.current != 0 && list_.current != followed_) {
        followed_ = list_.current;
        cursor_ = list_.index_of(list_.current);
        reveal(cursor_);
    }
    const int newest = static_cast<int>(list_.entries.size()) - 1;
    cursor_ = cursor_ < 0 ? newest : std::min(cursor_, newest);
}

void VersionRows::set_lit(int index) {
    lit_ = index;
    viewport()->update();
}

bool VersionRows::is_detailed() const {
    return width() >= 560;
}

void VersionRows::arrange() {
    bottoms_.assign(list_.entries.size() + 1, 0);
    for (size_t index = list_.entries.size(); index-- > 0;) {
        const int lines = is_detailed() ? detailed_line_count(list_.entries[index]) : 1;
        bottoms_[index] = bottoms_[index + 1] + version_row_height + (lines - 1) * change_line_height;
    }
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setRange(0, std::max(bottoms_.front() - viewport()->height(), 0));
    viewport()->update();
}

void VersionRows::resizeEvent(QResizeEvent*) {
    arrange();
}

QRect VersionRows::row_rect(int index) const {
    const int top = bottoms_[index + 1];
    return {0, top - verticalScrollBar()->value(), viewport()->width(), bottoms_[index] - top};
}

QRect VersionRows::button_rect(int index, Button button) const {
    const int right = viewport()->width() - metrics::padding - version_time_width;
    return {right - row_button_width * (button == Button::Pin ? 1 : 2), row_rect(index).top(), row_button_width,
            version_row_height};
}

int VersionRows::index_at(const QPoint& position) const {
    for (int index = 0; index < std::ssize(list_.entries); index++) {
        if (row_rect(index).contains(position)) {
            return index;
        }
    }
    return -1;
}

void VersionRows::reveal(int index) {
    if (index >= 0) {
        const int below = std::max(row_rect(index).bottom() + 1 - viewport()->height(), 0);
        verticalScrollBar()->setValue(verticalScrollBar()->value() + std::min(below, row_rect(index).top()));
    }
}

void VersionRows::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().pane);
    for (int index = 0; index < std::ssize(list_.entries); index++) {
        if (row_rect(index).intersects(viewport()->rect())) {
            paint_row(painter, index);
        }
    }
}

void VersionRows::paint_row(QPainter& painter, int index) const {
    const VersionEntry& entry = list_.entries[index];
    const QRect row = row_rect(index);
    const bool is_current = entry.version->number == list_.current;
    if (is_current) {
        paint_selected_row(painter, row);
    } else if (index == lit_) {
        painter.fillRect(row, theme().raised);
    }
    if (!entry.marks.isEmpty() || is_detailed()) {
        painter.setPen(entry.marks.isEmpty() ? QPen(theme().line) : QPen(theme().warn, 1, Qt::DotLine));
        painter.drawLine(row.bottomLeft(), row.bottomRight());
    }
    if (index == cursor_ && hasFocus()) {
        paint_box(painter, row, Qt::transparent, theme().accent, 2);
    }
    QRectF line(metrics::padding, row.top(), row.width() - 2 * metrics::padding, version_row_height);
    const bool is_best = &entry == list_.best();
    paint_words(painter, line, Qt::AlignLeft, version_name(entry.version->number),
                ui_font(11, is_current ? QFont::Bold : QFont::Normal), is_current ? theme().text : theme().faint);
    paint_words(painter, line, Qt::AlignRight, format_time(entry.version->run_ms),
                ui_font(12, is_current || is_best ? QFont::DemiBold : QFont::Normal),
                is_best ? theme().good : theme().text);
    line.setLeft(line.left() + version_name_width);
    line.setRight(paint_signs(painter, index) - 4);
    paint_changes(painter, entry, line);
}

int VersionRows::paint_signs(QPainter& painter, int index) const {
    const VersionEntry& entry = list_.entries[index];
    const bool is_pinned = entry.version->number == list_.baseline;
    QRect place = button_rect(index, Button::Pin);
    const auto put = [&](const QString& name, const QColor& color) {
        paint_icon(painter, QRect(place.center() - QPoint(5, 5), QSize(12, 12)), name, color);
        place.translate(-row_button_width, 0);
    };
    if (is_pinned || index == lit_) {
        put(is_pinned ? "pin-angle-fill" : "pin-angle", is_pinned ? theme().text : theme().muted);
    }
    if (index == lit_ && list_.entries.size() > 1) {
        put("layout-split", theme().muted);
    }
    if (entry.is_best) {
        put(&entry == list_.best() ? "star-fill" : "star", &entry == list_.best() ? theme().good : theme().faint);
    }
    return place.right();
}

void VersionRows::paint_changes(QPainter& painter, const VersionEntry& entry, QRectF line) const {
    const QString summary = QString::fromStdString(entry.version->summary);
    if (entry.changes.empty() || (!is_detailed() && summary.isEmpty())) {
        return paint_version_remark(painter, line, entry);
    }
    if (!is_detailed()) {
        return paint_signed_code(painter, line, summary);
    }
    const int count = static_cast<int>(entry.changes.size());
    for (int index = 0; index < std::min(count, most_change_lines); index++) {
        const DiffLine& change = entry.changes[index];
        const QString text = QString::fromStdString(change.text);
        if (change.kind == DiffLine::Kind::Heading) {
            paint_words(painter, line, Qt::AlignLeft, text, ui_font(11, QFont::DemiBold), theme().muted);
        } else {
            paint_signed_code(painter, line, (change.kind == DiffLine::Kind::Added ? "+ " : "− ") + text);
        }
        line.translate(0, change_line_height);
    }
    if (count > most_change_lines) {
        paint_words(painter, line, Qt::AlignLeft, format_count(count - most_change_lines, "more line"), ui_font(11),
                    theme().faint);
        line.translate(0, change_line_height);
    }
    if (!entry.marks.isEmpty()) {
        paint_version_remark(painter, line, entry);
    }
}

void VersionRows::mouseMoveEvent(QMouseEvent* event) {
    const int index = index_at(event->pos());
    viewport()->setCursor(index < 0 ? Qt::ArrowCursor : Qt::PointingHandCursor);
    emit pointed_at(index);
}

void VersionRows::mousePressEvent(QMouseEvent* event) {
    const int index = index_at(event->pos());
    if (index < 0 || event->button() != Qt::LeftButton) {
        return;
    }
    cursor_ = index;
    if (button_rect(index, Button::Pin).contains(event->pos())) {
        emit pin_clicked(index);
    } else if (button_rect(index, Button::Compare).contains(event->pos())) {
        emit compare_clicked(index);
    } else {
        emit clicked(index, event->modifiers());
    }
}

void VersionRows::move_cursor(int index) {
    cursor_ = std::clamp(index, 0, static_cast<int>(list_.entries.size()) - 1);
    reveal(cursor_);
    setAccessibleDescription(version_name(list_.entries[cursor_].version->number));
    emit pointed_at(cursor_);
}

void VersionRows::keyPressEvent(QKeyEvent* event) {
    const int page = viewport()->height() / version_row_height;
    const int all = static_cast<int>(list_.entries.size());
    const QMap<int, int> steps{{Qt::Key_Up, 1},           {Qt::Key_Down, -1},  {Qt::Key_PageUp, page},
                               {Qt::Key_PageDown, -page}, {Qt::Key_Home, all}, {Qt::Key_End, -all}};
    if (cursor_ < 0) {
        event->ignore();
    } else if (steps.contains(event->key())) {
        move_cursor(cursor_ + steps[event->key()]);
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        emit clicked(cursor_, event->modifiers());
    } else if (event->key() == Qt::Key_Space) {
        QToolTip::showText(viewport()->mapToGlobal(row_rect(cursor_).bottomLeft()),
                           version_tooltip(list_, list_.entries[cursor_]), this);
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void VersionRows::contextMenuEvent(QContextMenuEvent* event) {
    const bool by_key = event->reason() == QContextMenuEvent::Keyboard;
    if (const int index = by_key ? cursor_ : index_at(event->pos()); index >= 0) {
        emit menu_wanted(index, by_key ? viewport()->mapToGlobal(row_rect(index).center()) : event->globalPos());
    }
}

QString VersionRows::tooltip_at(const QPoint& position) const {
    const int index = index_at(position);
    if (index < 0) {
        return {};
    }
    if (button_rect(index, Button::Pin).contains(position)) {
        return list_.entries[index].version->number == list_.baseline ? "Unpin the baseline" : "Pin as the baseline";
    }
    if (button_rect(index, Button::Compare).contains(position) && list_.entries.size() > 1) {
        return "Compare side by side";
    }
    return version_tooltip(list_, list_.entries[index]);
}

bool VersionRows::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Leave) {
        emit pointed_at(-1);
    } else if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), tooltip_at(help->pos()), viewport());
        return true;
    }
    return QAbstractScrollArea::viewportEvent(event);
}

} // namespace lw
