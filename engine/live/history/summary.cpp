#include "engine/live/history/summary.h"

#include "engine/base/diff.h"
#include "engine/live/project/request_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace lw {
namespace {

std::string_view without_padding(std::string_view text) {
    constexpr std::string_view padding = " \t;";
    text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
    return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// `f.split(x, r.x, 8).parallel(y)` gives `f`, `.split(x, r.x, 8)` and `.parallel(y)`.
std::vector<std::string_view> links_of(std::string_view line) {
    std::vector<std::string_view> links;
    size_t start = 0;
    int depth = 0;
    for (size_t at = 0; at + 1 < line.size(); at++) {
        depth += line[at] == '(' ? 1 : line[at] == ')' ? -1 : 0;
        if (depth == 0 && line[at] == '.' && at > start && std::isalpha(static_cast<unsigned char>(line[at + 1]))) {
            links.push_back(line.substr(start, at - start));
            start = at;
        }
    }
    links.push_back(line.substr(start));
    return links;
}

/// From the first link of `line` that none of `others` has, to the last.
std::string own_part(std::string_view line, const std::vector<std::string_view>& others) {
    const std::vector<std::string_view> links = links_of(line);
    std::vector<std::string_view> known;
    for (const std::string_view other : others) {
        // The same call on another Func is news.
        if (const std::vector<std::string_view> its = links_of(other); its.front() == links.front() || line[0] == '.') {
            known.insert(known.end(), its.begin(), its.end());
        }
    }
    const auto is_own = [&](std::string_view link) { return std::ranges::count(known, link) == 0; };
    const auto first = std::ranges::find_if(links, is_own);
    if (first == links.end()) {
        return {};
    }
    const auto end = std::find_if(links.rbegin(), links.rend(), is_own).base();
    return fmt::format("{}", fmt::join(first, end, "")).substr(first->starts_with('.') ? 1 : 0);
}

/// The least is the most telling: a call, other code, a declaration that a call needs, a comment or a brace.
int dullness(std::string_view line) {
    const bool has_word = std::ranges::any_of(line, [](unsigned char c) { return std::isalnum(c) != 0; });
    if (!has_word || line.starts_with("//") || line.starts_with("/*") || line.starts_with('*')) {
        return 3;
    }
    if (line.starts_with("Var ") || line.starts_with("RVar ")) {
        return 2;
    }
    return line.starts_with('.') || links_of(line).size() > 1 ? 0 : 1;
}

std::vector<std::string_view> lines_of_kind(const Diff& diff, DiffLine::Kind kind) {
    std::vector<std::string_view> lines;
    for (const DiffLine& line : diff) {
        if (line.kind == kind && !without_padding(line.text).empty()) {
            lines.push_back(without_padding(line.text));
        }
    }
    return lines;
}

std::string summarise_diff(const Diff& diff) {
    const std::vector<std::string_view> added = lines_of_kind(diff, DiffLine::Kind::Added);
    const std::vector<std::string_view> removed = lines_of_kind(diff, DiffLine::Kind::Removed);
    std::vector<std::pair<int, std::string>> candidates;
    const auto consider = [&](char sign, const auto& lines, const auto& others) {
        for (const std::string_view line : lines) {
            if (const std::string part = own_part(line, others); !part.empty()) {
                candidates.emplace_back(dullness(line), fmt::format("{} {}", sign, part));
            }
        }
    };
    consider('+', added, removed);
    consider('-', removed, added);
    if (candidates.empty()) {
        return has_changes(diff) ? "only spacing or order" : "";
    }
    return std::ranges::min_element(candidates, {}, &std::pair<int, std::string>::first)->second;
}

} // namespace

std::string summarise_edit(const Request& before, const Request& after) {
    // A file that comes or goes says less than the line that brings it.
    Request earlier = before;
    Request later = after;
    std::erase_if(earlier.files, [&](const auto& file) { return !after.files.contains(file.first); });
    std::erase_if(later.files, [&](const auto& file) { return !before.files.contains(file.first); });
    const std::string summary = summarise_diff(diff_sources(earlier, later));
    return summary.empty() ? summarise_diff(diff_sources(before, after)) : summary;
}

} // namespace lw
