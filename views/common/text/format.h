#pragma once

#include <QString>

#include <cstdint>

namespace lw {

/// A figure of three significant digits and its unit, for where the two are set in different type.
struct Quantity {
    QString figure;
    QString unit;
};

Quantity time_quantity(double ms);

/// "1.84", "97.0", "268", "1,920"
QString format_significant(double value);
/// "268 µs", "1.84 ms", "2.50 s"
QString format_time(double ms);
/// "64 B", "4.13 KB", "19.7 MB", in powers of 1000.
QString format_bytes(int64_t bytes);
/// A share from 0 to 1: "8.32%", "14.6%", "100%".
QString format_share(double share);
/// The same in the four characters of a heat cell: "0.9%", "14%".
QString format_heat(double share);
/// "18,400"
QString format_count(int64_t count);
/// "1 unit", "3 units"
QString format_count(int64_t count, const QString& noun);

/// A device's name without what its driver adds in brackets: "llvmpipe".
QString format_device(const std::string& name);

/// What a fix does, on one short line: "write 'yo'", "remove it".
QString format_fix(const std::string& replacement);

/// A tooltip that shows `text` as it is, even where it looks like markup.
QString plain_tooltip(const QString& text);

} // namespace lw
