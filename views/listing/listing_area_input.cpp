// What the mouse and the keyboard do in a ListingArea.

#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/listing/listing_area.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QMenu>
#include <QToolTip>

#include <algorithm>
#include <utility>

namespace lw {

void ListingArea::move_cursor(int rows, bool extend) {
    const int last = static_cast<int>(page_.rows.size()) - 1;
    int line = top_line();
    if (page_.cursor >= 0) {
        const int next = first_row_of(page_.rows, page_.outline.next_shown(page_.cursor));
        const int from = rows > 0 ? next - 1 : first_row_of(page_.rows, page_.cursor);
        line = page_.rows[std::clamp(from + rows, 0, last)].line;
    }
    const int anchor = extend && page_.cursor >= 0 ? anchor_.line : line;
    set_pointed({}, true);
    choose({line, 0});
    if (anchor != line) {
        const int bottom = page_.outline.next_shown(std::max(anchor, line)) - 1;
        page_.marked = {{std::min(anchor, line), 0}, {bottom, static_cast<int>(page_.outline[bottom].text.size())}};
        anchor_ = {anchor, 0};
    }
    reveal({line, 0});
}

QString ListingArea::text_to_copy() const {
    if (!page_.marked.empty()) {
        return QString::fromStdString(text_in(page_.outline.listing(), page_.marked));
    }
    return page_.cursor < 0 ? QString() : QString::fromStdString(page_.outline[page_.cursor].text);
}

void ListingArea::copy() const {
    if (const QString text = text_to_copy(); !text.isEmpty()) {
        QGuiApplication::clipboard()->setText(text);
    }
}

void ListingArea::select_all() {
    if (const int last = page_.outline.size() - 1; last >= 0) {
        page_.marked = {{}, {last, static_cast<int>(page_.outline[last].text.size())}};
        viewport()->update();
    }
}

bool ListingArea::event(QEvent* event) {
    // The window's actions for these keys are meant for the editor.
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->matches(QKeySequence::Copy) || key->matches(QKeySequence::SelectAll) || key->key() == Qt::Key_F1) {
            event->accept();
            return true;
        }
    }
    return QAbstractScrollArea::event(event);
}

bool ListingArea::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Leave) {
        page_.hovered = -1;
        set_pointed({}, false);
        viewport()->update();
    } else if (event->type() == QEvent::ToolTip && page_.hovered >= 0 && !page_.pointed) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QString text = QString::fromStdString(page_.outline[page_.hovered].remark);
        if (help->pos().x() < page_.text_left()) {
            const StageId stage = page_.outline[page_.hovered].stage;
            const bool known = static_cast<bool>(selection_.roster().func_of(stage));
            text = known ? QString::fromStdString(selection_.roster().stages[stage].name) : "";
            if (const double heat = page_.heat(page_.hovered); heat > 0) {
                text += (known ? ": " : "") + format_share(heat) + " of the run";
            }
        }
        QToolTip::showText(help->globalPos(), plain_tooltip(text), viewport());
        return true;
    }
    return QAbstractScrollArea::viewportEvent(event);
}

void ListingArea::mousePressEvent(QMouseEvent* event) {
    dragging_ = false;
    if (event->button() != Qt::LeftButton || page_.rows.empty()) {
        return;
    }
    const TextPoint point = point_at(event->pos());
    if (is_on_chevron(event->pos())) {
        return toggle(point.line);
    }
    dragging_ = true;
    if (event->modifiers().testFlag(Qt::ShiftModifier) && page_.cursor >= 0) {
        mouseMoveEvent(event);
    } else {
        choose(point);
    }
}

void ListingArea::mouseMoveEvent(QMouseEvent* event) {
    if (page_.rows.empty()) {
        return;
    }
    const TextPoint point = point_at(event->pos());
    const bool dragged = dragging_ && event->buttons().testFlag(Qt::LeftButton);
    if (dragged) {
        page_.marked = {std::min(anchor_, point), std::max(anchor_, point)};
        reveal(point);
    }
    set_pointed(dragged ? TokenPlace() : symbol_at(event->pos()), false);
    if (std::exchange(page_.hovered, point.line) != point.line) {
        viewport()->update();
    }
    viewport()->setCursor(is_on_chevron(event->pos()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void ListingArea::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || page_.rows.empty()) {
        return;
    }
    dragging_ = false;
    const TextPoint point = point_at(event->pos());
    if (is_on_chevron(event->pos()) || page_.outline[point.line].jump >= 0) {
        activate(point.line);
    } else {
        page_.marked = word_at(page_.outline.listing(), point);
        viewport()->update();
    }
}

void ListingArea::keyPressEvent(QKeyEvent* event) {
    if (page_.rows.empty()) {
        return event->ignore();
    }
    if (event->matches(QKeySequence::Copy)) {
        return copy();
    }
    if (event->matches(QKeySequence::SelectAll)) {
        return select_all();
    }
    const bool extend = event->modifiers().testFlag(Qt::ShiftModifier);
    const int page = viewport()->height() / metrics::listing_line;
    const int all = static_cast<int>(page_.rows.size());
    const int line = page_.cursor;
    const bool folded = line >= 0 && page_.outline.is_folded(line);
    switch (event->key()) {
    case Qt::Key_Down:
        return move_cursor(1, extend);
    case Qt::Key_Up:
        return move_cursor(-1, extend);
    case Qt::Key_PageDown:
        return move_cursor(page, extend);
    case Qt::Key_PageUp:
        return move_cursor(-page, extend);
    case Qt::Key_Home:
    case Qt::Key_End:
        page_.cursor = std::max(line, 0);
        return move_cursor(event->key() == Qt::Key_End ? all : -all, extend);
    case Qt::Key_Left:
        if (line >= 0 && page_.outline.can_fold(line) && !folded) {
            toggle(line);
        } else if (line >= 0 && page_.outline.parent(line) >= 0) {
            choose({page_.outline.parent(line), 0});
            reveal({page_.cursor, 0});
        }
        return;
    case Qt::Key_Right:
        return folded ? toggle(line) : QAbstractScrollArea::keyPressEvent(event);
    case Qt::Key_Space:
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return activate(line);
    case Qt::Key_F1:
        return point_at_next_symbol();
    case Qt::Key_Escape:
        if (page_.pointed) {
            return set_pointed({}, true);
        }
        page_.marked = {};
        return selection_.clear();
    default:
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void ListingArea::contextMenuEvent(QContextMenuEvent* event) {
    QMenu menu(this);
    menu.addAction("Copy\tCtrl+C", this, &ListingArea::copy)->setEnabled(!text_to_copy().isEmpty());
    menu.addAction("Select all\tCtrl+A", this, &ListingArea::select_all);
    menu.addSeparator();
    menu.addAction("Fold all", this, [this] {
        page_.outline.fold_all(true);
        arrange();
    });
    menu.addAction("Unfold all", this, [this] {
        page_.outline.fold_all(false);
        arrange();
    });
    menu.exec(event->globalPos());
}

} // namespace lw
