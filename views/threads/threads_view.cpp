#include "views/threads/threads_view.h"

#include "views/common/panes/actions.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/threads/threads_drawing.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace lw {

ThreadsView::ThreadsView(Selection& selection) : selection_(selection) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName("Threads");
    setMinimumSize(200, 110);
    connect(&selection_, &KeptSelection::changed, this, &Canvas::redraw);
    add_actions();
}

void ThreadsView::add_actions() {
    setContextMenuPolicy(Qt::ActionsContextMenu);
    add_view_action(*this, "Whole run", {Qt::Key_F, Qt::Key_0}, [this] { show_window({}); });
    add_view_action(*this, "Zoom in", {Qt::Key_Plus, Qt::Key_Equal}, [this] { zoom_by(2); });
    add_view_action(*this, "Zoom out", {Qt::Key_Minus}, [this] { zoom_by(0.5); });
    add_view_action(*this, "Record another run", {Qt::Key_R}, [this] { emit another_run_wanted(); });
}

void ThreadsView::set_timeline(std::shared_ptr<const Timeline> timeline, const Profile& profile) {
    timeline_ = std::move(timeline);
    selection_.renew();
    shares_.clear();
    for (const Timeline::Work& work : timeline_->works) {
        shares_.push_back(shares_of(work, profile));
    }
    pointed_.reset();
    show_window(window_);
}

void ThreadsView::clear() {
    timeline_.reset();
    pointed_.reset();
    show_window({});
}

void ThreadsView::show_window(TimeWindow window) {
    window_ = window;
    layout_ = timeline_ ? lay_out_threads(*timeline_, window_, size()) : ThreadsLayout();
    pointed_ = pointed_ ? layout_.block_with(pointed_->lane, pointed_->first_bar) : std::nullopt;
    redraw();
}

void ThreadsView::zoom_by(double factor) {
    const double about = pointed_ ? (pointed_->box.center().x() - layout_.plot.left()) / layout_.plot.width() : 0.5;
    show_window(window_.zoomed(factor, about));
}

void ThreadsView::zoom_to(const ThreadsLayout::Block& block) {
    const double begin = timeline_->lanes[block.lane].bars[block.first_bar].begin_ms / timeline_->recorded_ms;
    const double length = duration_ms(*timeline_, block) / timeline_->recorded_ms;
    show_window(TimeWindow{begin, begin + length}.zoomed(0.5, 0.5));
}

void ThreadsView::point_at(const std::optional<ThreadsLayout::Block>& block) {
    if (block != pointed_) {
        pointed_ = block;
        redraw();
    }
}

void ThreadsView::go_to(int lane, int bar) {
    if (!layout_.block_with(lane, bar)) {
        const double begin = timeline_->lanes[lane].bars[bar].begin_ms / timeline_->recorded_ms;
        show_window(window_.moved((begin - window_.begin) / window_.length() - 0.5));
    }
    point_at(layout_.block_with(lane, bar));
}

void ThreadsView::step_along(int direction) {
    const int bar = direction > 0 ? pointed_->first_bar + pointed_->bars : pointed_->first_bar - 1;
    if (bar >= 0 && bar < std::ssize(timeline_->lanes[pointed_->lane].bars)) {
        go_to(pointed_->lane, bar);
    }
}

/// To what the next thread that has anything in sight did at about the same time.
void ThreadsView::step_across(int direction) {
    const auto distance = [&](const ThreadsLayout::Block& block) {
        const int lanes = (block.lane - pointed_->lane) * direction;
        const double x = pointed_->box.center().x();
        return std::tuple(lanes <= 0, lanes, std::max({block.box.left() - x, x - block.box.right(), 0.0}));
    };
    const auto nearest = std::ranges::min_element(layout_.blocks, {}, distance);
    if (!std::get<0>(distance(*nearest))) {
        point_at(*nearest);
    }
}

void ThreadsView::choose(const ThreadsLayout::Block& block) {
    const Timeline::Work& work = timeline_->works[block.work];
    selection_.select({work.func, work.stage, work.place, work.span}, this);
}

QString ThreadsView::details_of(const ThreadsLayout::Block& block) const {
    const Timeline::Lane& lane = timeline_->lanes[block.lane];
    QString text = QString("%1\n%2, from %3")
                       .arg(describe_block(*timeline_, block), format_time(duration_ms(*timeline_, block)),
                            format_time(lane.bars[block.first_bar].begin_ms));
    if (const std::vector<StageShare>& shares = shares_[block.work]; shares.size() > 1) {
        constexpr size_t most_listed = 12;
        text += "\n\nIts stages, by the samples of all runs:";
        for (const StageShare& part : std::span(shares).first(std::min(shares.size(), most_listed))) {
            text +=
                QString("\n%1  %2")
                    .arg(QString::fromStdString(selection_.roster().funcs[part.func].name), format_share(part.share));
        }
        text += shares.size() > most_listed ? QString("\nand %1 more").arg(shares.size() - most_listed) : QString();
    }
    return text +
           QString("\n\nThis lane is busy for %1 of the run.").arg(format_share(lane.busy_ms / timeline_->recorded_ms));
}

void ThreadsView::draw(Drawing& drawing) {
    if (timeline_) {
        draw_threads(drawing, {*timeline_, shares_, layout_, selection_, pointed_, size()});
    }
}

QColor ThreadsView::background() const {
    return theme().pane;
}

bool ThreadsView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return Canvas::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::optional<ThreadsLayout::Block> block = layout_.block_at(help->pos());
    QToolTip::showText(help->globalPos(), block ? plain_tooltip(details_of(*block)) : QString(), this,
                       block ? block->box.toAlignedRect().adjusted(-2, -1, 2, 1) : QRect());
    return true;
}

void ThreadsView::resizeEvent(QResizeEvent*) {
    show_window(window_);
}

void ThreadsView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::RightButton) {
        held_ = event->position();
    }
}

void ThreadsView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = event->position();
    is_dragging_ = held_ && (is_dragging_ || std::abs(point.x() - held_->x()) >= QApplication::startDragDistance());
    if (is_dragging_ && timeline_) {
        setCursor(Qt::ClosedHandCursor);
        show_window(window_.moved((held_->x() - point.x()) / layout_.plot.width()));
        held_ = point;
    } else {
        point_at(layout_.block_at(point));
    }
}

void ThreadsView::mouseReleaseEvent(QMouseEvent* event) {
    if (held_ && !is_dragging_ && event->button() == Qt::LeftButton) {
        const std::optional<ThreadsLayout::Block> block = layout_.block_at(event->position());
        block ? choose(*block) : selection_.select({}, this);
    }
    held_.reset();
    is_dragging_ = false;
    unsetCursor();
}

void ThreadsView::mouseDoubleClickEvent(QMouseEvent* event) {
    const std::optional<ThreadsLayout::Block> block = layout_.block_at(event->position());
    if (block && block->box.width() < 0.4 * layout_.plot.width()) {
        zoom_to(*block);
    } else {
        show_window({});
    }
}

void ThreadsView::wheelEvent(QWheelEvent* event) {
    if (!timeline_) {
        return;
    }
    const QPoint turn = event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y())) {
        show_window(window_.moved(-turn.x() / 1200.0));
    } else {
        const double about = std::clamp((event->position().x() - layout_.plot.left()) / layout_.plot.width(), 0.0, 1.0);
        // Two notches double it.
        show_window(window_.zoomed(std::exp2(turn.y() / 240.0), about));
    }
    point_at(layout_.block_at(event->position()));
}

void ThreadsView::keyPressEvent(QKeyEvent* event) {
    const int along = (event->key() == Qt::Key_Right) - (event->key() == Qt::Key_Left);
    const int across = (event->key() == Qt::Key_Down) - (event->key() == Qt::Key_Up);
    if ((along != 0 || across != 0) && !pointed_) {
        point_at(layout_.blocks.empty() ? std::nullopt : std::optional(layout_.blocks.front()));
    } else if (along != 0) {
        step_along(along);
    } else if (across != 0) {
        step_across(across);
    } else if (pointed_ && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        choose(*pointed_);
    } else if (pointed_ && event->key() == Qt::Key_Escape) {
        point_at(std::nullopt);
    } else {
        Canvas::keyPressEvent(event);
    }
}

void ThreadsView::leaveEvent(QEvent*) {
    point_at(std::nullopt);
}

} // namespace lw
