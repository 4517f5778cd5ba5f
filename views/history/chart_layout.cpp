#include "views/history/chart_layout.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lw {
namespace {

constexpr QMarginsF chart_margins(52, 16, 12, 22);
constexpr double narrowest_column = 7;
constexpr double widest_column = 96;
constexpr double version_name_room = 30;
constexpr double mark_letter_width = 6;

void mark_records(const VersionList& list, VersionChart& chart) {
    double record = std::numeric_limits<double>::infinity();
    chart.lines.emplace_back();
    for (int index = 0; index <= chart.points.back().index; index++) {
        const VersionEntry& entry = list.entries[index];
        const bool starts_afresh = !entry.marks.isEmpty();
        if (starts_afresh) {
            chart.lines.emplace_back();
        }
        if (!starts_afresh && entry.version->run_ms >= record) {
            continue;
        }
        record = entry.version->run_ms;
        if (const int column = index - chart.points.front().index; column >= 0) {
            chart.points[column].is_record = true;
            chart.lines.back().push_back(chart.points[column].at);
        }
    }
    std::erase_if(chart.lines, [](const auto& line) { return line.size() < 2; });
}

/// From the right, since the latest changes matter most.
void place_dividers(const VersionList& list, double column, VersionChart& chart) {
    double free_until = chart.axis.plot.right() + chart_margins.right();
    for (auto point = chart.points.rbegin(); point + 1 != chart.points.rend(); ++point) {
        const QString label = list.entries[point->index].marks.join(", ");
        if (label.isEmpty()) {
            continue;
        }
        const double x = std::round(point->at.x() - column / 2);
        const double reach = static_cast<double>(label.size()) * mark_letter_width / 2 + 2;
        const bool has_room = chart.dividers.empty() || x + reach <= free_until;
        chart.dividers.push_back({x, has_room ? label : QString()});
        free_until = has_room ? std::min(x - reach, free_until - 2 * reach) : free_until;
    }
}

void place_baseline(const VersionList& list, double column, VersionChart& chart) {
    const VersionEntry* pinned = list.find(list.baseline);
    const TimeAxis& axis = chart.axis;
    if (!pinned || pinned->version->run_ms < axis.least_ms || pinned->version->run_ms > axis.greatest_ms) {
        return;
    }
    const double y = std::round(axis.y(pinned->version->run_ms));
    for (const VersionChart::Point& point : chart.points) {
        if (list.entries[point.index].version->conditions == pinned->version->conditions) {
            const double right = &point == &chart.points.back() ? axis.plot.right() : point.at.x() + column / 2;
            chart.baseline = QLineF(chart.baseline ? chart.baseline->x1() : point.at.x() - column / 2, y, right, y);
        }
    }
}

/// The versions that matter are named first, and then as many others as have room.
void name_points(const VersionList& list, VersionChart& chart) {
    std::vector<int> wanted{list.index_of(list.current), list.index_of(list.baseline), chart.points.back().index};
    for (const VersionChart::Point& point : chart.points) {
        wanted.push_back(point.index);
    }
    for (const int index : wanted) {
        const VersionChart::Point* point = chart.find(index);
        const auto is_in_the_way = [&](const VersionChart::Point& other) {
            return other.is_named && std::abs(other.at.x() - point->at.x()) < version_name_room;
        };
        if (point && std::ranges::none_of(chart.points, is_in_the_way)) {
            chart.points[index - chart.points.front().index].is_named = true;
        }
    }
}

} // namespace

const VersionChart::Point* VersionChart::find(int index) const {
    const auto found = std::ranges::find(points, index, &Point::index);
    return found == points.end() ? nullptr : &*found;
}

int VersionChart::index_at(const QPointF& position) const {
    const auto distance = [&](const Point& point) { return std::abs(point.at.x() - position.x()); };
    const auto nearest = std::ranges::min_element(points, {}, distance);
    const bool is_near = nearest != points.end() && distance(*nearest) <= widest_column / 2;
    return is_near && position.x() >= axis.plot.left() ? nearest->index : -1;
}

int chart_capacity(double width) {
    return std::max(static_cast<int>((width - chart_margins.left() - chart_margins.right()) / narrowest_column), 1);
}

VersionChart lay_out_chart(const VersionList& list, const QSizeF& size, int hidden_newest) {
    const int end = static_cast<int>(list.entries.size()) - hidden_newest;
    const int first = std::max(end - chart_capacity(size.width()), 0);
    std::vector<double> times;
    for (int index = first; index < end; index++) {
        times.push_back(list.entries[index].version->run_ms);
    }
    VersionChart chart{.axis = fit_time_axis(times, QRectF({}, size).marginsRemoved(chart_margins))};
    if (times.empty()) {
        return chart;
    }
    const double column = std::min(chart.axis.plot.width() / (end - first), widest_column);
    for (int index = first; index < end; index++) {
        const double x = chart.axis.plot.left() + (index - first + 0.5) * column;
        chart.points.push_back({index, {x, chart.axis.y(times[index - first])}});
    }
    mark_records(list, chart);
    place_dividers(list, column, chart);
    place_baseline(list, column, chart);
    name_points(list, chart);
    return chart;
}

} // namespace lw
