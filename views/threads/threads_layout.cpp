#include "views/threads/threads_layout.h"

#include "views/common/style/theme.h"

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

constexpr double shortest_window = 1e-6;
constexpr double narrowest_block = 3;
constexpr double tallest_lane = 64;
constexpr double summary_room = 32;
constexpr double axis_room = 20;
constexpr double legend_room = 24;
constexpr double name_character = 6;
constexpr double least_mark_distance = 64;

void add_blocks(const Timeline& timeline, int lane, ThreadsLayout& layout) {
    const QRectF row = layout.lanes[lane];
    const double least_ms = narrowest_block * (layout.end_ms - layout.begin_ms) / row.width();
    for (auto bars = bars_between(timeline.lanes[lane], layout.begin_ms, layout.end_ms); !bars.empty();) {
        const FoldedBars folded = fold_bars(timeline, bars, least_ms);
        const auto first_bar = static_cast<int>(bars.data() - timeline.lanes[lane].bars.data());
        ThreadsLayout::Block block{row, lane, first_bar, folded.count, folded.work, folded.busy};
        block.box.setLeft(std::max(layout.x_of(bars.front().begin_ms), row.left()));
        block.box.setRight(std::min(layout.x_of(bars[block.bars - 1].end_ms), row.right()));
        layout.blocks.push_back(block);
        bars = bars.subspan(block.bars);
    }
}

/// 1, 2 or 5 times a power of ten.
double round_step_above(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/// All marks have one unit, and as many decimals as tell them apart.
void add_marks(ThreadsLayout& layout) {
    const double unit_ms = layout.end_ms >= 2000 ? 1000 : layout.end_ms >= 1 ? 1 : 0.001;
    const QString unit = unit_ms == 1000 ? " s" : unit_ms == 1 ? " ms" : " µs";
    const double step = round_step_above(least_mark_distance * (layout.end_ms - layout.begin_ms) / layout.plot.width());
    const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step / unit_ms) - 1e-9)));
    for (auto count = static_cast<int64_t>(std::ceil(layout.begin_ms / step)); count * step <= layout.end_ms; count++) {
        const double ms = static_cast<double>(count) * step;
        layout.marks.push_back(
            {layout.x_of(ms), count == 0 ? "0" : QString::number(ms / unit_ms, 'f', decimals) + unit});
    }
}

} // namespace

TimeWindow TimeWindow::zoomed(double factor, double about) const {
    const double shorter = std::clamp(length() / factor, shortest_window, 1.0);
    const double first = std::clamp(begin + about * (length() - shorter), 0.0, 1 - shorter);
    return {first, first + shorter};
}

TimeWindow TimeWindow::moved(double by) const {
    const double first = std::clamp(begin + by * length(), 0.0, std::max(1 - length(), 0.0));
    return {first, first + length()};
}

std::optional<ThreadsLayout::Block> ThreadsLayout::block_at(QPointF point) const {
    const auto distance = [&](const Block& block) {
        const bool is_in_lane = point.y() >= block.box.top() - 1 && point.y() <= block.box.bottom() + 1;
        return is_in_lane ? std::max({block.box.left() - point.x(), point.x() - block.box.right(), 0.0}) : HUGE_VAL;
    };
    const auto nearest = std::ranges::min_element(blocks, {}, distance);
    return nearest != blocks.end() && distance(*nearest) <= 2 ? std::optional(*nearest) : std::nullopt;
}

std::optional<ThreadsLayout::Block> ThreadsLayout::block_with(int lane, int bar) const {
    const auto found = std::ranges::find_if(blocks, [&](const Block& block) {
        return block.lane == lane && bar >= block.first_bar && bar < block.first_bar + block.bars;
    });
    return found == blocks.end() ? std::nullopt : std::optional(*found);
}

ThreadsLayout lay_out_threads(const Timeline& timeline, TimeWindow window, QSizeF size) {
    const double run_ms = std::max(timeline.recorded_ms, 1e-6);
    ThreadsLayout layout{.begin_ms = window.begin * run_ms, .end_ms = window.end * run_ms};
    size_t longest_name = 0;
    for (const Timeline::Lane& lane : timeline.lanes) {
        longest_name = std::max(longest_name, lane.name.size());
    }
    const double left = metrics::padding + name_character * static_cast<double>(longest_name) + metrics::gap;
    const auto count = static_cast<double>(timeline.lanes.size());
    double room = std::max(size.height() - summary_room - axis_room - legend_room, 8.0);
    // The legend gets a second line if the lanes can spare it.
    room -= room / count >= 20 && room >= 100 ? legend_room - 6 : 0;
    const double pitch = std::min(room / count >= 4 ? std::floor(room / count) : room / count, tallest_lane);
    const double gap = pitch >= 24 ? 4 : pitch >= 10 ? 2 : pitch >= 4 ? 1 : 0;
    layout.plot = {left, summary_room, std::max(size.width() - left - metrics::padding, 8.0), pitch * count - gap};
    for (int lane = 0; lane < std::ssize(timeline.lanes); lane++) {
        layout.lanes.emplace_back(left, summary_room + pitch * lane, layout.plot.width(), pitch - gap);
        add_blocks(timeline, lane, layout);
    }
    add_marks(layout);
    return layout;
}

} // namespace lw
