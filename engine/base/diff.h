#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lw {

/// One line of the shortest way from one text to another.
struct DiffLine {
    /// In a diff of several files, a Heading names the one whose lines follow, and is on neither side.
    enum class Kind : uint8_t { Same, Removed, Added, Heading };

    Kind kind = Kind::Same;
    /// The line's index on each side, from 0, or -1 on the side that lacks it.
    int before = -1;
    int after = -1;
    std::string text;

    bool operator==(const DiffLine&) const = default;
};

/// Every line of both sides, in order. Within a run of changes the removed lines come first.
using Diff = std::vector<DiffLine>;

Diff diff_lines(std::span<const std::string> before, std::span<const std::string> after);
/// Line endings and a byte order mark make no difference.
Diff diff_texts(std::string_view before, std::string_view after);
/// For text with a column of remarks, which one long line moves for all the others. That is no change to them.
Diff diff_columns(std::string_view before, std::string_view after);

bool has_changes(const Diff& diff);
/// The changed lines with `context` lines round them, in hunks as `diff -u` prints them. Only a Heading names a file.
std::string unified_text(const Diff& diff, int context = 2);

} // namespace lw
