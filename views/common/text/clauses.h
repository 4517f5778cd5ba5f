#pragma once

#include <QFontMetricsF>

namespace lw {

/// As many of a remark's leading clauses as fit, which may be none. "4.13 KB" is of more use than "4.13 KB, fol…".
inline QString clauses_that_fit(QString remark, const QFont& font, double width) {
    const QFontMetricsF measure(font);
    while (!remark.isEmpty() && measure.horizontalAdvance(remark) > width) {
        remark.truncate(remark.lastIndexOf(", "));
    }
    return remark;
}

} // namespace lw
