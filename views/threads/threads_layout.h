#pragma once

#include "engine/analysis/pictures/timeline.h"

#include <QRectF>
#include <QString>

#include <optional>

namespace lw {

/// The part of a run that is in sight, as shares of it, so that it suits the next recording too.
struct TimeWindow {
    double begin = 0;
    double end = 1;

    double length() const { return end - begin; }
    /// `about` is the place that stays, from 0 at the left to 1 at the right. It never leaves the run.
    TimeWindow zoomed(double factor, double about) const;
    /// By a share of its own length.
    TimeWindow moved(double by) const;

    bool operator==(const TimeWindow&) const = default;
};

struct ThreadsLayout {
    /// One bar, or several that are each too narrow to see.
    struct Block {
        QRectF box;
        int lane = 0;
        int first_bar = 0;
        int bars = 1;
        /// Both as in FoldedBars.
        int work = 0;
        double busy = 1;

        bool operator==(const Block&) const = default;
    };

    struct Mark {
        double x = 0;
        QString text;
    };

    /// Holds the lanes. The summary is above it, names are to its left, and the axis and the legend below.
    QRectF plot;
    std::vector<QRectF> lanes;
    std::vector<Block> blocks;
    std::vector<Mark> marks;
    double begin_ms = 0;
    double end_ms = 1;

    double x_of(double ms) const { return plot.left() + plot.width() * (ms - begin_ms) / (end_ms - begin_ms); }
    std::optional<Block> block_at(QPointF point) const;
    std::optional<Block> block_with(int lane, int bar) const;
};

/// The number of blocks follows the width, however many bars there are.
ThreadsLayout lay_out_threads(const Timeline& timeline, TimeWindow window, QSizeF size);

} // namespace lw
