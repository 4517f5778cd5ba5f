#include "engine/base/diff.h"

#include <dtl/dtl.hpp>
#include <fmt/core.h>

#include <algorithm>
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

bool is_change(const DiffLine& line) {
    return line.kind != DiffLine::Kind::Same;
}

void put_removals_first(Diff& diff) {
    for (auto run = diff.begin(); run != diff.end();) {
        run = std::find_if(run, diff.end(), is_change);
        const auto end = std::find_if_not(run, diff.end(), is_change);
        std::stable_partition(run, end, [](const DiffLine& line) { return line.kind == DiffLine::Kind::Removed; });
        run = end;
    }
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

} // namespace

Diff diff_lines(std::span<const std::string> before, std::span<const std::string> after) {
    // Numbers are quicker to compare than lines.
    std::unordered_map<std::string_view, size_t> numbers;
    const auto numbered = [&](std::span<const std::string> lines) {
        std::vector<size_t> sequence;
        for (const std::string& line : lines) {
            sequence.push_back(numbers.try_emplace(line, numbers.size()).first->second);
        }
        return sequence;
    };
    const std::vector<size_t> earlier = numbered(before);
    dtl::Diff<size_t> script(earlier, numbered(after));
    script.compose();

    Diff diff;
    int left = 0;
    int right = 0;
    for (const auto& [number, step] : script.getSes().getSequence()) {
        if (step.type == dtl::SES_ADD) {
            diff.push_back({DiffLine::Kind::Added, -1, right, after[right]});
        } else if (step.type == dtl::SES_DELETE) {
            diff.push_back({DiffLine::Kind::Removed, left, -1, before[left]});
        } else {
            diff.push_back({DiffLine::Kind::Same, left, right, after[right]});
        }
        left += step.type != dtl::SES_ADD ? 1 : 0;
        right += step.type != dtl::SES_DELETE ? 1 : 0;
    }
    put_removals_first(diff);
    return diff;
}

Diff diff_texts(std::string_view before, std::string_view after) {
    return diff_lines(lines_for_diff(before), lines_for_diff(after));
}

bool has_changes(const Diff& diff) {
    return std::ranges::any_of(diff, is_change);
}

std::string unified_text(const Diff& diff, int context) {
    const auto reach = static_cast<size_t>(context);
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

} // namespace lw
