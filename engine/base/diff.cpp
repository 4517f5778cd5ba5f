#include "engine/base/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

namespace lw {
namespace {

std::vector<std::string> lines_for_diff(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    std::vector<std::string> lines;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        lines.emplace_back(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
    }
    return lines;
}

/// Without the spaces that line a remark up with those of other lines.
std::string unaligned(std::string line) {
    const auto words = line.begin() + static_cast<std::ptrdiff_t>(std::min(line.find_first_not_of(' '), line.size()));
    line.erase(std::unique(words, line.end(), [](char a, char b) { return a == ' ' && b == ' '; }), line.end());
    return line;
}

bool is_change(const DiffLine& line) {
    return line.kind != DiffLine::Kind::Same;
}

/// A line that both sides have.
struct CommonLine {
    int before = 0;
    int after = 0;
    /// The one that precedes it in its chain, or -1.
    int previous = -1;
};

/// A longest common subsequence, after Hunt and Szymanski. Debian's dtl would do, but clang 19 refuses its header.
std::vector<CommonLine> common_lines(std::span<const std::string> before, std::span<const std::string> after) {
    std::unordered_map<std::string_view, std::vector<int>> places;
    for (int index = static_cast<int>(after.size()) - 1; index >= 0; index--) {
        places[after[index]].push_back(index);
    }
    std::vector<CommonLine> links;
    // For each length, the chain that ends earliest in `after`.
    std::vector<int> ends;
    for (int index = 0; index < std::ssize(before); index++) {
        for (const int place : places[before[index]]) {
            const auto end = std::ranges::lower_bound(ends, place, {}, [&](int link) { return links[link].after; });
            if (end != ends.end() && links[*end].after == place) {
                continue;
            }
            links.push_back({index, place, end == ends.begin() ? -1 : *(end - 1)});
            (end == ends.end() ? ends.emplace_back() : *end) = static_cast<int>(links.size()) - 1;
        }
    }
    std::vector<CommonLine> chain;
    for (int link = ends.empty() ? -1 : ends.back(); link >= 0; link = links[link].previous) {
        chain.push_back(links[link]);
    }
    std::ranges::reverse(chain);
    return chain;
}

/// "3,5" for five lines from the third. As in `diff`, an empty range has the number of the line before it.
std::string hunk_range(const Diff& diff, size_t begin, size_t end, int DiffLine::* side) {
    const auto lines_in = [&](size_t from, size_t to) {
        return std::ranges::count_if(std::span(diff).subspan(from, to - from),
                                     [&](const DiffLine& line) { return line.*side >= 0; });
    };
    const auto count = lines_in(begin, end);
    return fmt::format("{},{}", lines_in(0, begin) + (count > 0 ? 1 : 0), count);
}

std::string hunk_text(const Diff& diff, size_t begin, size_t end) {
    std::string text = fmt::format("@@ -{} +{} @@\n", hunk_range(diff, begin, end, &DiffLine::before),
                                   hunk_range(diff, begin, end, &DiffLine::after));
    for (const DiffLine& line : std::span(diff).subspan(begin, end - begin)) {
        const char sign = line.kind == DiffLine::Kind::Same ? ' ' : line.kind == DiffLine::Kind::Added ? '+' : '-';
        text += fmt::format("{}{}\n", sign, line.text);
    }
    return text;
}

std::string hunks_text(const Diff& diff, size_t reach) {
    std::vector<std::pair<size_t, size_t>> hunks;
    for (size_t index = 0; index < diff.size(); index++) {
        if (!is_change(diff[index])) {
            continue;
        }
        const size_t begin = index - std::min(index, reach);
        if (hunks.empty() || hunks.back().second < begin) {
            hunks.emplace_back(begin, 0);
        }
        hunks.back().second = std::min(index + reach + 1, diff.size());
    }
    std::string text;
    for (const auto& [begin, end] : hunks) {
        text += hunk_text(diff, begin, end);
    }
    return text;
}

} // namespace

Diff diff_lines(std::span<const std::string> before, std::span<const std::string> after) {
    Diff diff;
    int left = 0;
    int right = 0;
    const auto change_up_to = [&](std::ptrdiff_t left_end, std::ptrdiff_t right_end) {
        for (; left < left_end; left++) {
            diff.push_back({DiffLine::Kind::Removed, left, -1, before[left]});
        }
        for (; right < right_end; right++) {
            diff.push_back({DiffLine::Kind::Added, -1, right, after[right]});
        }
    };
    for (const CommonLine& line : common_lines(before, after)) {
        change_up_to(line.before, line.after);
        diff.push_back({DiffLine::Kind::Same, left++, right++, after[line.after]});
    }
    change_up_to(std::ssize(before), std::ssize(after));
    return diff;
}

Diff diff_texts(std::string_view before, std::string_view after) {
    return diff_lines(lines_for_diff(before), lines_for_diff(after));
}

Diff diff_columns(std::string_view before, std::string_view after) {
    const std::array<std::vector<std::string>, 2> lines{lines_for_diff(before), lines_for_diff(after)};
    std::array<std::vector<std::string>, 2> keys = lines;
    for (std::vector<std::string>& side : keys) {
        std::ranges::transform(side, side.begin(), unaligned);
    }
    Diff diff = diff_lines(keys[0], keys[1]);
    for (DiffLine& line : diff) {
        line.text = line.after >= 0 ? lines[1][line.after] : lines[0][line.before];
    }
    return diff;
}

bool has_changes(const Diff& diff) {
    return std::ranges::any_of(diff, is_change);
}

std::string unified_text(const Diff& diff, int context) {
    std::string text;
    for (auto line = diff.begin(); line != diff.end();) {
        if (line->kind == DiffLine::Kind::Heading) {
            text += fmt::format("=== {}\n", (line++)->text);
        }
        const auto end = std::ranges::find(line, diff.end(), DiffLine::Kind::Heading, &DiffLine::kind);
        text += hunks_text(Diff(line, end), static_cast<size_t>(context));
        line = end;
    }
    return text;
}

} // namespace lw
