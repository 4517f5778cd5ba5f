#include "engine/analysis/order/visiting_order.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <unordered_map>

namespace lw {
namespace {

using OrderBox = VisitingOrder::Box;

bool holds_cell(const Trace::Grid& grid, CellId cell) {
    return cell >= grid.first && cell.index < grid.first.index + grid.cell_count;
}

StageId busiest_stage(const Trace& trace, const Trace::Grid& grid) {
    std::map<StageId, int64_t> stores;
    for (const Trace::Event& event : trace.events) {
        if (holds_cell(grid, event.cell)) {
            stores[event.stage]++;
        }
    }
    const auto most = std::ranges::max_element(stores, {}, [](const auto& entry) { return entry.second; });
    return most == stores.end() ? StageId() : most->first;
}

class OrderReader {
public:
    OrderReader(const Trace& trace, const OrderQuery& query)
        : trace_(trace), grid_(trace[query.grid]), query_(query), slices_(query.slices) {
        order_.grid = query.grid;
        order_.stage = query.stage ? query.stage : busiest_stage(trace, grid_);
        order_.across = dimension(query.across);
        order_.down = dimension(query.down);
        order_.points.resize(size_t(order_.across.extent) * order_.down.extent);
    }

    VisitingOrder read() && {
        Tick latest = -1;
        for (EventId id{0}; id.index < std::ssize(trace_.events); id.index++) {
            const Trace::Event& event = trace_[id];
            if (event.stage != order_.stage) {
                continue;
            }
            if (event.tail != Trace::Tail::Guarded && event.tick != latest) {
                latest = event.tick;
                order_.ordinals++;
            }
            if (const std::optional<OrderBox> spot = spot_of(cell_visited(id))) {
                add(id, *spot);
            }
        }
        list_vectors();
        list_levels();
        name_slice();
        return std::move(order_);
    }

private:
    Trace::Dimension dimension(int number) const {
        return number < std::ssize(grid_.dimensions) ? grid_.dimensions[number] : Trace::Dimension{{}, 0, 1};
    }

    CellId cell_visited(EventId id) const {
        if (!query_.follows_reads) {
            return holds_cell(grid_, trace_[id].cell) ? trace_[id].cell : CellId();
        }
        const auto reads = trace_.reads_of(id);
        const auto found = std::ranges::find_if(reads, [&](const auto& read) { return holds_cell(grid_, read.cell); });
        return found == reads.end() ? CellId() : found->cell;
    }

    /// Nothing if it lies in another plane.
    std::optional<OrderBox> spot_of(CellId cell) {
        if (!cell) {
            return std::nullopt;
        }
        OrderBox spot;
        bool is_in_plane = true;
        int32_t index = cell.index - grid_.first.index;
        for (int i = 0; i < std::ssize(grid_.dimensions); i++) {
            const Trace::Dimension& along = grid_.dimensions[i];
            const int32_t offset = index % along.extent;
            index /= along.extent;
            if (i == query_.across) {
                spot.column = offset;
            } else if (i == query_.down) {
                spot.row = offset;
            } else {
                is_in_plane &= slices_.try_emplace(i, along.min + offset).first->second == along.min + offset;
            }
        }
        return is_in_plane ? std::optional(spot) : std::nullopt;
    }

    void add(EventId id, const OrderBox& spot) {
        const Trace::Event& event = trace_[id];
        VisitingOrder::Point& point = order_.points[size_t(spot.row) * order_.across.extent + spot.column];
        grow_turns(event.turn, spot);
        if (event.lanes > 1) {
            OrderBox& vector = vectors_.try_emplace(store_of(id), spot).first->second;
            vector = vector.with(spot);
        }
        if (event.tail == Trace::Tail::Guarded) {
            point.tail = point.visits == 0 ? event.tail : point.tail;
            return;
        }
        const int32_t path = add_visit(id, spot);
        if (point.visits++ == 0) {
            point = {order_.ordinals - 1, event.tick, path, 1};
        }
        point.repeats += event.repeats > 0 ? 1 : 0;
        point.tail = event.tail == Trace::Tail::None ? point.tail : event.tail;
    }

    /// The same for all lanes of a vector.
    std::pair<Tick, int32_t> store_of(EventId id) const { return {trace_[id].tick, trace_[id].thread}; }

    int32_t add_visit(EventId id, const OrderBox& spot) {
        const int32_t thread = trace_[id].thread;
        const auto [found, is_new] = path_of_.try_emplace(thread, int32_t(order_.paths.size()));
        if (is_new) {
            order_.paths.push_back({thread, trace_.threads[thread], {}});
        }
        std::vector<VisitingOrder::Visit>& visits = order_.paths[found->second].visits;
        if (!visits.empty() && store_of(visits.back().event) == store_of(id)) {
            visits.back().box = visits.back().box.with(spot);
        } else {
            visits.push_back({spot, order_.ordinals - 1, id});
        }
        return found->second;
    }

    void grow_turns(TurnId innermost, const OrderBox& spot) {
        for (TurnId turn = innermost; turn; turn = trace_[turn].parent) {
            const auto [found, is_new] = turns_.try_emplace(turn, spot);
            const OrderBox grown = found->second.with(spot);
            if (!is_new && grown == found->second) {
                return;
            }
            found->second = grown;
        }
    }

    void list_vectors() {
        std::set<OrderBox> seen;
        for (const OrderBox& box : std::views::values(vectors_)) {
            if (seen.insert(box).second) {
                order_.vectors.push_back(box);
            }
        }
    }

    void list_levels() {
        // A loop's place is made after those of the loops round it.
        std::map<PlaceId, std::vector<OrderBox>> boxes;
        std::set<std::pair<PlaceId, OrderBox>> seen;
        for (const auto& [turn, box] : turns_) {
            if (seen.emplace(trace_[turn].loop, box).second) {
                boxes[trace_[turn].loop].push_back(box);
            }
        }
        for (auto& [loop, covered] : boxes) {
            order_.levels.push_back({loop, std::move(covered)});
        }
    }

    void name_slice() {
        for (const auto& [number, coordinate] : slices_) {
            if (number != query_.across && number != query_.down && number < std::ssize(grid_.dimensions)) {
                order_.slices[number] = coordinate;
                order_.slice +=
                    fmt::format("{}{} = {}", order_.slice.empty() ? "" : ", ", dimension(number).name, coordinate);
            }
        }
    }

    const Trace& trace_;
    const Trace::Grid& grid_;
    const OrderQuery& query_;
    std::map<int, int32_t> slices_;
    VisitingOrder order_;
    std::unordered_map<int32_t, int32_t> path_of_;
    std::map<std::pair<Tick, int32_t>, OrderBox> vectors_;
    std::map<TurnId, OrderBox> turns_;
};

} // namespace

VisitingOrder::Box VisitingOrder::Box::with(const Box& other) const {
    const int32_t left = std::min(column, other.column);
    const int32_t top = std::min(row, other.row);
    return {left, top, std::max(column + columns, other.column + other.columns) - left,
            std::max(row + rows, other.row + other.rows) - top};
}

const VisitingOrder::Level* VisitingOrder::tiles() const {
    const auto is_patch = [](const Box& box) { return box.columns > 1 && box.rows > 1; };
    const auto is_piece = [&](const Box& box) {
        return (box.columns > 1 && box.columns < across.extent) || (box.rows > 1 && box.rows < down.extent);
    };
    const Level* pieces = nullptr;
    for (const Level& level : std::views::reverse(levels)) {
        if (level.boxes.size() < 2) {
            continue;
        }
        if (std::ranges::any_of(level.boxes, is_patch)) {
            return &level;
        }
        if (!pieces && level.boxes != vectors && std::ranges::any_of(level.boxes, is_piece)) {
            pieces = &level;
        }
    }
    return pieces;
}

VisitingOrder visiting_order(const Trace& trace, const OrderQuery& query) {
    return OrderReader(trace, query).read();
}

GridId grid_of_func(const Trace& trace, FuncId func) {
    const auto found = std::ranges::find(trace.grids, func, &Trace::Grid::func);
    return !func || found == trace.grids.end() ? GridId() : GridId{int32_t(found - trace.grids.begin())};
}

} // namespace lw
