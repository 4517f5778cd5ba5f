#include "engine/analysis/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lw {

namespace {

/// Each unit is 1000 times the one before.
std::string with_unit(double value, std::initializer_list<std::string_view> units) {
    const auto* unit = units.begin();
    for (; value >= 999.5 && unit + 1 != units.end(); unit++) {
        value /= 1000;
    }
    const int decimals = value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    return fmt::format("{:.{}f} {}", value, decimals, *unit);
}

} // namespace

std::string time_text(double ms) {
    return ms == 0 ? "0 ms" : with_unit(ms * 1e6, {"ns", "µs", "ms", "s"});
}

std::string bytes_text(int64_t bytes) {
    return bytes < 1000 ? fmt::format("{} B", bytes)
                        : with_unit(static_cast<double>(bytes), {"B", "KB", "MB", "GB", "TB"});
}

std::string size_text(double bytes) {
    return bytes_text(std::llround(std::min(bytes, 1e18)));
}

std::string percent_text(double share) {
    return share > 0 && share < 0.005 ? "under 1%" : fmt::format("{:.0f}%", 100 * share);
}

std::string amount_text(double amount) {
    return amount < 9999.5 ? fmt::format("{:.0f}", amount) : with_unit(amount / 1000, {"k", "M", "G", "T", "P"});
}

std::string rate_text(double per_second, std::string_view unit) {
    return fmt::format("{}{}/s", with_unit(per_second, {"", "K", "M", "G", "T"}), unit);
}

std::string ratio_text(double ratio) {
    return fmt::format("{}×", ratio >= 99.95 ? amount_text(ratio) : fmt::format("{:#.3g}", ratio));
}

std::string count_text(int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string_view slice_noun(int dimension, size_t dimensions) {
    if (dimension == 0) {
        return dimensions == 1 ? "point" : "column";
    }
    return dimension == 1 ? "row" : "plane";
}

std::string padded(std::string text, size_t width) {
    text.append(width - std::min(width, character_count(text)), ' ');
    return text;
}

size_t character_count(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

} // namespace lw
