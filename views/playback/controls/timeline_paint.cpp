#include "views/playback/controls/timeline_paint.h"

#include "engine/live/playback/playback.h"
#include "views/common/selection/selection.h"
#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"
#include "views/playback/run_names.h"

#include <QPainter>

#include <cmath>

namespace lw {
namespace {

/// On whole pixels, and never less than one.
QRectF stretch_box(const TimelinePlan::Stretch& stretch, double top, double height) {
    const double left = std::round(stretch.left);
    return {left, top, std::max(std::round(stretch.right) - left, 1.0), height};
}

void paint_stage_lane(QPainter& painter, const TimelinePlan::Lane& lane, const QColor& color) {
    for (size_t at = 0; at < lane.stretches.size(); at++) {
        const TimelinePlan::Stretch& stretch = lane.stretches[at];
        const QRectF box = stretch_box(stretch, lane.box.top(), lane.box.height());
        QColor fill = color;
        fill.setAlphaF(0.36F + 0.08F * static_cast<float>(stretch.eighths));
        const bool stands_alone = (at == 0 || lane.stretches[at - 1].right < stretch.left) &&
                                  (at + 1 == lane.stretches.size() || lane.stretches[at + 1].left > stretch.right);
        if (stands_alone && box.width() >= 6 && box.height() >= 6) {
            paint_box(painter, box, fill, Qt::transparent, 2);
        } else {
            painter.fillRect(box, fill);
        }
    }
}

void paint_threads_lane(QPainter& painter, const TimelinePlan::Track& track) {
    const QRectF& box = track.threads_box;
    for (const TimelinePlan::Stretch& stretch : track.threads) {
        painter.fillRect(stretch_box(stretch, box.bottom() - stretch.eighths, stretch.eighths), theme().edge);
    }
    const double top = track.box.top() + TimelinePlan::notch_row;
    for (const double x : track.barriers) {
        painter.fillRect(QRectF(std::floor(x), top, 1, box.top() - top), theme().edge);
        painter.fillRect(QRectF(std::floor(x) - 1, box.top(), 3, box.height()), theme().text);
    }
    for (const double x : track.transfers) {
        paint_box(painter, QRectF(std::floor(x) - 3, box.top() + 1, 7, 7), theme().window, theme().muted, 3);
    }
}

/// A chequered post.
void paint_finish_line(QPainter& painter, const TimelinePlan::Track& track) {
    const double top = track.box.top() + TimelinePlan::notch_row - 1;
    for (int row = 0; top + 3 * (row + 1) <= track.box.bottom(); row++) {
        painter.fillRect(QRectF(std::round(track.finish) + 2 + row % 2 * 3, top + 3 * row, 3, 3), theme().muted);
    }
}

QRectF name_box(const TimelinePlan& plan, const QRectF& lane) {
    return {plan.names.left(), lane.center().y() - 7, plan.names.width(), 14};
}

void paint_track_names(QPainter& painter, const TimelinePlan& plan, const PlayState& state, int runner,
                       const Selection& selection) {
    const TimelinePlan::Track& track = plan.tracks[runner];
    const Playback& playback = *state.runners[runner].playback;
    const EventId followed = state.followed(runner);
    if (plan.tracks.size() > 1) {
        paint_words(painter, QRectF(0, track.box.top(), plan.names.width(), 12), Qt::AlignRight,
                    state.runners[runner].title, ui_font(11, QFont::DemiBold), theme().text);
    }
    const double middle = track.lanes.empty() ? 0 : (track.lanes[0].box.top() + track.lanes.back().box.bottom()) / 2;
    for (const TimelinePlan::Lane& lane : track.lanes) {
        const bool is_storing = followed && playback.replay->trace()[followed].stage == lane.stage->stage;
        const bool is_selected =
            selection.current() && played_func_in(selection.roster(), playback, lane.func) == selection.current().func;
        const QColor color = is_selected ? theme().accent : is_storing ? theme().text : theme().faint;
        if (track.names_lanes || is_storing) {
            // Thin lanes have room for one name, that of the stage at work.
            const QRectF box = name_box(plan, track.names_lanes ? lane.box : QRectF(0, middle, 0, 0));
            paint_words(painter, box, Qt::AlignRight, lane.name,
                        code_font(10, is_selected ? QFont::Bold : QFont::Normal), color, Qt::ElideMiddle);
        }
    }
    if (!track.names_lanes && !followed) {
        paint_words(painter, name_box(plan, QRectF(0, middle, 0, 0)), Qt::AlignRight,
                    format_count(std::ssize(track.lanes), "stage"), ui_font(10), theme().faint);
    }
    if (!track.threads_box.isEmpty()) {
        paint_words(painter, name_box(plan, track.threads_box), Qt::AlignRight,
                    format_count(playback.replay->most_threads(), "thread"), ui_font(10), theme().faint);
    }
}

void paint_notches(QPainter& painter, const TimelinePlan::Track& track, Tick tick) {
    for (const TimelinePlan::Notch& notch : track.notches) {
        const bool is_now = notch.first <= tick && tick <= notch.last;
        painter.fillRect(QRectF(std::round(notch.x), track.box.top() + 1, 1, 10), theme().edge);
        paint_words(painter, QRectF(std::round(notch.x) + 5, track.box.top(), 300, 12), Qt::AlignLeft, notch.text,
                    ui_font(10, is_now ? QFont::Bold : QFont::Normal), is_now ? theme().text : theme().faint);
    }
}

void paint_track_counts(QPainter& painter, const TimelinePlan& plan, const PlayState& state, int runner) {
    const bool is_race = plan.tracks.size() > 1;
    const double middle = std::round(is_race ? plan.tracks[runner].box.center().y() : plan.counts.center().y());
    const QRectF line(plan.counts.left(), middle - 15, plan.counts.width(), 15);
    paint_words(painter, line, Qt::AlignRight, stores_so_far(state.runners[runner], state.tick),
                ui_font(12, QFont::DemiBold), theme().text);
    const Tick ticks = state.runners[runner].playback->replay->trace().ticks;
    const bool has_won = ticks < plan.end && state.tick >= ticks;
    paint_words(painter, line.translated(0, 15), Qt::AlignRight, is_race ? race_verdict(state, runner) : "stores",
                ui_font(11), has_won ? theme().good : theme().faint);
}

void paint_playhead_mark(QPainter& painter, const TimelinePlan& plan, Tick tick, const QColor& color) {
    const double x = std::round(plan.x_of(tick + 0.5));
    const double top = plan.tracks.front().box.top() + TimelinePlan::notch_row - 3;
    const double foot = plan.tracks.back().box.bottom() + 4;
    painter.fillRect(QRectF(x - 1, top, 2, foot - top), color);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF({{x, foot - 6}, {x + 4.5, foot}, {x - 4.5, foot}}));
    painter.restore();
}

} // namespace

void paint_timeline_lanes(QPainter& painter, const TimelinePlan& plan, const PlayState& state,
                          const Selection& selection) {
    for (size_t runner = 0; runner < plan.tracks.size(); runner++) {
        const TimelinePlan::Track& track = plan.tracks[runner];
        for (const TimelinePlan::Lane& lane : track.lanes) {
            paint_stage_lane(painter, lane,
                             played_func_color(selection.roster(), *state.runners[runner].playback, lane.func));
        }
        paint_threads_lane(painter, track);
    }
}

void paint_timeline_position(QPainter& painter, const TimelinePlan& plan, const PlayState& state,
                             const Selection& selection, bool has_focus) {
    if (plan.tracks.empty()) {
        paint_words(painter, QRectF(0, 0, plan.counts.right(), plan.counts.height()), Qt::AlignLeft,
                    "Nothing to play yet", ui_font(11), theme().faint);
        return;
    }
    if (state.tick < plan.end) {
        QColor veil = theme().window;
        veil.setAlphaF(0.62F);
        const double now = std::round(plan.x_of(state.tick + 0.5));
        painter.fillRect(QRectF(now, 0, plan.plot.right() + 4 - now, plan.plot.height()), veil);
    }
    for (int runner = 0; runner < std::ssize(plan.tracks); runner++) {
        paint_track_names(painter, plan, state, runner, selection);
        paint_notches(painter, plan.tracks[runner], state.tick);
        paint_track_counts(painter, plan, state, runner);
        if (plan.tracks.size() > 1) {
            paint_finish_line(painter, plan.tracks[runner]);
        }
    }
    paint_playhead_mark(painter, plan, state.tick, has_focus ? theme().accent : theme().text);
}

} // namespace lw
