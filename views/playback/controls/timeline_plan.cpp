#include "views/playback/controls/timeline_plan.h"

#include "engine/live/playback/playback.h"
#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/playback/run_names.h"

#include <QFontMetricsF>

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

using MomentKind = Trace::Moment::Kind;

constexpr double timeline_margin = 4;
constexpr double named_lane = 11;
constexpr double thinnest_lane = 2;
constexpr double notch_spacing = 20;

bool has_threads_lane(const Replay& replay) {
    return replay.most_threads() > 1 || !replay.ticks_of(MomentKind::Launch).empty();
}

/// The height of all the stages' lanes of a runner.
double lanes_height(const PlayState& state, const Replay& replay) {
    const auto lanes = static_cast<double>(std::max<size_t>(replay.stages().size(), 1));
    const bool is_race = state.runners.size() > 1;
    if (lanes <= 2 && !is_race && !has_threads_lane(replay)) {
        return 14 * lanes;
    }
    const double most = is_race ? 3 * named_lane : 60;
    const double pitch = std::clamp(std::floor(most / lanes), thinnest_lane, named_lane);
    return std::min(most, lanes * pitch);
}

double track_height(const PlayState& state, const Replay& replay) {
    return TimelinePlan::notch_row + lanes_height(state, replay) + (has_threads_lane(replay) ? named_lane : 0);
}

/// Cuts a run into columns of at least two pixels, and joins those that look alike. `share_of` takes [from, until).
template <typename ShareOf>
std::vector<TimelinePlan::Stretch> fold_ticks(const TimelinePlan& plan, Tick ticks, const ShareOf& share_of) {
    // Columns of equal length, since uneven ones would beat against the rhythm of the loops.
    const auto step = std::max(1, static_cast<Tick>(std::ceil(2 * plan.end / plan.plot.width())));
    std::vector<TimelinePlan::Stretch> stretches;
    int before = 0;
    for (Tick from = 0; from < ticks; from += step) {
        const Tick until = std::min(from + step, ticks);
        const auto eighths = static_cast<int>(std::ceil(8 * share_of(from, until)));
        if (eighths > 0 && eighths == before) {
            stretches.back().right = plan.x_of(until);
        } else if (eighths > 0) {
            stretches.push_back({plan.x_of(from), plan.x_of(until), eighths});
        }
        before = eighths;
    }
    return stretches;
}

/// Leaves out those that are within three pixels of the one before.
void add_moments(const TimelinePlan& plan, std::span<const Tick> ticks, std::vector<double>& places) {
    for (auto next = ticks.begin(); next != ticks.end();) {
        places.push_back(plan.x_of(*next + 0.5));
        next = std::lower_bound(next + 1, ticks.end(), std::max(*next + 1, plan.tick_at(places.back() + 3)));
    }
}

/// It has several turns, and no loop round it has.
bool is_outer_loop(const Replay& replay, const LoopActivity& loop) {
    for (const LoopActivity* around = &loop; around->parent;) {
        around = replay.activity_of(around->parent);
        if (around->most_trips > 1) {
            return false;
        }
    }
    return loop.most_trips > 1;
}

/// 1, 2, 5, 10 and so on: the least number of turns that have room for a value over them.
int32_t notch_stride(const TimelinePlan& plan, const Trace& trace, const LoopActivity& loop) {
    const Trace::Turn& last = trace[loop.turns.back()];
    const double turn_width = (plan.x_of(last.last + 1) - plan.x_of(trace[loop.turns.front()].first)) /
                              static_cast<double>(loop.turns.size());
    const double wanted =
        QFontMetricsF(ui_font(10, QFont::Bold)).horizontalAdvance(QString::number(last.value)) + notch_spacing;
    for (int32_t power = 1;; power *= 10) {
        for (const int32_t stride : {power, 2 * power, 5 * power}) {
            if (stride * turn_width >= wanted || stride >= loop.most_trips) {
                return stride;
            }
        }
    }
}

void add_notches(const TimelinePlan& plan, const Playback& playback, const LoopActivity& loop, bool names_stage,
                 std::vector<TimelinePlan::Notch>& notches) {
    const Trace& trace = playback.replay->trace();
    const QFontMetricsF measure(ui_font(10, QFont::Bold));
    const auto first_tick = [&](TurnId turn) { return trace[turn].first; };
    const int32_t stride = notch_stride(plan, trace, loop);
    const PlayedLoopName name = played_loop_name(playback, loop.loop);
    QString prefix = (names_stage ? name.stage + '.' : "") + name.var + " = ";
    for (auto next = loop.turns.begin(); next != loop.turns.end();) {
        // Threads begin several turns at once.
        const auto together = std::ranges::equal_range(loop.turns, first_tick(*next), {}, first_tick);
        const auto [low, high] = std::ranges::minmax(together, {}, [&](TurnId turn) { return trace[turn].value; });
        QString text = prefix + QString::number(trace[low].value);
        if (trace[high].value != trace[low].value) {
            const bool is_range = trace[high].value - trace[low].value < std::ssize(together);
            text += is_range ? "–" + QString::number(trace[high].value) : ", …";
        }
        const double x = plan.x_of(trace[low].first);
        notches.push_back({x, text, trace[low].first, std::max(trace[low].last, trace[high].last)});
        prefix.clear();
        const Tick clear = plan.tick_at(x + measure.horizontalAdvance(text) + notch_spacing / 2) + 1;
        next = std::ranges::lower_bound(together.end(), loop.turns.end(), clear, {}, first_tick);
        if (next != loop.turns.end()) {
            next += std::min<int64_t>(euclidean_mod(-int64_t{trace[*next].value}, stride), loop.turns.end() - next);
        }
    }
}

std::vector<TimelinePlan::Notch> outer_notches(const TimelinePlan& plan, const Playback& playback, bool names_stage) {
    std::vector<TimelinePlan::Notch> all;
    for (const LoopActivity& loop : playback.replay->loops()) {
        if (is_outer_loop(*playback.replay, loop)) {
            add_notches(plan, playback, loop, names_stage, all);
        }
    }
    std::ranges::stable_sort(all, {}, &TimelinePlan::Notch::x);

    const QFontMetricsF measure(ui_font(10, QFont::Bold));
    const auto right_of = [&](const TimelinePlan::Notch& notch) {
        return notch.x + measure.horizontalAdvance(notch.text) + 8;
    };
    const auto names_loop = [](const TimelinePlan::Notch& notch) { return notch.text.contains('='); };
    std::vector<TimelinePlan::Notch> kept;
    bool is_named = false;
    for (const TimelinePlan::Notch& notch : all) {
        // A loop's name counts for more than a value of the loop before, and its values mean nothing without it.
        while (names_loop(notch) && !kept.empty() && !names_loop(kept.back()) && right_of(kept.back()) > notch.x) {
            kept.pop_back();
        }
        const bool fits =
            (kept.empty() || right_of(kept.back()) <= notch.x) && right_of(notch) <= plan.plot.right() + 8;
        is_named = names_loop(notch) ? fits : is_named;
        if (fits && is_named) {
            kept.push_back(notch);
        }
    }
    return kept;
}

TimelinePlan::Track plan_track(const TimelinePlan& plan, const PlayState& state, const Playback& playback, double top) {
    const Replay& replay = *playback.replay;
    const Tick ticks = replay.trace().ticks;
    TimelinePlan::Track track{.box = QRectF(plan.plot.left(), top, plan.plot.width(), track_height(state, replay)),
                              .finish = plan.x_of(ticks)};
    top += TimelinePlan::notch_row;

    const double height = lanes_height(state, replay);
    const size_t count = replay.stages().size();
    const size_t rows = std::clamp<size_t>(count, 1, static_cast<size_t>(height / thinnest_lane));
    const double pitch = std::floor(height / static_cast<double>(rows));
    const double gap = pitch >= 14 ? 4 : pitch >= named_lane ? 3 : pitch >= 4 ? 1 : 0;
    track.names_lanes = pitch >= named_lane;
    track.notches = outer_notches(plan, playback, !track.names_lanes);
    for (const StageActivity& stage : replay.stages()) {
        const auto busy_share = [&](Tick from, Tick until) {
            const auto busy =
                std::ranges::lower_bound(stage.ticks, until) - std::ranges::lower_bound(stage.ticks, from);
            return static_cast<double>(busy) / (until - from);
        };
        const size_t row = track.lanes.size() * rows / count;
        track.lanes.push_back({&stage, played_stage_name(playback, stage), replay.trace()[stage.grid].func,
                               QRectF(plan.plot.left(), top + pitch * row, plan.plot.width(), pitch - gap),
                               fold_ticks(plan, ticks, busy_share)});
    }

    if (has_threads_lane(replay)) {
        track.threads_box = QRectF(plan.plot.left(), top + height + 1, plan.plot.width(), 8);
        track.threads = fold_ticks(plan, ticks, [&](Tick from, Tick until) {
            return static_cast<double>(replay.thread_ticks(from, until)) / (until - from) /
                   std::max(replay.most_threads(), 1);
        });
        add_moments(plan, replay.ticks_of(MomentKind::Barrier), track.barriers);
        for (const MomentKind kind : {MomentKind::Launch, MomentKind::CopyToDevice, MomentKind::CopyToHost}) {
            add_moments(plan, replay.ticks_of(kind), track.transfers);
        }
    }
    return track;
}

double names_width(const PlayState& state) {
    const QFontMetricsF measure(code_font(10));
    double widest = 0;
    for (const Runner& runner : state.runners) {
        const Replay& replay = *runner.playback->replay;
        for (const StageActivity& stage : replay.stages()) {
            widest = std::max(widest, measure.horizontalAdvance(played_stage_name(*runner.playback, stage)));
        }
        if (has_threads_lane(replay)) {
            widest = std::max(
                widest, QFontMetricsF(ui_font(10)).horizontalAdvance(format_count(replay.most_threads(), "thread")));
        }
        if (state.runners.size() > 1) {
            widest = std::max(widest, QFontMetricsF(ui_font(11, QFont::DemiBold)).horizontalAdvance(runner.title));
        }
    }
    return widest;
}

double counts_width(const PlayState& state) {
    // Figures are not all of one width, so the widest count is not always the last.
    double widest = 0;
    for (int at = 0; at < std::ssize(state.runners); at++) {
        const QString all = stores_so_far(state.runners[at], state.end());
        const QFontMetricsF measure(ui_font(12, QFont::DemiBold));
        widest = std::max(widest, measure.horizontalAdvance(all) + static_cast<double>(all.size()) / 2);
        if (state.runners.size() > 1) {
            widest = std::max(widest, QFontMetricsF(ui_font(11)).horizontalAdvance(race_verdict(state, at)));
        }
    }
    return widest;
}

} // namespace

double TimelinePlan::x_of(double tick) const {
    return plot.left() + plot.width() * std::min<double>(tick, end) / std::max(end, 1);
}

Tick TimelinePlan::tick_at(double x) const {
    return static_cast<Tick>(std::clamp((x - plot.left()) / plot.width(), 0.0, 1.0) * end);
}

int timeline_height(const PlayState& state) {
    double height = timeline_margin;
    for (const Runner& runner : state.runners) {
        height += track_height(state, *runner.playback->replay) + timeline_margin;
    }
    return std::max(static_cast<int>(std::ceil(height)) + 2, 54);
}

TimelinePlan plan_timeline(const PlayState& state, QSizeF size) {
    const double names = std::ceil(std::min({names_width(state), size.width() / 5, 130.0}));
    const double counts = std::ceil(std::min(counts_width(state), size.width() / 3));
    const double finish_line = state.runners.size() > 1 ? metrics::gap : 0;
    const double left = names + metrics::gap;
    TimelinePlan plan{.names = QRectF(0, 0, names, size.height()),
                      .plot =
                          QRectF(left, 0, std::max(size.width() - left - counts - finish_line - metrics::padding, 1.0),
                                 size.height()),
                      .counts = QRectF(size.width() - counts, 0, counts, size.height()),
                      .end = state.end()};
    double top = timeline_margin;
    if (state.runners.size() == 1) {
        top = std::max(top,
                       std::floor((size.height() - 2 - track_height(state, *state.runners[0].playback->replay)) / 2));
    }
    for (const Runner& runner : state.runners) {
        plan.tracks.push_back(plan_track(plan, state, *runner.playback, top));
        top = plan.tracks.back().box.bottom() + timeline_margin;
    }
    return plan;
}

QString stores_so_far(const Runner& runner, Tick tick) {
    const Replay& replay = *runner.playback->replay;
    int64_t stores = 0;
    for (const StageActivity& stage : replay.stages()) {
        stores += stage.stores_until(tick);
    }
    return QString("%1 of %2").arg(format_count(stores), format_count(replay.all_work().all.stores));
}

QString race_verdict(const PlayState& state, int runner) {
    const auto ticks_of = [](const Runner& other) { return other.playback->replay->trace().ticks; };
    const Tick own = ticks_of(state.runners[runner]);
    const Tick shortest = ticks_of(std::ranges::min(state.runners, {}, ticks_of));
    const QString place = shortest == state.end() ? "a tie" : own == shortest ? "first" : "second";
    return place + ", in " + format_count(own, "tick");
}

} // namespace lw
