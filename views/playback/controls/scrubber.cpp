#include "views/playback/controls/scrubber.h"

#include "engine/analysis/playback/stories/stepping.h"
#include "engine/live/playback/playback.h"
#include "views/common/selection/selection.h"
#include "views/common/text/format.h"
#include "views/playback/controls/timeline_paint.h"
#include "views/playback/run_names.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

#include <utility>

namespace lw {

Scrubber::Scrubber(Playhead& playhead, Selection& selection) : playhead_(playhead), selection_(selection) {
    setAccessibleName("Timeline");
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(&playhead, &Playhead::runners_changed, this, &Scrubber::plan_again);
    connect(&playhead, &Playhead::changed, this, qOverload<>(&QWidget::update));
    connect(&selection, &Selection::changed, this, &Scrubber::repaint_lanes);
    plan_again();
}

void Scrubber::plan_again() {
    plan_ = plan_timeline(playhead_.state(), size());
    setFixedHeight(timeline_height(playhead_.state()));
    repaint_lanes();
}

void Scrubber::repaint_lanes() {
    lanes_ = {};
    update();
}

std::pair<int, const TimelinePlan::Lane*> Scrubber::lane_at(double y) const {
    int runner = 0;
    while (runner + 1 < std::ssize(plan_.tracks) && y >= plan_.tracks[runner + 1].box.top()) {
        runner++;
    }
    const TimelinePlan::Track& track = plan_.tracks[runner];
    const double slack = track.names_lanes ? 2 : 0;
    for (const TimelinePlan::Lane& lane : track.lanes) {
        if (y >= lane.box.top() - slack && y < lane.box.bottom() + slack + (lane.box.height() > 2)) {
            return {runner, &lane};
        }
    }
    return {runner, nullptr};
}

QString Scrubber::describe(QPointF point) const {
    if (plan_.tracks.empty()) {
        return {};
    }
    const auto [number, lane] = lane_at(point.y());
    const Runner& runner = playhead_.state().runners[number];
    const Replay& replay = *runner.playback->replay;
    const Tick tick = plan_.tick_at(point.x());
    QStringList lines;
    if (plan_.tracks.size() > 1) {
        lines << runner.title + ": " + race_verdict(playhead_.state(), number);
    }
    if (lane) {
        lines << lane->name + ": " + format_count(lane->stage->stores.back(), "store");
    }
    if (point.x() < plan_.plot.left() || tick >= replay.trace().ticks) {
        return lines.join('\n');
    }

    QString moment = "At " + played_tick_name(*runner.playback, tick) + ": ";
    if (const EventId event = followed_store(replay, tick, playhead_.state().thread)) {
        moment += QString::fromStdString(replay.trace().name_of(replay.trace()[event].cell));
        if (replay.most_threads() > 1) {
            moment += ", with " + format_count(replay.thread_ticks(tick, tick + 1), "thread") + " at work";
        }
    } else {
        moment += storeless_moment_name(replay, tick);
    }
    return (lines << moment).join('\n');
}

bool Scrubber::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), plain_tooltip(describe(help->pos())), this);
        return true;
    }
    if (event->type() == QEvent::StyleChange) {
        repaint_lanes();
    }
    return QWidget::event(event);
}

void Scrubber::paintEvent(QPaintEvent*) {
    if (lanes_.isNull() || lanes_.devicePixelRatio() != devicePixelRatioF()) {
        lanes_ = QPixmap(size() * devicePixelRatioF());
        lanes_.setDevicePixelRatio(devicePixelRatioF());
        lanes_.fill(Qt::transparent);
        QPainter painter(&lanes_);
        paint_timeline_lanes(painter, plan_, playhead_.state(), selection_);
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, lanes_);
    paint_timeline_position(painter, plan_, playhead_.state(), selection_, hasFocus());
}

void Scrubber::resizeEvent(QResizeEvent*) {
    plan_again();
}

void Scrubber::mousePressEvent(QMouseEvent* event) {
    const QPointF point = event->position();
    if (event->button() != Qt::LeftButton || plan_.tracks.empty() || point.x() > plan_.counts.left()) {
        return;
    }
    if (point.x() <= plan_.names.right()) {
        if (const auto [runner, lane] = lane_at(point.y()); lane && plan_.tracks[runner].names_lanes) {
            const Playback& playback = *playhead_.state().runners[runner].playback;
            selection_.select({.func = played_func_in(selection_.roster(), playback, lane->func)}, this);
        }
        return;
    }
    is_dragging_ = true;
    resumes_after_drag_ = playhead_.is_playing();
    playhead_.pause();
    playhead_.seek(plan_.tick_at(point.x()));
}

void Scrubber::mouseMoveEvent(QMouseEvent* event) {
    if (is_dragging_) {
        playhead_.seek(plan_.tick_at(event->position().x()));
    }
}

void Scrubber::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && std::exchange(is_dragging_, false) && resumes_after_drag_ &&
        playhead_.state().tick < plan_.end) {
        playhead_.play();
    }
}

void Scrubber::keyPressEvent(QKeyEvent* event) {
    const int way = event->key() == Qt::Key_Left || event->key() == Qt::Key_PageUp ? -1 : 1;
    switch (event->key()) {
    case Qt::Key_Left:
    case Qt::Key_Right:
        return event->modifiers() & Qt::ShiftModifier ? playhead_.step_loop(way) : playhead_.step(way);
    case Qt::Key_PageUp:
    case Qt::Key_PageDown:
        return playhead_.seek(playhead_.state().tick + way * std::max(plan_.end / 10, 1));
    case Qt::Key_Home:
        return playhead_.to_start();
    case Qt::Key_End:
        return playhead_.to_end();
    case Qt::Key_Space:
        return playhead_.play_or_pause();
    default:
        QWidget::keyPressEvent(event);
    }
}

void Scrubber::wheelEvent(QWheelEvent* event) {
    wheel_angle_ -= event->angleDelta().y() + event->angleDelta().x();
    if (const int steps = wheel_angle_ / QWheelEvent::DefaultDeltasPerStep; steps != 0) {
        wheel_angle_ %= QWheelEvent::DefaultDeltasPerStep;
        playhead_.step(steps);
    }
}

} // namespace lw
