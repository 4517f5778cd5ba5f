#include "views/sweep/sweep_layout.h"

#include "views/common/text/format.h"
#include "views/verdict/verdict.h"

#include <algorithm>

namespace lw {

int SweepLayout::index_at(const QPointF& position) const {
    if (marks.empty() || position.x() < axis.plot.left() || position.x() >= axis.plot.right()) {
        return -1;
    }
    return std::min(static_cast<int>((position.x() - axis.plot.left()) / column), static_cast<int>(marks.size()) - 1);
}

double plotted_ms(const Sweep& sweep, const SweepPoint& point, double ms) {
    return sweep.kind == Sweep::Kind::Size ? ms / static_cast<double>(std::max<int64_t>(point.output_points, 1)) : ms;
}

bool is_as_good_as_best(const Sweep& sweep, size_t index) {
    const std::optional<TimeChange>& change = sweep.points[index].against_best;
    return sweep.best == index || (change && change->verdict != TimeChange::Verdict::Slower);
}

SweepLayout lay_out_sweep(const Sweep& sweep, const QSizeF& size) {
    std::vector<double> times;
    for (const SweepPoint& point : sweep.points) {
        if (point.state == SweepPoint::State::Measured) {
            for (const double ms : {point.low_ms, point.run_ms, point.high_ms}) {
                times.push_back(plotted_ms(sweep, point, ms));
            }
        }
    }
    SweepLayout layout{.axis = fit_time_axis(times, QRectF({}, size).marginsRemoved({64, 36, 16, 42}))};
    const QRectF& plot = layout.axis.plot;
    layout.column = plot.width() / static_cast<double>(std::max<size_t>(sweep.points.size(), 1));
    for (const SweepPoint& point : sweep.points) {
        const auto y = [&](double ms) {
            const bool has_time = point.state == SweepPoint::State::Measured;
            return has_time ? layout.axis.y(plotted_ms(sweep, point, ms > 0 ? ms : point.run_ms)) : plot.bottom() - 12;
        };
        const double x = plot.left() + (static_cast<double>(layout.marks.size()) + 0.5) * layout.column;
        layout.marks.push_back({{x, y(point.run_ms)}, y(point.high_ms), y(point.low_ms)});
    }
    return layout;
}

QString describe_point(const Sweep& sweep, size_t index) {
    const SweepPoint& point = sweep.points[index];
    const QString label = QString::fromStdString(point.label);
    if (point.state == SweepPoint::State::Illegal) {
        return label + " does not run: " + QString::fromStdString(point.problem);
    }
    if (point.state == SweepPoint::State::Waiting) {
        return label + " has not been measured";
    }
    QString text = label + " takes " + format_time(point.run_ms);
    if (sweep.kind == Sweep::Kind::Size) {
        text += ", or " + format_time(plotted_ms(sweep, point, point.run_ms)) + " a point";
    }
    if (sweep.best == index) {
        return text + (sweep.settled ? ": the best" : ": the best so far");
    }
    if (!point.against_best) {
        return text;
    }
    return text + ": " +
           (is_as_good_as_best(sweep, index) ? "within noise of the best"
                                             : verdict_text(*point.against_best) + " than the best");
}

} // namespace lw
