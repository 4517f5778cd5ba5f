#include "views/playback/picture/layout/run_facts.h"

#include "engine/analysis/figures.h"
#include "engine/live/playback/playback.h"
#include "engine/lower/lower.h"

#include <QStringList>

#include <algorithm>
#include <cmath>

namespace lw::board {
namespace {

void note_value(GridFacts& facts, Scalar scalar) {
    const double value = scalar.to_double();
    if (std::isfinite(value)) {
        facts.lowest = std::min(facts.lowest, value);
        facts.highest = std::max(facts.highest, value);
    }
    facts.has_fractions = facts.has_fractions || !std::isfinite(value) || value != std::floor(value);
}

void find_blocks(const Trace& trace, RunFacts& run) {
    std::map<std::pair<int32_t, int32_t>, int32_t> known;
    run.block_of.assign(trace.threads.size(), -1);
    for (size_t i = 0; i < trace.threads.size(); ++i) {
        const Trace::Thread& thread = trace.threads[i];
        if (thread.kind != Trace::Thread::Kind::Gpu) {
            continue;
        }
        const auto [entry, is_new] = known.try_emplace({thread.launch, thread.block}, int32_t(run.blocks.size()));
        if (is_new) {
            run.blocks.push_back({.number = thread.block});
        }
        run.block_of[i] = entry->second;
    }
}

void note_thread(const Trace& trace, const Trace::Event& event, GridId grid, RunFacts& run) {
    if (const int32_t block = run.block_of[event.thread]; block >= 0) {
        run.blocks[block].spots[grid] |= QRect(run[grid].plane.spot_of(event.cell), QSize(1, 1));
    } else {
        run.cpu_threads.try_emplace(trace.threads[event.thread].number, trace.threads[event.thread].kind);
    }
}

void note_store(const Trace& trace, EventId id, GridId grid, RunFacts& run) {
    const Trace::Event& event = trace[id];
    GridFacts& facts = run.grids[grid.index];
    note_value(facts, {trace[grid].type, event.value});
    if (facts.ticks.empty() || facts.ticks.back() != event.tick) {
        facts.ticks.push_back(event.tick);
        if (!facts.plane.sliced().empty()) {
            facts.slices.push_back(facts.plane.slice_of(event.cell));
        }
    }
    run.most_reads = std::max(run.most_reads, int(trace.reads_of(id).size()));
    run.uses.repeats = run.uses.repeats || event.repeats > 0;
}

/// Whether it updates its cell from a value older than the one that `before` stored.
bool overwrites_unread(const Trace& trace, EventId id, EventId before) {
    const Trace::Event& event = trace[id];
    if (!before || trace[before].thread == event.thread || trace[before].room != event.room ||
        trace[before].offset != event.offset) {
        return false;
    }
    return std::ranges::any_of(trace.reads_of(id),
                               [&](const Trace::Read& read) { return read.cell == event.cell && read.from < before; });
}

void go_through_events(const Trace& trace, RunFacts& run) {
    std::vector<EventId> latest(trace.threads.size() > 1 ? trace.cell_count : 0);
    std::vector<bool> reaches_beyond(trace.grids.size());
    GridId grid{0};
    for (EventId id{0}; id.index < std::ssize(trace.events); ++id.index) {
        const Trace::Event& event = trace[id];
        grid = run[grid].plane.holds(event.cell) ? grid : trace.grid_of(event.cell);
        note_thread(trace, event, grid, run);
        run.uses.guards = run.uses.guards || event.tail == Trace::Tail::Guarded;
        run.uses.shifts = run.uses.shifts || event.tail == Trace::Tail::Shifted;
        run.uses.rounding = run.uses.rounding || event.tail == Trace::Tail::RoundedUp;
        if (event.tail == Trace::Tail::Guarded || event.tail == Trace::Tail::RoundedUp) {
            reaches_beyond[grid.index] = true;
        } else {
            run.grids[grid.index].asked |= QRect(run[grid].plane.spot_of(event.cell), QSize(1, 1));
        }
        if (event.tail == Trace::Tail::Guarded) {
            continue;
        }
        note_store(trace, id, grid, run);
        if (!latest.empty() && overwrites_unread(trace, id, std::exchange(latest[event.cell.index], id))) {
            run.lost_updates[event.cell].push_back(id);
        }
    }
    for (size_t i = 0; i < run.grids.size(); ++i) {
        GridFacts& facts = run.grids[i];
        if (!reaches_beyond[i] || facts.asked.size() == QSize(facts.plane.columns(), facts.plane.rows())) {
            facts.asked = {};
        }
    }
}

/// The dimension of its outermost slide, or -1.
int slide_of(const LoopTree& tree, FuncId func) {
    int dimension = -1;
    for (const Place& place : tree) {
        if (func && place.func == func) {
            for (const Slide& slide : place.slides) {
                dimension = std::max(dimension, slide.dimension);
            }
        }
    }
    return dimension;
}

/// What all rooms of one grid have to say.
struct RoomsSummary {
    int64_t count = 0;
    std::optional<Trace::Room::Home> home;
    Trace::Room::Fold fold;
};

std::vector<RoomsSummary> summarise_rooms(const Trace& trace) {
    std::vector<RoomsSummary> summaries(trace.grids.size());
    for (const Trace::Room& room : trace.rooms) {
        RoomsSummary& summary = summaries[room.grid.index];
        if (room.home != Trace::Room::Home::Callers) {
            summary.count++;
            summary.home = room.home;
        }
        for (const Trace::Room::Fold& fold : room.folds) {
            if (std::pair(fold.dimension, fold.slot_count) >
                std::pair(summary.fold.dimension, summary.fold.slot_count)) {
                summary.fold = fold;
            }
        }
    }
    return summaries;
}

QString remark_of(const Trace::Grid& grid, const RoomsSummary& rooms, int slide) {
    QStringList clauses;
    if (grid.kind != BufferKind::Internal) {
        clauses << (grid.kind == BufferKind::Output  ? "the output"
                    : grid.kind == BufferKind::Input ? "given"
                                                     : "constant");
    }
    if (rooms.home == Trace::Room::Home::Shared) {
        clauses << "in shared memory";
    } else if (rooms.home == Trace::Room::Home::Registers) {
        clauses << "in registers";
    } else if (rooms.home == Trace::Room::Home::Device && grid.kind == BufferKind::Internal) {
        clauses << "on the device";
    }
    if (slide >= 0) {
        clauses << "slides along " + QString::fromStdString(grid.dimensions[slide].name);
    }
    if (rooms.fold.slot_count > 0) {
        const std::string_view noun = slice_noun(rooms.fold.dimension, grid.dimensions.size());
        clauses << "folded to " + QString::fromStdString(count_text(rooms.fold.slot_count, noun));
    }
    if (grid.kind == BufferKind::Internal && rooms.count > 0 && clauses.size() < 2) {
        clauses << (rooms.count == 1 ? QString("allocated once") : QString("allocated %1 times").arg(rooms.count));
    }
    for (const std::string& name : grid.inlined) {
        clauses << (&name == grid.inlined.data() ? "inlines " : "") + QString::fromStdString(name);
    }
    return clauses.join(", ");
}

/// The points beyond what was asked for do not count.
QString shape_of(const Trace::Grid& grid, const GridFacts& facts) {
    QStringList extents;
    for (int i = 0; i < std::ssize(grid.dimensions); ++i) {
        const bool is_cut = facts.asked.isValid() && !facts.plane.wraps();
        extents << QString::number(is_cut && i == facts.plane.across() ? facts.asked.width()
                                   : is_cut && i == facts.plane.down() ? facts.asked.height()
                                                                       : grid.dimensions[i].extent);
    }
    return (QString::fromStdString(short_name(grid.type)) + " " + extents.join("×")).trimmed();
}

void describe_grids(const Trace& trace, RunFacts& run) {
    const std::vector<RoomsSummary> summaries = summarise_rooms(trace);
    for (size_t i = 0; i < trace.grids.size(); ++i) {
        const Trace::Grid& grid = trace.grids[i];
        const RoomsSummary& rooms = summaries[i];
        GridFacts& facts = run.grids[i];
        const int slide = slide_of(run.playback->lowered->lowered->tree, grid.func);
        facts.name = QString::fromStdString(grid.name);
        facts.shape = shape_of(grid, facts);
        facts.remark = remark_of(grid, rooms, slide);
        facts.slot_count = rooms.fold.slot_count;
        facts.window = facts.slot_count > 0 ? rooms.fold.dimension : slide;
        for (const int64_t payload : grid.given) {
            note_value(facts, {grid.type, payload});
        }
        if (grid.kind == BufferKind::Internal) {
            run.uses.spent = run.uses.freed = true;
            run.uses.allocations = run.uses.allocations || facts.slot_count == 0;
            run.uses.rooms = run.uses.rooms || (facts.slot_count == 0 && rooms.home == Trace::Room::Home::Host);
            run.uses.earlier = run.uses.earlier || !grid.producers.empty();
        }
    }
}

bool updates_from_reads(const Trace& trace) {
    // An update that reads its own value is soon met, if it is worth a line in the legend.
    const size_t step = std::max<size_t>(1, trace.events.size() / 4096);
    for (size_t i = 0; i < trace.events.size(); i += step) {
        for (const Trace::Read& read : trace.reads_of({int32_t(i)})) {
            if (read.from && !trace.reads_of(read.from).empty()) {
                return true;
            }
        }
    }
    return false;
}

QString scaling_of(const Playback& playback) {
    QStringList factors;
    for (const Playback::ScaledFactor& factor : playback.scaled) {
        factors << QString("%1 %2 → %3").arg(QString::fromStdString(factor.var)).arg(factor.written).arg(factor.played);
    }
    factors.removeDuplicates();
    return factors.join(", ");
}

} // namespace

RunFacts facts_of(std::shared_ptr<const Playback> playback) {
    RunFacts run{.playback = std::move(playback)};
    const Trace& trace = run.playback->replay->trace();
    run.grids.reserve(trace.grids.size());
    for (const Trace::Grid& grid : trace.grids) {
        run.grids.push_back({Plane(grid)});
    }
    find_blocks(trace, run);
    go_through_events(trace, run);
    describe_grids(trace, run);
    run.uses.reads = !trace.reads.empty();
    run.uses.earlier = run.uses.earlier || updates_from_reads(trace);
    run.scaling = scaling_of(*run.playback);
    return run;
}

} // namespace lw::board
