#include "engine/live/programs/trace_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace lw {
namespace {

/// One lane of a load or store.
struct Access {
    CellId cell;
    int64_t payload = 0;
};

/// A vector stands in angle brackets.
std::string lanes_text(const std::vector<std::string>& lanes) {
    return lanes.size() == 1 ? lanes[0] : fmt::format("<{}>", fmt::join(lanes, ", "));
}

class TraceWriter {
public:
    TraceWriter(const Pipeline& pipeline, const Trace& trace, std::span<const Tracing> tracings)
        : pipeline_(pipeline), trace_(trace), wishes_(trace.grids.size()) {
        for (size_t index = 0; index < trace.grids.size(); index++) {
            const Trace::Grid& grid = trace.grids[index];
            for (const Tracing& tracing : tracings) {
                if (tracing.func ? tracing.func == grid.func : tracing.input == grid.buffer) {
                    wishes_[index].loads |= tracing.loads;
                    wishes_[index].stores |= tracing.stores;
                    wishes_[index].realizations |= tracing.realizations;
                }
            }
        }
    }

    std::string write(size_t most) {
        note_realizations();
        text_ = fmt::format("Begin pipeline {}.0()\n", pipeline_.name);
        for (int32_t first = 0, end = 0; first < std::ssize(trace_.events) && text_.size() < most; first = end) {
            end = first + 1;
            while (end < std::ssize(trace_.events) && trace_.events[end].lane > trace_.events[end - 1].lane &&
                   trace_.events[end].stmt == trace_.events[first].stmt) {
                end++;
            }
            write_notes_until(trace_.events[first].tick);
            write_step(first, end);
        }
        write_notes_until(trace_.ticks + 1);
        return text_ + fmt::format("End pipeline {}.0()\n", pipeline_.name);
    }

private:
    /// `f.1` for the second value of a Tuple.
    std::string name_of(GridId id) const {
        const Trace::Grid& grid = trace_[id];
        if (!grid.func) {
            return grid.name + ".0";
        }
        const auto earlier = std::ranges::count(std::span(trace_.grids).first(id.index), grid.func, &Trace::Grid::func);
        return fmt::format("{}.{}", pipeline_.funcs[grid.func].name, earlier);
    }

    void note_realizations() {
        for (const Trace::Room& room : trace_.rooms) {
            if (wishes_[room.grid.index].realizations) {
                std::vector<int32_t> region;
                for (const Trace::Dimension& dimension : room.region) {
                    region.insert(region.end(), {dimension.min, dimension.extent});
                }
                const std::string what =
                    fmt::format("realization {}({})\n", name_of(room.grid), fmt::join(region, ", "));
                notes_.emplace(std::pair(room.from, 1), "Begin " + what);
                notes_.emplace(std::pair(std::min(room.until, trace_.ticks), 0), "End " + what);
            }
        }
        for (const Trace::Moment& moment : trace_.moments) {
            if (moment.kind == Trace::Moment::Kind::Production && moment.grid &&
                wishes_[moment.grid.index].realizations) {
                notes_.emplace(std::pair(moment.tick, 2), fmt::format("Produce {}\n", name_of(moment.grid)));
            }
        }
    }

    void write_notes_until(Tick tick) {
        for (; !notes_.empty() && notes_.begin()->first.first <= tick; notes_.erase(notes_.begin())) {
            text_ += notes_.begin()->second;
        }
    }

    /// The lanes of one store, after what they load.
    void write_step(int32_t first, int32_t end) {
        std::map<std::pair<size_t, GridId>, std::vector<Access>> loads;
        std::vector<Access> stores;
        for (EventId id{first}; id.index < end; id.index++) {
            for (size_t place = 0; const Trace::Read& read : trace_.reads_of(id)) {
                if (read.cell && wishes_[trace_.grid_of(read.cell).index].loads) {
                    loads[{place++, trace_.grid_of(read.cell)}].push_back({read.cell, value_read(read)});
                }
            }
            const Trace::Event& event = trace_[id];
            if (event.tail != Trace::Tail::Guarded && wishes_[trace_.grid_of(event.cell).index].stores) {
                stores.push_back({event.cell, event.value});
            }
        }
        for (const auto& [place, lanes] : loads) {
            write_access("Load", lanes);
        }
        if (!stores.empty()) {
            write_access("Store", stores);
        }
    }

    int64_t value_read(const Trace::Read& read) const {
        const Trace::Grid& grid = trace_[trace_.grid_of(read.cell)];
        return read.from            ? trace_[read.from].value
               : grid.given.empty() ? 0
                                    : grid.given[read.cell.index - grid.first.index];
    }

    void write_access(std::string_view verb, const std::vector<Access>& lanes) {
        const GridId id = trace_.grid_of(lanes[0].cell);
        const Trace::Grid& grid = trace_[id];
        std::vector<std::vector<std::string>> coordinates(grid.dimensions.size());
        std::vector<std::string> values;
        for (const Access& lane : lanes) {
            for (size_t d = 0; const int32_t at : grid.point_of(lane.cell)) {
                coordinates[d++].push_back(std::to_string(at));
            }
            const Scalar value{grid.type, lane.payload};
            values.push_back(grid.type.is_float() ? fmt::format("{:f}", value.to_double())
                             : grid.type.is_int() ? std::to_string(lane.payload)
                                                  : std::to_string(static_cast<uint64_t>(lane.payload)));
        }
        std::vector<std::string> point;
        std::ranges::transform(coordinates, std::back_inserter(point), lanes_text);
        text_ += fmt::format("{} {}({}) = {}\n", verb, name_of(id), fmt::join(point, ", "), lanes_text(values));
    }

    const Pipeline& pipeline_;
    const Trace& trace_;
    /// By GridId.
    std::vector<Tracing> wishes_;
    /// Lines that are no access, by their tick and their order within it.
    std::multimap<std::pair<Tick, int>, std::string> notes_;
    std::string text_;
};

} // namespace

std::string trace_text(const Pipeline& pipeline, const Trace& trace, std::span<const Tracing> tracings, size_t most) {
    return TraceWriter(pipeline, trace, tracings).write(most);
}

} // namespace lw
