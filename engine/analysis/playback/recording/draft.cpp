#include "engine/analysis/playback/recording/draft.h"

#include "engine/analysis/figures.h"
#include "engine/base/cancel.h"
#include "engine/lower/lower.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace lw::tracing {
namespace {

std::string name_of_input_dimension(size_t dimension) {
    constexpr std::string_view letters = "xycn";
    return dimension < letters.size() ? std::string(1, letters[dimension]) : fmt::format("d{}", dimension);
}

/// The Funcs that are written out in `func`, directly or through others. Those that stand for inputs are left out.
std::vector<std::string> inlined_in(const Pipeline& pipeline, const Lowered& lowered, const std::set<FuncId>& stored,
                                    FuncId func) {
    std::set<FuncId> found;
    for (std::vector<FuncId> pending{func}; !pending.empty();) {
        const std::vector<FuncId> producers = producers_of(pipeline, pending.back());
        pending.pop_back();
        std::ranges::copy_if(producers, std::back_inserter(pending),
                             [&](FuncId each) { return !stored.contains(each) && found.insert(each).second; });
    }
    std::vector<std::string> names;
    for (const FuncId each : lowered.order) {
        if (found.contains(each) && !pipeline.funcs[each].input) {
            names.push_back(pipeline.funcs[each].name);
        }
    }
    return names;
}

/// A dimension without an extent holds nothing yet. One that outgrows 32 bits is past every limit anyway.
void include_coordinate(Trace::Dimension& dimension, int32_t coordinate) {
    const int64_t min = dimension.extent == 0 ? coordinate : std::min(dimension.min, coordinate);
    const int64_t end = dimension.extent == 0 ? min : int64_t{dimension.min} + dimension.extent;
    dimension.min = static_cast<int32_t>(min);
    dimension.extent = static_cast<int32_t>(std::min<int64_t>(std::max(end, coordinate + int64_t{1}) - min, INT32_MAX));
}

} // namespace

Draft::Draft(const Pipeline& pipeline, const Lowered& lowered)
    : pipeline_(pipeline), first_grids_(pipeline.funcs.size()) {
    const Ir& ir = *pipeline.ir;
    for (BufferId id{0}; id.index < ir.buffers.size(); id.index++) {
        if (ir.buffers[id].kind == BufferKind::Input || ir.buffers[id].kind == BufferKind::Constant) {
            add_grid(id, {}, ir.buffers[id].name);
        }
    }
    std::multimap<FuncId, const Place*> storages;
    std::set<FuncId> stored;
    for (const Place& place : lowered.tree) {
        if (place.kind == PlaceKind::Storage) {
            storages.emplace(place.func, &place);
            stored.insert(place.func);
        }
    }
    for (const FuncId func : lowered.order) {
        const auto [first, end] = storages.equal_range(func);
        if (first == end) {
            continue;
        }
        first_grids_[func.index] = {static_cast<int32_t>(trace.grids.size())};
        const std::string& name = pipeline.funcs[func].name;
        const std::vector<BufferId>& buffers = first->second->buffers;
        for (int element = 0; element < std::ssize(buffers); element++) {
            add_grid(buffers[element], func, buffers.size() == 1 ? name : fmt::format("{}.{}", name, element));
            trace.grids.back().inlined = inlined_in(pipeline, lowered, stored, func);
            for (auto storage = first; storage != end; ++storage) {
                grids_[storage->second->buffers[element]] = grid_of(func, element);
            }
        }
    }
    is_touched_.resize(trace.grids.size());
}

void Draft::add_grid(BufferId buffer, FuncId func, std::string name) {
    const Ir& ir = *pipeline_.ir;
    const BufferInfo& info = ir.buffers[buffer];
    grids_[buffer] = {static_cast<int32_t>(trace.grids.size())};
    Trace::Grid& grid = trace.grids.emplace_back(Trace::Grid{std::move(name), buffer, info.kind, func, info.type});
    grid.dimensions.resize(func ? pipeline_.funcs[func].args.size() : info.dimensions.size());
    for (size_t d = 0; d < grid.dimensions.size(); d++) {
        grid.dimensions[d].name = func ? ir[pipeline_.funcs[func].args[d]].name : name_of_input_dimension(d);
    }
}

GridId Draft::grid_of(BufferId buffer) const {
    const auto found = grids_.find(buffer);
    return found != grids_.end() ? found->second : GridId();
}

PointIndex Draft::add_point(GridId grid, std::span<const int32_t> point) {
    const auto index = static_cast<PointIndex>(points_.size());
    points_.push_back(grid.index);
    points_.insert(points_.end(), point.begin(), point.end());
    grow_grid(grid, point);
    return index;
}

bool Draft::are_same_point(CellId a, CellId b) const {
    return grid_at(a) == grid_at(b) && std::ranges::equal(coordinates_at(a), coordinates_at(b));
}

void Draft::grow_grid(GridId grid, std::span<const int32_t> point) {
    is_touched_[grid.index] = true;
    for (size_t d = 0; d < point.size(); d++) {
        include_coordinate(trace.grids[grid.index].dimensions[d], point[d]);
    }
}

std::span<const int32_t> Draft::coordinates_at(CellId point) const {
    return std::span(points_).subspan(point.index + 1, trace[grid_at(point)].dimensions.size());
}

Trace Draft::finish(const TraceLimits& limits, const std::stop_token& stop) && {
    number_cells(limits);
    for (const auto step :
         {&Draft::find_producers, &Draft::find_regions, &Draft::fill_given, &Draft::name_cells,
          &Draft::drop_repeated_reads, &Draft::count_pure_repeats, &Draft::close_times, &Draft::drop_untouched_grids}) {
        throw_if_stopped(stop);
        (this->*step)();
    }
    return std::move(trace);
}

void Draft::number_cells(const TraceLimits& limits) {
    for (size_t index = 0; index < trace.grids.size(); index++) {
        Trace::Grid& grid = trace.grids[index];
        int64_t count = is_touched_[index] ? 1 : 0;
        for (const Trace::Dimension& dimension : grid.dimensions) {
            count = std::min(count * dimension.extent, limits.cells + 1);
        }
        if (trace.cell_count + count > limits.cells) {
            throw TraceTooLarge(fmt::format("spreads '{}' and the rest over more than {} points", grid.name,
                                            amount_text(static_cast<double>(limits.cells))));
        }
        grid.first = {trace.cell_count};
        grid.cell_count = static_cast<int32_t>(count);
        trace.cell_count += grid.cell_count;
    }
}

void Draft::find_producers() {
    const size_t count = trace.grids.size();
    std::vector<bool> reads(count * count);
    for (EventId id{0}; id.index < std::ssize(trace.events); id.index++) {
        const size_t row = grid_at(trace[id].cell).index * count;
        for (const Trace::Read& read : trace.reads_of(id)) {
            if (read.cell) {
                reads[row + grid_at(read.cell).index] = true;
            }
        }
    }
    for (size_t consumer = 0; consumer < count; consumer++) {
        for (size_t producer = 0; producer < count; producer++) {
            if (producer != consumer && reads[consumer * count + producer]) {
                trace.grids[consumer].producers.push_back({static_cast<int32_t>(producer)});
            }
        }
    }
}

/// A room whose shape says nothing of its points is for those that were stored in it. None reaches beyond its grid.
void Draft::find_regions() {
    for (Trace::Room& room : trace.rooms) {
        const std::vector<Trace::Dimension>& whole = trace[room.grid].dimensions;
        room.region.resize(whole.size());
        for (size_t d = 0; d < whole.size(); d++) {
            const Trace::Dimension& own = room.region[d];
            const int32_t min = std::max(own.min, whole[d].min);
            const int64_t end = std::min(int64_t{own.min} + own.extent, int64_t{whole[d].min} + whole[d].extent);
            room.region[d] = {whole[d].name, min, static_cast<int32_t>(std::max<int64_t>(end - min, 0))};
        }
    }
    for (const Trace::Event& event : trace.events) {
        const std::span<const int32_t> point = coordinates_at(event.cell);
        for (size_t d = 0; event.room && d < point.size(); d++) {
            include_coordinate(trace.rooms[event.room.index].region[d], point[d]);
        }
    }
}

void Draft::fill_given() {
    for (const auto& [id, buffer] : given_) {
        Trace::Grid& grid = trace.grids[id.index];
        grid.given.reserve(grid.cell_count);
        for (int32_t cell = 0; cell < grid.cell_count; cell++) {
            const std::vector<int32_t> point = grid.point_of({grid.first.index + cell});
            const std::vector<int64_t> wide(point.begin(), point.end());
            grid.given.push_back(read_element(grid.type, buffer.address(wide)).payload);
        }
    }
}

void Draft::name_cells() {
    // Each point's first entry gives way to its cell.
    for (CellId point{0}; point.index < std::ssize(points_);) {
        const std::span<const int32_t> coordinates = coordinates_at(point);
        points_[point.index] = trace[grid_at(point)].cell_at(coordinates).index;
        point.index += static_cast<int32_t>(coordinates.size()) + 1;
    }
    for (Trace::Event& event : trace.events) {
        event.cell = {points_[event.cell.index]};
    }
    for (Trace::Read& read : trace.reads) {
        read.cell = read.cell ? CellId{points_[read.cell.index]} : CellId();
    }
    points_ = std::vector<int32_t>();
}

void Draft::drop_repeated_reads() {
    // The first entry is for reads that have no cell.
    std::vector<EventId> last_readers(trace.cell_count + 1);
    int32_t kept = 0;
    for (EventId id{0}; id.index < std::ssize(trace.events); id.index++) {
        const std::span<const Trace::Read> reads = trace.reads_of(id);
        trace.events[id.index].first_read = kept;
        for (const Trace::Read read : reads) {
            if (std::exchange(last_readers[read.cell.index + 1], id) != id) {
                trace.reads[kept++] = read;
            }
        }
    }
    trace.reads.resize(kept);
    trace.reads.shrink_to_fit();
}

/// Those of updates were counted during the run, which knew the turns of their reductions.
void Draft::count_pure_repeats() {
    std::vector<uint16_t> counts(trace.cell_count);
    for (Trace::Event& event : trace.events) {
        if (event.tail != Trace::Tail::Guarded && pipeline_.stages[event.stage].number == 0) {
            uint16_t& count = counts[event.cell.index];
            event.repeats = count;
            count += count < UINT16_MAX ? 1 : 0;
        }
    }
}

void Draft::close_times() {
    const Tick never = trace.ticks + 1;
    for (const EventId id : cached) {
        trace.events[id.index].lost = never;
    }
    for (Trace::Event& event : trace.events) {
        event.lost = std::min(event.lost, never);
        if (event.turn) {
            trace.turns[event.turn.index].last = event.tick;
        }
    }
    for (const Trace::Turn& turn : std::views::reverse(trace.turns)) {
        if (turn.parent) {
            trace.turns[turn.parent.index].last = std::max(trace[turn.parent].last, turn.last);
        }
    }
    for (Trace::Room& room : trace.rooms) {
        room.until = std::min(room.until, never);
    }
}

void Draft::drop_untouched_grids() {
    std::vector<GridId> new_grids(trace.grids.size());
    for (int32_t kept = 0, index = 0; index < std::ssize(new_grids); index++) {
        new_grids[index] = is_touched_[index] ? GridId{kept++} : GridId();
    }
    std::vector<RoomId> new_rooms(trace.rooms.size());
    for (int32_t kept = 0, index = 0; index < std::ssize(new_rooms); index++) {
        GridId& grid = trace.rooms[index].grid;
        grid = new_grids[grid.index];
        new_rooms[index] = grid ? RoomId{kept++} : RoomId();
    }
    std::erase_if(trace.grids, [](const Trace::Grid& grid) { return grid.cell_count == 0; });
    std::erase_if(trace.rooms, [](const Trace::Room& room) { return !room.grid; });
    std::erase_if(trace.moments, [&](const Trace::Moment& each) { return each.grid && !new_grids[each.grid.index]; });
    for (Trace::Grid& grid : trace.grids) {
        for (GridId& producer : grid.producers) {
            producer = new_grids[producer.index];
        }
    }
    for (Trace::Event& event : trace.events) {
        event.room = event.room ? new_rooms[event.room.index] : RoomId();
    }
    for (Trace::Moment& moment : trace.moments) {
        moment.grid = moment.grid ? new_grids[moment.grid.index] : GridId();
    }
}

} // namespace lw::tracing
