// A loop keeps its box through a change. The halves of a split come out of the box of the loop that was split, and
// loops that are fused go into the box of the new one.

#include "views/steps/picture/placing.h"

#include <algorithm>

namespace lw::placing {
namespace {

constexpr double sketch_indent = 8;
/// Between a loop's box and the right and lower edges of what is inside it.
constexpr double sketch_rim = 3;

int sketch_pixels(QSizeF size) {
    return size.width() >= 720 ? 13 : 11;
}

/// Of as many rows as have room.
std::vector<StepMarks::Row> place_rows(const std::vector<SketchRow>& rows, const QRectF& area, int pixels) {
    constexpr double least_line = 15;
    const auto count = std::min(rows.size(), size_t(std::max(area.height() / (least_line + sketch_rim), 1.0)));
    const double room = area.height() - (count < rows.size() ? least_line : 0);
    const double line = std::min(std::floor(room / double(std::max<size_t>(count, 1)) - sketch_rim), pixels * 2.3);
    std::vector<StepMarks::Row> placed;
    std::vector<size_t> open;
    double y = area.top();
    const auto close_down_to = [&](size_t depth) {
        for (; open.size() > depth; open.pop_back()) {
            placed[open.back()].box.setBottom(y);
            y += sketch_rim;
        }
    };
    for (const SketchRow& row : std::span(rows).first(count)) {
        close_down_to(row.depth);
        const double inset = row.depth * sketch_indent;
        open.push_back(placed.size());
        placed.push_back({QRectF(area.left() + inset, y, area.width() - inset - row.depth * sketch_rim, line), line,
                          std::min(pixels, int(line) - 5), row});
        y += line;
    }
    close_down_to(0);
    return placed;
}

const StepMarks::Row* row_keyed(const std::vector<StepMarks::Row>& rows, const std::string& key) {
    const auto found = std::ranges::find_if(rows, [&](const StepMarks::Row& one) { return one.row.key == key; });
    return found == rows.end() ? nullptr : &*found;
}

/// The same row on the other side, or else the loop that it is made from or that is made from it.
const StepMarks::Row* kin_of(const SketchRow& row, const std::vector<StepMarks::Row>& others) {
    if (const StepMarks::Row* same = row_keyed(others, row.key)) {
        return same;
    }
    const auto found = std::ranges::find_if(others, [&](const StepMarks::Row& other) {
        return std::ranges::count(row.sources, other.row.key) + std::ranges::count(other.row.sources, row.key) > 0;
    });
    return found == others.end() ? nullptr : &*found;
}

} // namespace

double sketch_width(const std::vector<SketchRow>& rows, QSizeF size) {
    double width = size.width() * 0.2;
    for (const SketchRow& row : rows) {
        const qsizetype letters = sketch_keyword(row).size() + QString::fromStdString(row.name + row.figure).size() + 2;
        width = std::max(width, row.depth * (sketch_indent + sketch_rim) +
                                    double(letters) * code_advance * sketch_pixels(size) + 2 * sketch_indent);
    }
    return std::ceil(std::min(width, size.width() * 0.36));
}

void add_sketch(const std::vector<SketchRow>& from, const QRectF& from_area, const std::vector<SketchRow>& to,
                const QRectF& to_area, double progress, StepMarks& marks) {
    const int pixels = sketch_pixels({marks.grids.right(), 0});
    const std::vector<StepMarks::Row> was = place_rows(from, from_area, pixels);
    const std::vector<StepMarks::Row> is = place_rows(to, to_area, pixels);
    for (StepMarks::Row row : was) {
        if (progress < 1 && !row_keyed(is, row.row.key)) {
            const StepMarks::Row* heir = kin_of(row.row, is);
            row.box = heir ? mixed(row.box, heir->box, progress) : row.box;
            row.opacity = std::max(1 - progress * (heir ? 1.3 : 2), 0.0);
            row.row.is_changed = false;
            marks.rows.push_back(std::move(row));
        }
    }
    for (StepMarks::Row row : is) {
        const StepMarks::Row* source = kin_of(row.row, was);
        if (source) {
            row.box = mixed(source->box, row.box, progress);
            row.line_height = mixed(source->line_height, row.line_height, progress);
        }
        if (!source || source->row.key != row.row.key) {
            row.opacity = progress;
        } else if (progress < 0.5) {
            row.row.loop_kind = source->row.loop_kind;
            row.row.figure = source->row.figure;
        }
        marks.rows.push_back(std::move(row));
    }
    if (is.size() < to.size()) {
        marks.rows_left_out = QString("and %1 more").arg(to.size() - is.size());
    }
}

} // namespace lw::placing
