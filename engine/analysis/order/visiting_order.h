#pragma once

#include "engine/analysis/playback/trace.h"

#include <map>

namespace lw {

/// Which stores, and which two dimensions of which grid.
struct OrderQuery {
    GridId grid;
    /// If it is absent, the stage that stores the grid most often.
    StageId stage;
    /// The grid is one that the stage reads, and a store visits the first point that it reads there. That shows the
    /// order of a reduction, whose stores may all go to one point.
    bool follows_reads = false;
    int across = 0;
    int down = 1;
    /// The coordinate of other dimensions. One that is not here has that of the first visit.
    std::map<int, int32_t> slices;
};

/// The order in which one stage goes through a plane of a grid. Columns and rows count from 0.
struct VisitingOrder {
    struct Box {
        int32_t column = 0;
        int32_t row = 0;
        int32_t columns = 1;
        int32_t rows = 1;

        auto operator<=>(const Box&) const = default;
        /// The least box that holds both.
        Box with(const Box& other) const;
    };

    struct Point {
        /// Of its first visit, or -1 if it has none. It counts from 0 the ticks in which the stage stores, in all
        /// planes, so the lanes of a vector share one, as do threads that run side by side.
        int32_t ordinal = -1;
        Tick tick = 0;
        /// An index into `paths`, or -1.
        int32_t path = -1;
        /// Guarded turns are no visits. A reduction's turns are visits, but no repeats.
        int32_t visits = 0;
        int32_t repeats = 0;
        /// Guarded only if it has no visit.
        Trace::Tail tail = Trace::Tail::None;
    };

    /// One store, of a point or of a vector.
    struct Visit {
        Box box;
        int32_t ordinal = 0;
        /// Of its first lane in the plane.
        EventId event;
    };

    /// What one thread visits, in its order.
    struct Path {
        /// An index into `Trace::threads`.
        int32_t thread = 0;
        Trace::Thread who;
        std::vector<Visit> visits;
    };

    /// What the turns of one loop round the stores cover. Equal boxes stand once.
    struct Level {
        PlaceId loop;
        std::vector<Box> boxes;
    };

    GridId grid;
    StageId stage;
    /// A dimension that the grid lacks has no name and an extent of 1.
    Trace::Dimension across;
    Trace::Dimension down;
    /// Of the other dimensions, such as `c = 0`. Empty if there are none.
    std::string slice;
    std::map<int, int32_t> slices;
    /// Row by row.
    std::vector<Point> points;
    /// All ordinals are less than this.
    int32_t ordinals = 0;
    /// In the order of their first visits.
    std::vector<Path> paths;
    /// The stores of several lanes, guarded lanes included. Equal boxes stand once.
    std::vector<Box> vectors;
    /// Outermost first.
    std::vector<Level> levels;

    const Point& at(int32_t column, int32_t row) const { return points[size_t(row) * across.extent + column]; }
    /// The level that people would call the tiles: the innermost whose turns cover patches, or else pieces of a row or
    /// column. Null if the loops only go through whole rows or columns.
    const Level* tiles() const;
};

/// The cost follows the number of events in the trace.
VisitingOrder visiting_order(const Trace& trace, const OrderQuery& query);

/// The first grid of a Func. Absent if it is inlined or never runs.
GridId grid_of_func(const Trace& trace, FuncId func);

} // namespace lw
