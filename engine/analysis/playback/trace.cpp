#include "engine/analysis/playback/trace.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw {

CellId Trace::Grid::cell_at(std::span<const int32_t> point) const {
    int32_t index = 0;
    for (size_t i = dimensions.size(); i-- > 0;) {
        const int64_t offset = int64_t{point[i]} - dimensions[i].min;
        if (offset < 0 || offset >= dimensions[i].extent) {
            return {};
        }
        index = index * dimensions[i].extent + static_cast<int32_t>(offset);
    }
    return {first.index + index};
}

std::vector<int32_t> Trace::Grid::point_of(CellId cell) const {
    std::vector<int32_t> point;
    point.reserve(dimensions.size());
    int32_t index = cell.index - first.index;
    for (const Dimension& dimension : dimensions) {
        point.push_back(dimension.min + index % dimension.extent);
        index /= dimension.extent;
    }
    return point;
}

GridId Trace::grid_of(CellId cell) const {
    const auto after = std::ranges::upper_bound(grids, cell, {}, &Grid::first);
    return {static_cast<int32_t>(after - grids.begin()) - 1};
}

std::span<const Trace::Read> Trace::reads_of(EventId event) const {
    const size_t end = event.index + 1 < std::ssize(events) ? events[event.index + 1].first_read : reads.size();
    return {reads.data() + events[event.index].first_read, reads.data() + end};
}

std::string Trace::name_of(CellId cell) const {
    const Grid& grid = (*this)[grid_of(cell)];
    return fmt::format("{}({})", grid.name, fmt::join(grid.point_of(cell), ", "));
}

} // namespace lw
