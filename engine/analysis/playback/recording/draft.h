#pragma once

#include "engine/analysis/playback/recording/record_trace.h"
#include "engine/pipeline/pipeline.h"

#include <map>

namespace lw::tracing {

/// A grid and the coordinates of a point in it, as a place in `Draft::points`.
using PointIndex = int32_t;

/// A trace while it is recorded. No cell can be numbered before the run has shown how large each grid is, so until
/// then each CellId holds a PointIndex, and the grids are all that the pipeline could have.
class Draft {
public:
    Draft(const Pipeline& pipeline, const Lowered& lowered);

    Trace trace;
    /// The events whose values a memoized Func's cache keeps.
    std::vector<EventId> cached;

    /// Absent for a buffer that is no Func's own and none of the caller's.
    GridId grid_of(BufferId buffer) const;
    GridId grid_of(FuncId func, int element) const { return {first_grids_[func.index].index + element}; }

    PointIndex add_point(GridId grid, std::span<const int32_t> point);
    bool are_same_point(CellId a, CellId b) const;
    /// Of an input or a constant. It must last until `finish`.
    void give(GridId grid, const Buffer& buffer) { given_[grid] = buffer; }

    /// Throws TraceTooLarge and Cancelled.
    Trace finish(const TraceLimits& limits, const std::stop_token& stop) &&;

private:
    void add_grid(BufferId buffer, FuncId func, std::string name);
    void grow_grid(GridId grid, std::span<const int32_t> point);
    GridId grid_at(CellId point) const { return {points_[point.index]}; }
    std::span<const int32_t> coordinates_at(CellId point) const;

    void find_producers();
    void find_regions();
    void number_cells(const TraceLimits& limits);
    void fill_given();
    void name_cells();
    void drop_repeated_reads();
    void count_pure_repeats();
    void close_times();
    void drop_untouched_grids();

    const Pipeline& pipeline_;
    std::map<BufferId, GridId> grids_;
    /// By FuncId.
    std::vector<GridId> first_grids_;
    std::map<GridId, Buffer> given_;
    std::vector<int32_t> points_;
    std::vector<bool> is_touched_;
};

} // namespace lw::tracing
