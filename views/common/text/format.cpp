#include "views/common/text/format.h"

#include <QLocale>

#include <cmath>
#include <initializer_list>

namespace lw {
namespace {

/// Each unit is 1000 times the one before.
Quantity in_best_unit(double value, std::initializer_list<const char*> units) {
    const auto* unit = units.begin();
    // From 999.5, three digits round up into the next unit.
    for (; std::abs(value) >= 999.5 && unit + 1 != units.end(); unit++) {
        value /= 1000;
    }
    return {format_significant(value), QString::fromUtf8(*unit)};
}

QString spaced(const Quantity& quantity) {
    return quantity.figure + ' ' + quantity.unit;
}

} // namespace

Quantity time_quantity(double ms) {
    return ms == 0 ? Quantity{"0", "ms"} : in_best_unit(ms * 1e6, {"ns", "µs", "ms", "s"});
}

QString format_significant(double value) {
    if (value == 0 || !std::isfinite(value)) {
        return QString::number(value);
    }
    const double rounded = QString::number(value, 'e', 2).toDouble();
    const int decimals = 2 - static_cast<int>(std::floor(std::log10(std::abs(rounded))));
    return QLocale(QLocale::English).toString(rounded, 'f', std::max(decimals, 0));
}

QString format_time(double ms) {
    return spaced(time_quantity(ms));
}

QString format_bytes(int64_t bytes) {
    if (bytes < 1000) {
        return QString("%1 B").arg(bytes);
    }
    return spaced(in_best_unit(static_cast<double>(bytes), {"B", "KB", "MB", "GB", "TB"}));
}

QString format_share(double share) {
    const double percent = share * 100;
    return (percent > 0 && percent < 1 ? QString::number(percent, 'f', 2) : format_significant(percent)) + '%';
}

QString format_heat(double share) {
    return QString::number(share * 100, 'f', share < 0.0995 ? 1 : 0) + '%';
}

QString format_count(int64_t count) {
    return QLocale(QLocale::English).toString(static_cast<qlonglong>(count));
}

QString format_count(int64_t count, const QString& noun) {
    return format_count(count) + ' ' + noun + (count == 1 ? "" : "s");
}

QString format_device(const std::string& name) {
    return QString::fromStdString(name).section(" (", 0, 0);
}

QString format_fix(const std::string& replacement) {
    constexpr int longest = 72;
    const QString words = QString::fromStdString(replacement).simplified();
    if (words.isEmpty()) {
        return "remove it";
    }
    return "write '" + (words.size() > longest ? words.first(longest) + "…" : words) + "'";
}

QString plain_tooltip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace lw
