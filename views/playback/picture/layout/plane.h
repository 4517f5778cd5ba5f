#pragma once

#include "engine/analysis/playback/trace.h"

#include <QPoint>

namespace lw::board {

/// Which two dimensions of a grid are drawn. A spot is a column and a row, from 0. A slice is named by the cell at its
/// first spot.
class Plane {
public:
    explicit Plane(const Trace::Grid& grid);

    /// -1 if the grid has too few dimensions.
    int across() const { return across_; }
    int down() const { return down_; }
    const std::vector<int>& sliced() const { return sliced_; }
    int columns() const { return columns_; }
    int rows() const { return rows_; }
    /// Its one dimension runs on from row to row.
    bool wraps() const { return down_ < 0 && rows_ > 1; }

    bool holds(CellId cell) const { return cell.index >= first_ && cell.index < first_ + count_; }
    QPoint spot_of(CellId cell) const;
    CellId slice_of(CellId cell) const;
    /// Absent outside the grid.
    CellId cell_at(CellId slice, QPoint spot) const;

private:
    int across_ = -1;
    int down_ = -1;
    std::vector<int> sliced_;
    int columns_ = 1;
    int rows_ = 1;
    int32_t column_stride_ = 1;
    int32_t row_stride_ = 1;
    int32_t first_;
    int32_t count_;
};

} // namespace lw::board
