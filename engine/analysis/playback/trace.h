#pragma once

#include "engine/ir/ir.h"

#include <optional>
#include <span>

namespace lw {

using GridId = Id<struct GridTag>;
/// One point of one grid. Those of a grid are consecutive, with dimension 0 innermost.
using CellId = Id<struct CellTag>;
using EventId = Id<struct EventTag>;
using TurnId = Id<struct TurnTag>;
using RoomId = Id<struct RoomTag>;

/// Time in a trace, from 0. In one tick each running thread makes one store, of a point or of a vector, or all those of
/// one atomic step, or meets one guard that fails.
using Tick = int32_t;

/// All that one run of a lowered program did, as plain data. Each list is in the order of time, and is indexed by its
/// ids. The other ids are those of the program that ran.
struct Trace {
    struct Dimension {
        /// The Func's Var, or `x`, `y`, `c` and so on for an input.
        std::string name;
        int32_t min = 0;
        int32_t extent = 0;
    };

    /// Every point of a buffer that the run touches, or that a guard skips, in the algorithm's own coordinates.
    /// A Tuple has one for each value, and an inlined Func has none.
    struct Grid {
        std::string name;
        BufferId buffer;
        BufferKind kind = BufferKind::Internal;
        /// Absent for an input.
        FuncId func;
        Type type;
        std::vector<Dimension> dimensions;
        CellId first;
        int32_t cell_count = 0;
        /// The other grids that its stores read.
        std::vector<GridId> producers;
        /// The Funcs that are inlined in it.
        std::vector<std::string> inlined;
        /// Of an input or a constant: the payload of each cell's Scalar.
        std::vector<int64_t> given;

        /// Absent if the point lies outside.
        CellId cell_at(std::span<const int32_t> point) const;
        std::vector<int32_t> point_of(CellId cell) const;
    };

    /// What the tail of a split did to a point.
    enum class Tail : uint8_t {
        None,
        /// Its turn or lane came, and a guard or mask left it out. It has no value, room or reads.
        Guarded,
        /// It is in a last tile that was moved back to fit.
        Shifted,
        /// It lies outside what was asked for.
        RoundedUp,
    };

    /// One point is stored. The lanes of a vector are consecutive events.
    struct Event {
        /// The payload of the Scalar.
        int64_t value = 0;
        CellId cell;
        Tick tick = 0;
        /// The first tick in which the value is no longer in memory, since its element was written again or freed.
        /// Past `ticks` if that never comes.
        Tick lost = 0;
        /// The innermost that it is in. Absent outside all loops.
        TurnId turn;
        StmtId stmt;
        /// Never a specialization.
        StageId stage;
        RoomId room;
        /// Which element of the room.
        int32_t offset = 0;
        /// Its reads run from here to the next event's first. Each cell stands once, in the order of the expression.
        int32_t first_read = 0;
        /// An index into `threads`.
        int32_t thread = 0;
        int16_t lane = 0;
        int16_t lanes = 1;
        /// How often this stage had stored this point before, in the same turn of its reduction.
        uint16_t repeats = 0;
        Tail tail = Tail::None;
    };

    struct Read {
        /// Absent if it is memory that nothing has written and whose point cannot be told.
        CellId cell;
        /// The store whose value it got. Absent for an input, and for memory that nothing has written.
        EventId from;
    };

    /// One turn of a loop of the loop tree, also of one that was unrolled or has a single turn. A vector loop has one
    /// for all its lanes, with the first lane's value, unless it runs lane by lane. Only turns in which there is an
    /// event are kept.
    struct Turn {
        TurnId parent;
        PlaceId loop;
        /// Of the loop's variable.
        int32_t value = 0;
        /// It is turn `number`, from 0, of `trips`.
        int32_t number = 0;
        int32_t trips = 0;
        /// The ticks of its first and last events.
        Tick first = 0;
        Tick last = 0;
    };

    /// One allocation, or the memory of an input or output.
    struct Room {
        enum class Home : uint8_t { Callers, Host, Device, Shared, Registers };

        /// A point lies in the slot that is its coordinate modulo `slot_count`.
        struct Fold {
            int dimension = 0;
            int32_t slot_count = 0;
        };

        GridId grid;
        Home home = Home::Host;
        int64_t bytes = 0;
        /// It exists in the ticks [from, until). The caller's lasts past `ticks`.
        Tick from = 0;
        Tick until = 0;
        /// The one that allocated it.
        int32_t thread = 0;
        /// The points that it is for, before folding, as far as they lie in its grid. An extent may be zero.
        std::vector<Dimension> region;
        std::vector<Fold> folds;
        /// Of the caller's: how many elements apart neighbours lie in each dimension.
        std::vector<int64_t> strides;
    };

    /// Thread 0 is the caller's, which also takes its share of a parallel loop.
    struct Thread {
        enum class Kind : uint8_t { Cpu, Async, Gpu };

        Kind kind = Kind::Cpu;
        /// From 0 among the CPU's, async ones too. On a GPU, its number in its block, with x innermost.
        int32_t number = 0;
        /// On a GPU: its block's number in its launch, which is counted from 0 too.
        int32_t block = 0;
        int32_t launch = 0;
    };

    /// Something that is not a store. A barrier, a copy and a launch each take a tick, and a production begins in the
    /// tick of its first event.
    struct Moment {
        enum class Kind : uint8_t { Production, Launch, Barrier, CopyToDevice, CopyToHost };

        Kind kind = Kind::Production;
        Tick tick = 0;
        StmtId stmt;
        /// Of a barrier, the first of the block's threads.
        int32_t thread = 0;
        /// What is produced or copied.
        GridId grid;
    };

    /// Producers first.
    std::vector<Grid> grids;
    std::vector<Event> events;
    std::vector<Read> reads;
    std::vector<Turn> turns;
    std::vector<Room> rooms;
    std::vector<Thread> threads;
    std::vector<Moment> moments;
    int32_t cell_count = 0;
    /// How many there are. As a position, it stands for the end of the run.
    Tick ticks = 0;

    const Grid& operator[](GridId id) const { return grids[id.index]; }
    const Event& operator[](EventId id) const { return events[id.index]; }
    const Turn& operator[](TurnId id) const { return turns[id.index]; }
    const Room& operator[](RoomId id) const { return rooms[id.index]; }

    GridId grid_of(CellId cell) const;
    std::span<const Read> reads_of(EventId event) const;
    /// `blur_x(5, 4)`.
    std::string name_of(CellId cell) const;
};

} // namespace lw
