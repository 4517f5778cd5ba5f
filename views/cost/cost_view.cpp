#include "views/cost/cost_view.h"

#include "views/common/selection/by_name.h"
#include "views/common/selection/selection.h"
#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <algorithm>

namespace lw {
namespace {

using LineKind = CostLayout::Line::Kind;

constexpr int cost_headings = 28;

QRect cell_of(const QRect& column, const QRect& line) {
    return {column.x(), line.y(), column.width(), line.height()};
}

void write_value(QPainter& painter, const QRect& cell, const CostSheet::Figure& figure, const QColor& ink) {
    write_cell(painter, cell, Qt::AlignRight, QString::fromStdString(figure.value),
               ui_font(12, figure.stands_out ? QFont::DemiBold : QFont::Normal),
               figure.stands_out ? theme().warn : ink);
}

void write_wrapped(QPainter& painter, const CostLayout::Line& line, const QColor& ink) {
    painter.setFont(ui_font(11));
    painter.setPen(ink);
    painter.drawText(line.text_box, Qt::TextWordWrap, line.text);
}

void paint_detail(QPainter& painter, const CostLayout::Line& line) {
    const CostSheet::Figure& figure = *line.figure;
    write_cell(painter, line.title, Qt::AlignLeft, info_of(figure.item).title, ui_font(11), theme().faint);
    write_value(painter, line.value, figure, theme().text);
    write_wrapped(painter, line, theme().muted);
    if (figure.gauge) {
        QRectF filled = line.gauge;
        filled.setWidth(std::clamp(*figure.gauge * filled.width(), 2.0, filled.width()));
        paint_box(painter, line.gauge, theme().tint(theme().muted, 0.25), Qt::transparent, 1.5);
        paint_box(painter, filled, figure.stands_out ? theme().warn : theme().accent, Qt::transparent, 1.5);
    }
}

} // namespace

CostView::CostView(Selection& selection) : selection_(selection) {
    setFrameShape(QFrame::NoFrame);
    setAccessibleName("Cost per stage");
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setMouseTracking(true);
    verticalScrollBar()->setSingleStep(metrics::table_row);
    connect(&selection, &Selection::changed, this, [this] {
        if (selected_row() != open_) {
            arrange();
        }
        viewport()->update();
    });
    connect(&selection, &Selection::chosen, this, &CostView::reveal_selected);
}

void CostView::set_sheet(std::shared_ptr<const CostSheet> sheet) {
    sheet_ = std::move(sheet);
    hovered_ = nullptr;
    arrange();
}

void CostView::arrange() {
    open_ = selected_row();
    layout_ = sheet_ ? lay_out_cost(*sheet_, open_, viewport()->width()) : CostLayout();
    const int shown = viewport()->height() - cost_headings;
    verticalScrollBar()->setPageStep(shown);
    verticalScrollBar()->setRange(0, std::max(layout_.height - shown, 0));
    viewport()->update();
}

void CostView::resizeEvent(QResizeEvent*) {
    arrange();
}

QPoint CostView::origin() const {
    return {0, cost_headings - verticalScrollBar()->value()};
}

Selected CostView::subject_of(const CostSheet::Row& row) const {
    const Roster& roster = selection_.roster();
    if (row.stage) {
        const StageId stage = id_by_name(roster.stages, row.stage, row.name);
        return {.func = roster.func_of(stage), .stage = stage};
    }
    return {.func = id_by_name(roster.funcs, row.func, row.name)};
}

const CostSheet::Row* CostView::selected_row() const {
    if (!sheet_ || !selection_.current()) {
        return nullptr;
    }
    const auto found = std::ranges::find_if(sheet_->rows, [&](const CostSheet::Row& row) {
        return row.stage ? selection_.covers(subject_of(row).stage) : subject_of(row).func == selection_.current().func;
    });
    return found != sheet_->rows.end() ? &*found : nullptr;
}

const CostLayout::Line* CostView::line_at(QPoint position) const {
    return position.y() >= cost_headings ? layout_.line_at(position.y() - origin().y()) : nullptr;
}

void CostView::choose(int64_t row) {
    if (sheet_ && row >= 0 && row < std::ssize(sheet_->rows) && subject_of(sheet_->rows[row])) {
        selection_.select(subject_of(sheet_->rows[row]), this);
    }
}

void CostView::reveal_selected() {
    if (open_) {
        const QRect box = layout_.box_of(open_);
        QScrollBar& bar = *verticalScrollBar();
        bar.setValue(std::min(std::max(bar.value(), box.bottom() + 1 - bar.pageStep()), box.top()));
    }
}

void CostView::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().pane);
    if (!sheet_) {
        return;
    }
    paint_headings(painter);
    const QRect body = viewport()->rect().adjusted(0, cost_headings, 0, 0);
    painter.setClipRect(body);
    painter.translate(origin());
    if (open_) {
        painter.fillRect(layout_.box_of(open_), theme().raised);
    }
    for (const CostLayout::Line& line : layout_.lines) {
        if (!line.box.translated(origin()).intersects(body)) {
            continue;
        }
        if (line.kind == LineKind::Row) {
            paint_row(painter, line);
        } else if (line.kind == LineKind::Detail) {
            paint_detail(painter, line);
        } else {
            write_wrapped(painter, line, theme().faint);
        }
    }
}

void CostView::paint_headings(QPainter& painter) const {
    const QRect line(0, 0, viewport()->width(), cost_headings);
    write_cell(painter, cell_of(layout_.names, line), Qt::AlignLeft, "Stage", ui_font(11), theme().faint);
    for (const CostLayout::Column& column : layout_.columns) {
        write_cell(painter, cell_of(column.box, line), Qt::AlignRight, info_of(column.item).title, ui_font(11),
                   theme().faint);
    }
    painter.fillRect(0, line.bottom(), line.width(), 1, theme().line);
}

void CostView::paint_row(QPainter& painter, const CostLayout::Line& line) const {
    const CostSheet::Row& row = *line.row;
    const QString name = QString::fromStdString(row.name);
    const QRect names = cell_of(layout_.names, line.box);
    if (!row.func) {
        painter.fillRect(0, line.box.top() - 2, line.box.width(), 1, theme().line);
        write_cell(painter, names, Qt::AlignLeft, name, ui_font(12, QFont::DemiBold), theme().text);
        return;
    }
    if (&row == open_) {
        paint_selected_row(painter, line.box);
    } else if (&row == hovered_) {
        painter.fillRect(line.box, theme().raised);
    }
    const QPointF swatch(names.left() + 4.5, names.top() + names.height() / 2.0);
    if (row.stage) {
        paint_swatch(painter, swatch, selection_.roster().color(subject_of(row).stage));
    } else {
        paint_box(painter, QRectF(swatch - QPointF(4.5, 4), QSizeF(9, 9)), Qt::transparent, theme().edge, 4.5);
    }
    write_cell(painter, names.adjusted(16, 0, 0, 0), Qt::AlignLeft, name,
               code_font(12, &row == open_ ? QFont::Bold : QFont::Normal), row.stage ? theme().text : theme().muted);
    for (const CostLayout::Column& column : layout_.columns) {
        if (const CostSheet::Figure* figure = row.find(column.item)) {
            write_value(painter, cell_of(column.box, line.box), *figure, theme().muted);
        }
    }
    if (!row.stage && !layout_.columns.empty()) {
        write_cell(painter, line.box.adjusted(layout_.columns.front().box.right() + 16, 0, 0, 0), Qt::AlignLeft,
                   "inlined", ui_font(11), theme().faint);
    }
}

void CostView::mousePressEvent(QMouseEvent* event) {
    const CostLayout::Line* line = line_at(event->pos());
    if (event->button() != Qt::LeftButton || !line || line->kind != LineKind::Row) {
        return;
    }
    if (line->row == open_ || !line->row->func) {
        selection_.clear();
    } else {
        choose(line->row - sheet_->rows.data());
    }
}

void CostView::mouseMoveEvent(QMouseEvent* event) {
    const CostLayout::Line* line = line_at(event->pos());
    hovered_ = line ? line->row : nullptr;
    viewport()->update();
}

void CostView::keyPressEvent(QKeyEvent* event) {
    const int64_t current = open_ ? open_ - sheet_->rows.data() : -1;
    switch (event->key()) {
    case Qt::Key_Down:
        return choose(current + 1);
    case Qt::Key_Up:
        return choose(std::max<int64_t>(current - 1, 0));
    case Qt::Key_Home:
        return choose(0);
    case Qt::Key_End:
        return verticalScrollBar()->setValue(verticalScrollBar()->maximum());
    case Qt::Key_Escape:
        return selection_.clear();
    default:
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void CostView::contextMenuEvent(QContextMenuEvent* event) {
    if (sheet_) {
        QMenu menu(this);
        menu.addAction("Copy as text", this, [sheet = sheet_] {
            QGuiApplication::clipboard()->setText(QString::fromStdString(to_text(*sheet)));
        });
        menu.exec(event->globalPos());
    }
}

QString CostView::tip_at(QPoint position) const {
    const CostLayout::Line* line = line_at(position);
    if (line && line->figure) {
        return info_of(line->figure->item).meaning;
    }
    const auto column = std::ranges::find_if(layout_.columns, [&](const CostLayout::Column& each) {
        return position.x() >= each.box.left() && position.x() <= each.box.right();
    });
    if (position.y() < cost_headings) {
        return column != layout_.columns.end() ? info_of(column->item).meaning
                                               : "Select a stage for all its figures, or press Ctrl+M for more columns";
    }
    if (!line || !line->row || !line->row->func) {
        return {};
    }
    const CostSheet::Figure* figure = column != layout_.columns.end() ? line->row->find(column->item) : nullptr;
    return QString::fromStdString(figure ? figure->remark : line->row->name);
}

bool CostView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), plain_tooltip(tip_at(help->pos())), viewport());
        return true;
    }
    if (event->type() == QEvent::Leave) {
        hovered_ = nullptr;
        viewport()->update();
    }
    return QAbstractScrollArea::viewportEvent(event);
}

} // namespace lw
