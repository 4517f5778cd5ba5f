#pragma once

#include "views/playback/picture/marks/grid_raster.h"

namespace lw::board {

/// Turns a PlayState, a size and a camera into a draw list. What it remembers only saves time.
class Board {
public:
    /// The state must have runners, here and below.
    const BoardLayout& lay_out(const PlayState& state, QSize size, Camera camera = {});
    /// `selected` has the names of the Funcs whose headings are marked.
    DrawList draw_list(const PlayState& state, QSize size, Camera camera = {},
                       std::span<const std::string> selected = {});
    QSize natural_size(const PlayState& state);

    /// Of the state that it was last given.
    const RunFacts& facts(int runner) const { return runs_[runner]; }
    /// How many samples of its rasters the last draw list worked out.
    int64_t samples_made() const { return samples_made_; }

private:
    /// What is kept for one runner beside its facts.
    struct Memory {
        std::optional<ReuseFacts> reuse;
        std::map<GridId, GridRaster> rasters;
    };

    void learn(const PlayState& state);
    const ReuseFacts* reuse_of(const PlayState& state, int runner);
    void add_grid(const Sight& sight, GridId grid, Layer& layer);

    std::vector<RunFacts> runs_;
    std::vector<Memory> memories_;
    /// What `layout_` was made for. The size is invalid if there is none.
    QSize size_;
    Camera camera_;
    BoardLayout layout_;
    int64_t samples_made_ = 0;
};

} // namespace lw::board
