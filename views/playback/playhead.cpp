#include "views/playback/playhead.h"

#include "engine/analysis/playback/stories/stepping.h"
#include "engine/base/cancel.h"
#include "engine/live/playback/playback.h"
#include "views/playback/play_state_queries.h"

#include <QElapsedTimer>
#include <QTimer>

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

namespace lw {
namespace {

constexpr std::array playing_speeds = {1,     2,     4,     8,      15,     30,     60,      120,     250,    500,
                                       1'000, 2'500, 5'000, 10'000, 25'000, 50'000, 100'000, 250'000, 500'000};
constexpr int shortest_frame_ms = 16;
/// After a stall, playing goes on from where it was seen last.
constexpr double longest_frame_seconds = 0.25;
/// How long the finished picture stays before a run repeats.
constexpr double seconds_at_end = 1;

/// The slowest that is at least `least` and plays so many ticks in that time.
int speed_to_play(Tick ticks, int seconds, int least) {
    const auto found = std::ranges::lower_bound(playing_speeds, std::max(least, (ticks + seconds - 1) / seconds));
    return found != playing_speeds.end() ? *found : playing_speeds.back();
}

StepWay way_of_count(int count) {
    return count < 0 ? StepWay::Back : StepWay::Forward;
}

} // namespace

struct Playhead::Clockwork {
    QTimer timer;
    QElapsedTimer since_frame;
    /// The part of a tick that has passed.
    double owed = 0;
    int speed = 4;
    /// How long the run was when the user chose the speed, or 0.
    Tick chosen_for = 0;
    bool repeats = false;
    StepUnit unit;
    bool wants_distances = false;
    std::jthread measurer;

    void start() {
        owed = 0;
        since_frame.start();
        // A slow speed needs few frames, but several for each tick keep the ticks even.
        timer.start(std::max(shortest_frame_ms, 125 / speed));
    }
};

Playhead::Playhead(QObject* parent) : QObject(parent), clockwork_(std::make_unique<Clockwork>()) {
    clockwork_->timer.setTimerType(Qt::PreciseTimer);
    connect(&clockwork_->timer, &QTimer::timeout, this, &Playhead::advance);
}

Playhead::~Playhead() = default;

bool Playhead::is_playing() const {
    return clockwork_->timer.isActive();
}

int Playhead::speed() const {
    return clockwork_->speed;
}

std::vector<int> Playhead::speeds() const {
    const int fastest = speed_to_play(state_.end(), 2, std::max(60, speed()));
    std::vector<int> speeds(playing_speeds.begin(), std::ranges::upper_bound(playing_speeds, fastest));
    if (!std::ranges::binary_search(speeds, speed())) {
        speeds.insert(std::ranges::lower_bound(speeds, speed()), speed());
    }
    return speeds;
}

StepUnit Playhead::step_unit() const {
    return clockwork_->unit;
}

bool Playhead::repeats() const {
    return clockwork_->repeats;
}

QString Playhead::status() const {
    return play_status(state_, is_playing());
}

void Playhead::set_runners(std::vector<Runner> runners) {
    std::erase_if(runners, [](const Runner& runner) { return !runner.playback || !runner.playback->replay; });
    const PlayState before = state_;
    state_.runners = std::move(runners);
    carry_choices(before, state_);
    clockwork_->unit = same_step_unit(before, clockwork_->unit, state_);

    const Tick end = state_.end();
    const Tick chosen_for = clockwork_->chosen_for;
    if (end > 0 && (end > 4 * chosen_for || chosen_for > 4 * end)) {
        clockwork_->speed = speed_to_play(end, 40, std::clamp<int>(end / 4, 1, 4));
        clockwork_->chosen_for = 0;
    }
    if (state_.runners.empty()) {
        pause();
    } else if (is_playing()) {
        clockwork_->start();
    }
    measure_reuse();
    emit runners_changed();
    emit pace_changed();
    emit changed();
}

void Playhead::seek(Tick tick) {
    clockwork_->owed = 0;
    move_to(tick);
}

void Playhead::move_to(Tick tick) {
    tick = std::clamp(tick, 0, state_.end());
    if (tick != state_.tick) {
        state_.tick = tick;
        emit changed();
    }
}

void Playhead::advance() {
    Clockwork& clock = *clockwork_;
    const double seconds = std::min(longest_frame_seconds, static_cast<double>(clock.since_frame.nsecsElapsed()) / 1e9);
    clock.since_frame.start();
    clock.owed += seconds * clock.speed;
    if (state_.tick >= state_.end() && clock.repeats) {
        if (clock.owed >= seconds_at_end * clock.speed) {
            seek(0);
        }
        return;
    }
    const auto ticks = static_cast<Tick>(clock.owed);
    clock.owed -= ticks;
    move_to(state_.tick + ticks);
    if (state_.tick >= state_.end() && !clock.repeats) {
        pause();
    }
}

void Playhead::play() {
    if (is_playing() || state_.end() == 0) {
        return;
    }
    if (state_.tick >= state_.end()) {
        move_to(0);
    }
    clockwork_->start();
    emit playing_changed();
}

void Playhead::pause() {
    if (is_playing()) {
        clockwork_->timer.stop();
        emit playing_changed();
    }
}

void Playhead::play_or_pause() {
    if (is_playing()) {
        pause();
    } else {
        play();
    }
}

void Playhead::set_repeats(bool repeats) {
    if (std::exchange(clockwork_->repeats, repeats) != repeats) {
        emit pace_changed();
    }
}

void Playhead::set_speed(int ticks_per_second) {
    clockwork_->speed = std::clamp(ticks_per_second, playing_speeds.front(), playing_speeds.back());
    clockwork_->chosen_for = state_.end();
    if (is_playing()) {
        clockwork_->start();
    }
    emit pace_changed();
}

void Playhead::faster() {
    const std::vector<int> all = speeds();
    const auto next = std::ranges::upper_bound(all, speed());
    set_speed(next != all.end() ? *next : speed());
}

void Playhead::slower() {
    const std::vector<int> all = speeds();
    const auto now = std::ranges::lower_bound(all, speed());
    set_speed(now != all.begin() ? now[-1] : speed());
}

void Playhead::to_start() {
    pause();
    move_to(0);
}

void Playhead::to_end() {
    pause();
    move_to(state_.end());
}

void Playhead::step(int count) {
    step_by(clockwork_->unit, count);
}

void Playhead::step_point(int count) {
    step_by({}, count);
}

void Playhead::step_loop(int count) {
    if (state_.runners.empty()) {
        return;
    }
    StepUnit unit = clockwork_->unit;
    if (unit.loop) {
        const Replay& replay = replay_of_runner(state_, unit.runner);
        const LoopActivity& chosen = *replay.activity_of(unit.loop);
        // A loop that has no more turns than the chosen one would step no further.
        for (const LoopActivity* loop = &chosen; loop->parent && loop->turns.size() == chosen.turns.size();) {
            loop = replay.activity_of(loop->parent);
            unit.loop = loop->loop;
        }
        step_by(unit, count);
        return;
    }

    pause();
    Tick tick = state_.tick;
    for (int done = 0; done < std::abs(count); done++) {
        // In a race, the other runner leads once the document's own has finished.
        const bool is_own = tick - (count < 0) < replay_of_runner(state_, 0).trace().ticks;
        const Replay& replay = replay_of_runner(state_, is_own ? 0 : static_cast<int>(state_.runners.size()) - 1);
        const Tick next = step_by_enclosing_turn(replay, tick, state_.thread, way_of_count(count));
        tick = count > 0 ? std::max(tick, next) : next;
    }
    move_to(tick);
}

void Playhead::step_by(StepUnit unit, int count) {
    pause();
    if (!unit.loop) {
        move_to(static_cast<Tick>(std::clamp<int64_t>(int64_t{state_.tick} + count, 0, state_.end())));
        return;
    }
    const Replay& replay = replay_of_runner(state_, unit.runner);
    Tick tick = state_.tick;
    for (int done = 0; done < std::abs(count); done++) {
        const bool is_finished = count > 0 && tick >= replay.trace().ticks;
        tick = is_finished ? state_.end() : step_by_turn(replay, tick, unit.loop, state_.thread, way_of_count(count));
    }
    move_to(tick);
}

void Playhead::set_step_unit(StepUnit unit) {
    const bool is_loop =
        has_runner(state_, unit.runner) && replay_of_runner(state_, unit.runner).activity_of(unit.loop);
    clockwork_->unit = is_loop ? unit : StepUnit{};
    emit pace_changed();
}

void Playhead::set_overlay(Overlay overlay) {
    if (overlay == Overlay::Reuse) {
        want_distances();
    }
    if (std::exchange(state_.overlay, overlay) != overlay) {
        emit changed();
    }
}

void Playhead::set_cache(SmallCache cache) {
    cache = {std::max(cache.line_bytes, 1), std::max(cache.lines, 1)};
    if (std::exchange(state_.cache, cache) != cache) {
        measure_reuse();
        emit changed();
    }
}

void Playhead::want_distances() {
    if (!std::exchange(clockwork_->wants_distances, true)) {
        measure_reuse();
    }
}

void Playhead::measure_reuse() {
    clockwork_->measurer = {};
    for (Runner& runner : state_.runners) {
        if (runner.distances && runner.distances->line_bytes != state_.cache.line_bytes) {
            runner.distances = nullptr;
        }
        if (runner.misses && runner.misses->cache() != state_.cache) {
            runner.misses = nullptr;
        }
    }
    const auto is_measured = [](const Runner& runner) { return runner.misses != nullptr; };
    if (!clockwork_->wants_distances || std::ranges::all_of(state_.runners, is_measured)) {
        return;
    }

    const auto measure = [this, runners = state_.runners, cache = state_.cache](const std::stop_token& stop) mutable {
        try {
            for (Runner& runner : runners) {
                const Trace& trace = runner.playback->replay->trace();
                if (!runner.distances) {
                    runner.distances = std::make_shared<ReuseDistances>(reuse_distances(trace, cache.line_bytes, stop));
                }
                if (!runner.misses) {
                    runner.misses = std::make_shared<RunningMisses>(trace, runner.distances, cache.lines);
                }
            }
        } catch (const Cancelled&) {
            return;
        }
        // Whatever changes the runners or the cache stops this thread first.
        const auto deliver = [this, stop, runners] {
            if (!stop.stop_requested()) {
                state_.runners = runners;
                emit changed();
            }
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    };
    clockwork_->measurer = std::jthread(measure);
}

void Playhead::choose(ChosenCell cell) {
    const bool exists = cell.cell && has_runner(state_, cell.runner) &&
                        cell.cell.index < replay_of_runner(state_, cell.runner).trace().cell_count;
    cell = exists ? cell : ChosenCell{};
    if (std::exchange(state_.chosen, cell) != cell) {
        emit changed();
    }
    if (exists) {
        emit cell_chosen();
    }
}

void Playhead::set_slice(const std::string& grid, int dimension, std::optional<int32_t> coordinate) {
    if (coordinate) {
        state_.slices[{grid, dimension}] = *coordinate;
    } else {
        state_.slices.erase({grid, dimension});
    }
    emit changed();
}

void Playhead::follow(int32_t thread) {
    if (std::exchange(state_.thread, thread) != thread) {
        emit changed();
    }
}

} // namespace lw
