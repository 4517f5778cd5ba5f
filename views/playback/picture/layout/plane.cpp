#include "views/playback/picture/layout/plane.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lw::board {
namespace {

/// A Func's `x` and `y`, or else the first two that are not as short as channels are.
std::pair<int, int> dimensions_to_draw(const Trace::Grid& grid) {
    const auto& dimensions = grid.dimensions;
    const auto named = [&](std::string_view name) {
        const auto found = std::ranges::find(dimensions, name, &Trace::Dimension::name);
        return grid.func && found != dimensions.end() && found->extent > 1 ? int(found - dimensions.begin()) : -1;
    };
    if (dimensions.size() > 2 && named("x") >= 0 && named("y") >= 0) {
        return {named("x"), named("y")};
    }
    std::vector<int32_t> extents(dimensions.size());
    std::ranges::transform(dimensions, extents.begin(), &Trace::Dimension::extent);
    std::ranges::sort(extents, std::greater());
    constexpr int32_t most_channels = 4;
    std::vector<int> drawn;
    for (int i = 0; i < std::ssize(dimensions); ++i) {
        if (dimensions[i].extent > most_channels || dimensions[i].extent >= extents[1]) {
            drawn.push_back(i);
        }
    }
    return {drawn[0], drawn[1]};
}

int32_t stride_of(const Trace::Grid& grid, int dimension) {
    int32_t stride = 1;
    for (int i = 0; i < dimension; ++i) {
        stride *= std::max(grid.dimensions[i].extent, 1);
    }
    return stride;
}

} // namespace

Plane::Plane(const Trace::Grid& grid) : first_(grid.first.index), count_(grid.cell_count) {
    if (grid.dimensions.size() == 1) {
        constexpr int longest_row = 20;
        const int extent = std::max(count_, 1);
        across_ = 0;
        columns_ = extent <= longest_row ? extent : std::max(16, int(std::bit_ceil(unsigned(std::sqrt(extent)))));
        rows_ = (extent + columns_ - 1) / columns_;
        row_stride_ = columns_;
    } else if (grid.dimensions.size() > 1) {
        std::tie(across_, down_) = dimensions_to_draw(grid);
        columns_ = std::max(grid.dimensions[across_].extent, 1);
        rows_ = std::max(grid.dimensions[down_].extent, 1);
        column_stride_ = stride_of(grid, across_);
        row_stride_ = stride_of(grid, down_);
        for (int i = 0; i < std::ssize(grid.dimensions); ++i) {
            if (i != across_ && i != down_) {
                sliced_.push_back(i);
            }
        }
    }
}

QPoint Plane::spot_of(CellId cell) const {
    const int32_t index = cell.index - first_;
    return {index / column_stride_ % columns_, index / row_stride_ % rows_};
}

CellId Plane::slice_of(CellId cell) const {
    const QPoint spot = spot_of(cell);
    return {cell.index - spot.x() * column_stride_ - spot.y() * row_stride_};
}

CellId Plane::cell_at(CellId slice, QPoint spot) const {
    if (spot.x() < 0 || spot.x() >= columns_ || spot.y() < 0 || spot.y() >= rows_) {
        return {};
    }
    const CellId cell{slice.index + spot.x() * column_stride_ + spot.y() * row_stride_};
    return holds(cell) ? cell : CellId();
}

} // namespace lw::board
