#include "views/steps/picture/step_marks.h"

#include "engine/analysis/nest.h"
#include "views/common/style/theme.h"
#include "views/steps/picture/placing.h"

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

using LegendKey = StepMarks::Key;

constexpr double legend_line = 20;

void add_keys_of(const OrderPanel& panel, std::vector<LegendKey>& keys) {
    const auto add = [&](bool is_there, LegendKey::Kind kind, const std::string& text) {
        if (is_there && std::ranges::count(keys, kind, &LegendKey::kind) == 0) {
            keys.push_back({kind, QString::fromStdString(text)});
        }
    };
    const VisitingOrder& order = panel.order;
    const auto has_tail = [&](Trace::Tail tail) {
        return std::ranges::count(order.points, tail, &VisitingOrder::Point::tail) > 0;
    };
    const bool is_gpu = !order.paths.empty() && order.paths.front().who.kind == Trace::Thread::Kind::Gpu;
    add(order.paths.size() < 2, LegendKey::Kind::Ramp, "first to last");
    add(order.paths.size() > 1, LegendKey::Kind::Workers,
        is_gpu ? "blocks, with threads t0, t1, …" : "threads; equal numbers run at once");
    add(!panel.boxes.empty(), LegendKey::Kind::Turn, panel.boxes_mean);
    add(panel.typical.has_value(), LegendKey::Kind::Typical, panel.typical_means);
    add(!order.vectors.empty(), LegendKey::Kind::Vector, "a vector");
    add(std::ranges::any_of(order.points, [](const auto& point) { return point.repeats > 0; }), LegendKey::Kind::Repeat,
        "computed again");
    add(has_tail(Trace::Tail::Guarded), LegendKey::Kind::Guarded, "skipped by a guard");
    add(has_tail(Trace::Tail::Shifted), LegendKey::Kind::Shifted, "moved back");
    add(has_tail(Trace::Tail::RoundedUp), LegendKey::Kind::RoundedUp, "past the end");
}

/// In lines that end at the foot of the area.
std::vector<LegendKey> legend_of(const StepFrame& frame, bool has_arrows, const QRectF& area) {
    constexpr double letter = 6.3;
    constexpr double side = 14;
    std::vector<LegendKey> keys;
    if (has_arrows) {
        keys = {{LegendKey::Kind::Dependence, "must come first, and would not"},
                {LegendKey::Kind::Ramp, "the legal order"}};
    } else {
        std::ranges::for_each(frame.panels, [&](const OrderPanel& panel) { add_keys_of(panel, keys); });
    }
    QPointF next;
    for (LegendKey& key : keys) {
        const bool is_wide = key.kind == LegendKey::Kind::Ramp || key.kind == LegendKey::Kind::Workers ||
                             key.kind == LegendKey::Kind::Vector || key.kind == LegendKey::Kind::Dependence;
        const QSizeF sample(is_wide ? 2.5 * side : side, side);
        const double width = sample.width() + metrics::gap + letter * double(key.text.size());
        if (next.x() > 0 && next.x() + width > area.width()) {
            next = {0, next.y() + legend_line};
        }
        key.box = {next, sample};
        next.rx() += width + metrics::padding;
    }
    for (LegendKey& key : keys) {
        key.box.translate(area.left(), area.bottom() - next.y() - side);
    }
    return keys;
}

/// Where the parts of one frame lie.
struct FramePlaces {
    FramePlaces(const StepFrame& frame, bool has_arrows, QSizeF size) {
        const QRectF all = QRectF({}, size).adjusted(metrics::gap, metrics::padding, -metrics::padding, -metrics::gap);
        sketch = {all.topLeft(), QSizeF(placing::sketch_width(frame.rows, size), all.height())};
        grids = all.adjusted(sketch.width() + metrics::padding, 0, 0, 0);
        legend = legend_of(frame, has_arrows, all);
        const double foot = legend.empty() ? all.bottom() : legend.front().box.top() - metrics::gap;
        sketch.setBottom(foot);
        grids.setBottom(foot);
        panels = placing::place_grids(frame.panels, grids);
    }

    QRectF sketch;
    QRectF grids;
    std::vector<LegendKey> legend;
    std::vector<placing::GridPlace> panels;
};

placing::PlacedPanel panel_called(const std::string& key, const StepFrame& frame, const FramePlaces& places) {
    const auto found = std::ranges::find(frame.panels, key, &OrderPanel::key);
    if (found == frame.panels.end()) {
        return {};
    }
    return {&*found, places.panels[found - frame.panels.begin()]};
}

} // namespace

std::vector<placing::GridPlace> placing::place_grids(const std::vector<OrderPanel>& panels, const QRectF& area) {
    constexpr double largest_pitch = 54;
    constexpr double least_width = 130;
    constexpr double heading = 24;
    // The room for the heading and the coordinates.
    constexpr QSizeF margin(34, heading + 20);
    const auto size_of = [&](const OrderPanel& panel, double pitch) {
        return QSizeF(std::max(margin.width() + panel.order.across.extent * pitch, least_width),
                      margin.height() + panel.order.down.extent * pitch);
    };
    const auto total = [&](double pitch, bool is_stacked) {
        QSizeF sum(is_stacked ? 0 : -metrics::gap, is_stacked ? -metrics::gap : 0);
        for (const OrderPanel& panel : panels) {
            const QSizeF size = size_of(panel, pitch);
            sum = is_stacked ? QSizeF(std::max(sum.width(), size.width()), sum.height() + size.height() + metrics::gap)
                             : QSizeF(sum.width() + size.width() + metrics::gap, std::max(sum.height(), size.height()));
        }
        return sum;
    };
    const auto best_pitch = [&](bool is_stacked) {
        double pitch = largest_pitch;
        while (pitch > 0.01 && total(pitch, is_stacked).boundedTo(area.size()) != total(pitch, is_stacked)) {
            pitch = pitch > 2 ? pitch - 1 : pitch * 0.8;
        }
        return pitch;
    };
    const bool is_stacked = best_pitch(true) > best_pitch(false);
    const double pitch = best_pitch(is_stacked);
    QPointF next(area.left() + std::floor(std::max(area.width() - total(pitch, is_stacked).width(), 0.0) / 2),
                 area.top());
    std::vector<GridPlace> places;
    places.reserve(panels.size());
    for (const OrderPanel& panel : panels) {
        const QSizeF size = size_of(panel, pitch);
        const double right = is_stacked || &panel == &panels.back() ? area.right() : next.x() + size.width();
        places.push_back({QRectF(next + QPointF(margin.width(), 0), QPointF(right, next.y() + heading)),
                          next + QPointF(margin.width(), margin.height()), pitch});
        next += is_stacked ? QPointF(0, size.height() + metrics::gap) : QPointF(size.width() + metrics::gap, 0);
    }
    return places;
}

QString sketch_keyword(const SketchRow& row) {
    if (row.kind != SketchRow::Kind::Loop) {
        return row.kind == SketchRow::Kind::Storage ? "allocate" : "";
    }
    return QString::fromStdString(std::string(loop_word(row.loop_kind)));
}

StepMarks lay_out_step(const StepFrame& from, const StepFrame& to, const std::vector<BrokenArrow>& arrows,
                       double progress, QSizeF size) {
    const bool has_arrows = !arrows.empty();
    const FramePlaces was(from, has_arrows, size);
    const FramePlaces is(to, has_arrows, size);
    StepMarks marks{.sketch = is.sketch, .legend = is.legend, .grids = is.grids};
    for (const OrderPanel& panel : from.panels) {
        if (progress < 1 && !panel_called(panel.key, to, is).panel) {
            placing::add_grid(panel_called(panel.key, from, was), {}, progress, has_arrows, marks);
        }
    }
    for (const OrderPanel& panel : to.panels) {
        placing::add_grid(panel_called(panel.key, from, was), panel_called(panel.key, to, is), progress, has_arrows,
                          marks);
    }
    placing::add_arrows(arrows, is.panels, progress, marks);
    placing::add_sketch(from.rows, was.sketch, to.rows, is.sketch, progress, marks);
    return marks;
}

} // namespace lw
