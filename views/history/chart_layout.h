#pragma once

#include "views/common/time_axis.h"
#include "views/history/entries.h"

#include <QLineF>

#include <optional>

namespace lw {

/// Where the versions that are in sight stand on the History pane's chart.
struct VersionChart {
    struct Point {
        /// Into VersionList::entries.
        int index = 0;
        QPointF at;
        /// It beat all before it since the conditions last changed. The line joins these.
        bool is_record = false;
        /// Its name has room under the axis.
        bool is_named = false;
    };
    /// Between two versions whose times cannot be compared.
    struct Divider {
        double x = 0;
        /// Empty where there is no room for it.
        QString label;
    };

    TimeAxis axis;
    std::vector<Point> points;
    std::vector<std::vector<QPointF>> lines;
    std::vector<Divider> dividers;
    /// The level of the baseline's time, across the versions that share its conditions.
    std::optional<QLineF> baseline;

    /// Null if it is out of sight.
    const Point* find(int index) const;
    /// The entry whose column holds `position`, or -1.
    int index_at(const QPointF& position) const;
};

/// How many versions a chart of this width holds.
int chart_capacity(double width);
/// As many versions as fit, up to the last but `hidden_newest`.
VersionChart lay_out_chart(const VersionList& list, const QSizeF& size, int hidden_newest = 0);

} // namespace lw
