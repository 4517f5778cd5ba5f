#pragma once

#include "engine/analysis/playback/cache_model.h"

#include <QObject>

#include <map>
#include <memory>
#include <optional>

namespace lw {

struct Playback;

enum class Overlay : uint8_t { State, Order, Recomputation, Thread, Reuse };

/// One of the schedules that are played. A race has two.
struct Runner {
    /// Shown only in a race.
    QString title;
    /// It has a replay.
    std::shared_ptr<const Playback> playback;
    /// For the cache's length of line. Null until they have been worked out, which is done when they are first wanted.
    std::shared_ptr<const ReuseDistances> distances;
    /// For the whole cache, and null until then likewise.
    std::shared_ptr<const RunningMisses> misses;
};

/// A cell of one runner.
struct ChosenCell {
    int runner = 0;
    CellId cell;

    bool operator==(const ChosenCell&) const = default;
};

/// What one step goes by: a turn of a loop of one runner, or without a loop, a tick.
struct StepUnit {
    int runner = 0;
    PlaceId loop;

    bool operator==(const StepUnit&) const = default;
};

/// All that decides a picture of playback, as plain data, so that one can be drawn without a window.
struct PlayState {
    /// The first is the document's own. It is empty until there is something to play.
    std::vector<Runner> runners;
    /// The stores of this tick are being made. A runner that has fewer ticks is at its end.
    Tick tick = 0;
    Overlay overlay = Overlay::State;
    SmallCache cache;
    ChosenCell chosen;
    /// The coordinate that is shown of each dimension after the second, by the grid's name and the dimension. One that
    /// is not here follows the stores and reads.
    std::map<std::pair<std::string, int>, int32_t> slices;
    /// The thread whose loops the nest shows and the steps follow, while it has work. Otherwise it is the first that
    /// has.
    int32_t thread = 0;

    /// That of the longest runner.
    Tick end() const;
    /// The first lane of the store that the followed thread of a runner makes now. Absent if nothing is stored.
    EventId followed(int runner = 0) const;
};

/// The position in playback and the user's choices, which the picture, the controls, the counts, the nest and the
/// lowered code all follow.
class Playhead : public QObject {
    Q_OBJECT

public:
    explicit Playhead(QObject* parent = nullptr);
    ~Playhead() override;

    const PlayState& state() const { return state_; }
    bool is_playing() const;
    /// In ticks a second.
    int speed() const;
    /// Those that suit the length of the run, in ascending order.
    std::vector<int> speeds() const;
    StepUnit step_unit() const;
    bool repeats() const;
    /// Such as "Paused at store 94 of 144". Empty while there is nothing to play.
    QString status() const;

    /// Keeps as much of the position and the choices as has a meaning in the new runs.
    void set_runners(std::vector<Runner> runners);
    void seek(Tick tick);
    /// From the start, if it is at the end.
    void play();
    void pause();
    void play_or_pause();
    /// Whether playing starts again at the end, where it would stop.
    void set_repeats(bool repeats);
    void set_speed(int ticks_per_second);
    void faster();
    void slower();

    // These pause. A negative count goes back.
    void to_start();
    void to_end();
    /// By the unit that is chosen: a store, or a turn of some loop.
    void step(int count);
    /// By a store, whatever the unit.
    void step_point(int count);
    /// By the loop round the unit, which for a store is mostly its row.
    void step_loop(int count);

    void set_step_unit(StepUnit unit);
    void set_overlay(Overlay overlay);
    void set_cache(SmallCache cache);
    /// From now on, the runners' distances and misses are worked out on another thread, and `changed` follows. The
    /// Reuse overlay asks by itself.
    void want_distances();
    void choose(ChosenCell cell);
    /// With nothing, the slice follows the stores again.
    void set_slice(const std::string& grid, int dimension, std::optional<int32_t> coordinate);
    void follow(int32_t thread);

signals:
    /// Something in the state is another.
    void changed();
    /// Comes before `changed`.
    void runners_changed();
    void playing_changed();
    /// The speed, the unit of a step, or whether it repeats.
    void pace_changed();
    /// The user has chosen a cell, even if it is the same again. Follows `changed`.
    void cell_chosen();

private:
    struct Clockwork;

    void move_to(Tick tick);
    void advance();
    void step_by(StepUnit unit, int count);
    void measure_reuse();

    PlayState state_;
    std::unique_ptr<Clockwork> clockwork_;
};

} // namespace lw
