#pragma once

#include <cstdint>
#include <string>

namespace lw {

// Figures for plain text, to three significant digits.

/// "268 µs", "1.84 ms"
std::string time_text(double ms);
/// "64 B", "4.13 KB", in powers of 1000.
std::string bytes_text(int64_t bytes);
/// The same for a count of bytes that may be too large for an integer.
std::string size_text(double bytes);
/// "44%", "under 1%"
std::string percent_text(double share);
/// "300", "4.92 M"
std::string amount_text(double amount);
/// "48.2 Gop/s", "7.10 GB/s"
std::string rate_text(double per_second, std::string_view unit);
/// "1.06×", "27.0×", "1680×"
std::string ratio_text(double ratio);
/// "1 row", "3 rows"
std::string count_text(int64_t count, std::string_view noun);
/// What one step along a dimension of a Func is called: "point", "column", "row" or "plane".
std::string_view slice_noun(int dimension, size_t dimensions);

/// Adds spaces until the text is `width` characters long.
std::string padded(std::string text, size_t width);
/// Of UTF-8 text.
size_t character_count(std::string_view text);

} // namespace lw
