#pragma once

#include "views/playback/picture/marks/draw_list.h"
#include "views/playback/picture/marks/sight.h"

namespace lw::board {

/// The picture of a grid whose cells are small, with at most one sample to a pixel. Each sample knows for which ticks
/// it holds, so a frame works out only those that have changed, whichever way the playhead went.
class GridRaster {
public:
    /// It has no texture if nothing of the grid is in sight.
    Raster update(const Sight& sight, GridId grid);
    /// How many samples the last update worked out.
    int64_t samples_made() const { return samples_made_; }

private:
    /// All that a sample depends on, but for the tick.
    struct Conditions {
        QRect spots;
        int step = 0;
        CellId slice;
        Overlay overlay = Overlay::State;
        SmallCache cache;
        bool has_reuse = false;
        QColor hue;
        /// Samples that are no whole number of pixels would show as bands.
        bool is_smooth = false;

        bool operator==(const Conditions&) const = default;
    };

    /// The ticks [from, until).
    struct Ticks {
        Tick from = 0;
        Tick until = 0;
    };

    static Ticks unchanged_ticks(const Sight& sight, GridId grid, CellId cell);

    Conditions conditions_;
    std::vector<Ticks> holds_;
    std::shared_ptr<Texture> texture_;
    int64_t samples_made_ = 0;
};

} // namespace lw::board
