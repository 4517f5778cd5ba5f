#pragma once

#include "views/playback/playhead.h"

#include <QRectF>

namespace lw {

struct StageActivity;

/// Where the parts of the timeline go. It does not depend on the tick, and has no more parts than fit on the screen,
/// however long the runs are. It points into them.
struct TimelinePlan {
    /// Some ticks of a lane.
    struct Stretch {
        double left = 0;
        double right = 0;
        /// The part of them in which the stage stores, or of the most threads that are at work, in eighths.
        int eighths = 8;
    };

    struct Lane {
        const StageActivity* stage = nullptr;
        QString name;
        FuncId func;
        /// Lanes share a row if there are too many.
        QRectF box;
        std::vector<Stretch> stretches;
    };

    /// The turns of an outer loop that begin in one tick.
    struct Notch {
        double x = 0;
        QString text;
        /// Their ticks.
        Tick first = 0;
        Tick last = 0;
    };

    /// One runner.
    struct Track {
        /// With the row of notches at its top.
        QRectF box;
        std::vector<Notch> notches;
        std::vector<Lane> lanes;
        /// Whether the lanes are high enough for their names.
        bool names_lanes = true;
        /// Empty unless there are several threads or a device.
        QRectF threads_box;
        std::vector<Stretch> threads;
        std::vector<double> barriers;
        /// Launches and copies.
        std::vector<double> transfers;
        double finish = 0;
    };

    static constexpr double notch_row = 15;

    /// The columns of names, of time and of counts.
    QRectF names;
    QRectF plot;
    QRectF counts;
    Tick end = 0;
    std::vector<Track> tracks;

    /// Where a tick begins.
    double x_of(double tick) const;
    Tick tick_at(double x) const;
};

int timeline_height(const PlayState& state);
TimelinePlan plan_timeline(const PlayState& state, QSizeF size);

/// "94 of 144"
QString stores_so_far(const Runner& runner, Tick tick);
/// Of a runner in a race: "first, in 144 ticks".
QString race_verdict(const PlayState& state, int runner);

} // namespace lw
