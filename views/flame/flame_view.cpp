#include "views/flame/flame_view.h"

#include "views/common/panes/actions.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/flame/flame_painter.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <algorithm>

namespace lw {
namespace {

constexpr int summary_height = 32;

} // namespace

FlameView::FlameView(Selection& selection) : selection_(selection) {
    setFrameShape(QFrame::NoFrame);
    setAccessibleName("Flame graph");
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setMouseTracking(true);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    add_view_action(*this, "Zoom in on the frame", {Qt::Key_Return, Qt::Key_Enter, Qt::Key_Plus},
                    [this] { zoom_to(current_frame()); });
    add_view_action(*this, "Zoom out", {Qt::Key_Backspace, Qt::Key_Minus}, [this] {
        const int focus = frame_with(focus_);
        zoom_to(focus > 0 ? flame_.frames[focus].parent : 0);
    });
    add_view_action(*this, "Whole run", {Qt::Key_F, Qt::Key_0}, [this] { zoom_to(0); });
    connect(&selection_, &KeptSelection::changed, viewport(), qOverload<>(&QWidget::update));
    connect(&selection_, &KeptSelection::chosen, this, [this](const QObject* by) {
        if (by != this) {
            chosen_.clear();
            reveal(current_frame());
        }
    });
}

void FlameView::set_flame(Flame flame) {
    flame_ = std::move(flame);
    selection_.renew();
    hovered_ = -1;
    arrange();
}

void FlameView::clear() {
    focus_.clear();
    chosen_.clear();
    set_flame({});
}

double FlameView::row_height() const {
    return flame_row_height(flame_, viewport()->height() - summary_height - metrics::gap);
}

void FlameView::arrange() {
    const int needed =
        flame_.rows == 0 ? 0 : summary_height + static_cast<int>(flame_.rows * row_height()) + metrics::gap;
    verticalScrollBar()->setRange(0, std::max(needed - viewport()->height(), 0));
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setSingleStep(metrics::table_row);
    viewport()->update();
}

std::vector<FlameBox> FlameView::boxes() const {
    if (flame_.frames.empty()) {
        return {};
    }
    const QRectF first_row(metrics::padding, summary_height - verticalScrollBar()->value(),
                           viewport()->width() - 2 * metrics::padding, row_height());
    return lay_out_flame(flame_, std::max(frame_with(focus_), 0), first_row);
}

int FlameView::frame_with(const std::string& key) const {
    const auto found = std::ranges::find(flame_.frames, key, &Flame::Frame::key);
    return found == flame_.frames.end() ? -1 : static_cast<int>(found - flame_.frames.begin());
}

int FlameView::frame_at(QPointF point) const {
    for (const FlameBox& placed : boxes()) {
        if (point.y() >= summary_height && placed.box.contains(point)) {
            return placed.frame;
        }
    }
    return -1;
}

bool FlameView::is_selected(const Flame::Frame& frame) const {
    const Selected& selected = selection_.current();
    if (!selected || !frame.func) {
        return !selected && frame.key == chosen_;
    }
    if (selected.place && std::ranges::count(flame_.frames, selected.place, &Flame::Frame::place) > 0) {
        return frame.place == selected.place;
    }
    return frame.func == selected.func && !frame.place &&
           (!selected.stage || !frame.stage || frame.stage == selected.stage);
}

int FlameView::current_frame() const {
    if (const int chosen = frame_with(chosen_); chosen >= 0) {
        return chosen;
    }
    const auto found =
        std::ranges::find_if(flame_.frames, [this](const Flame::Frame& frame) { return is_selected(frame); });
    return found == flame_.frames.end() ? -1 : static_cast<int>(found - flame_.frames.begin());
}

void FlameView::choose(int frame) {
    const Flame::Frame chosen = frame < 0 ? Flame::Frame() : flame_.frames[frame];
    chosen_ = chosen.key;
    selection_.select({chosen.func, chosen.stage, chosen.place, chosen.span}, this);
    reveal(frame);
    viewport()->update();
}

void FlameView::zoom_to(int frame) {
    focus_ = frame > 0 ? flame_.frames[frame].key : "";
    viewport()->update();
}

void FlameView::reveal(int frame) {
    if (frame < 0) {
        return;
    }
    if (std::ranges::count(boxes(), frame, &FlameBox::frame) == 0) {
        zoom_to(0);
    }
    const int top = static_cast<int>(flame_.frames[frame].depth * row_height());
    const int lowest = top + static_cast<int>(row_height()) + summary_height - viewport()->height();
    verticalScrollBar()->setValue(std::max(std::min(verticalScrollBar()->value(), top), lowest));
}

QString FlameView::details_of(int frame) const {
    const Flame::Frame& shown = flame_.frames[frame];
    const auto figures = [this](double ms) {
        return QString("%1 (%2)").arg(format_time(ms), format_share(ms / flame_.total_ms()));
    };
    QString text = QString::fromStdString(list_text({shown.title(), shown.remark})) + '\n' + figures(shown.ms);
    if (const double own_ms = flame_.own_ms(frame); own_ms < shown.ms && own_ms > 1e-6 * shown.ms) {
        text += QString(", of which %1 is its own").arg(figures(own_ms));
    }
    return text;
}

void FlameView::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().pane);
    if (flame_.frames.empty()) {
        return;
    }
    const int told = hovered_ >= 0 ? hovered_ : std::max(current_frame(), 0);
    paint_flame_summary(
        painter, QRectF(metrics::padding, 0, viewport()->width() - 2 * metrics::padding, summary_height), flame_, told);
    painter.setClipRect(viewport()->rect().adjusted(0, summary_height - 1, 0, 0));
    const std::vector<FlameBox> placed = boxes();
    for (const FlameBox& each : placed) {
        paint_flame_frame(painter, flame_, each, selection_.roster());
    }
    for (const FlameBox& each : placed) {
        const QRectF box = each.box.adjusted(0, 0, -1, -1);
        if (is_selected(flame_.frames[each.frame])) {
            paint_box(painter, box, Qt::transparent, theme().accent, 2);
            paint_box(painter, box.adjusted(-1, -1, 1, 1), Qt::transparent, theme().accent, 3);
        } else if (each.frame == hovered_) {
            paint_box(painter, box, Qt::transparent, theme().muted, 2);
        }
    }
}

void FlameView::resizeEvent(QResizeEvent*) {
    arrange();
}

void FlameView::mousePressEvent(QMouseEvent* event) {
    choose(frame_at(event->position()));
}

void FlameView::mouseMoveEvent(QMouseEvent* event) {
    if (const int frame = frame_at(event->position()); frame != hovered_) {
        hovered_ = frame;
        viewport()->update();
    }
}

void FlameView::mouseDoubleClickEvent(QMouseEvent* event) {
    const int frame = frame_at(event->position());
    zoom_to(frame == frame_with(focus_) ? 0 : frame);
}

void FlameView::keyPressEvent(QKeyEvent* event) {
    const auto key = static_cast<Qt::Key>(event->key());
    if (key < Qt::Key_Left || key > Qt::Key_Down || flame_.frames.empty()) {
        QAbstractScrollArea::keyPressEvent(event);
        return;
    }
    hovered_ = -1;
    choose(neighbour_in_flame(flame_, std::max(current_frame(), 0), key));
}

bool FlameView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const int frame = frame_at(help->pos());
        QToolTip::showText(help->globalPos(), frame < 0 ? QString() : plain_tooltip(details_of(frame)), viewport());
        return true;
    }
    if (event->type() == QEvent::Leave) {
        hovered_ = -1;
        viewport()->update();
    }
    return QAbstractScrollArea::viewportEvent(event);
}

} // namespace lw
