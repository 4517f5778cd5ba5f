#include "engine/lessons/reading/loop_pattern.h"

#include "engine/analysis/nest.h"
#include "engine/lessons/reading/mistakes.h"
#include "engine/live/bindings/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace lw::grading {
namespace {

std::optional<LoopKind> kind_named(const std::string& word) {
    std::vector<std::string> words;
    for (int kind = 0; kind <= static_cast<int>(LoopKind::GpuLane); kind++) {
        if (words.emplace_back(loop_word(static_cast<LoopKind>(kind))) == word) {
            return static_cast<LoopKind>(kind);
        }
    }
    if (words.emplace_back("any") != word) {
        throw LessonError(fmt::format("'{}' is no kind of loop{}", word, suggestion(word, words)));
    }
    return {};
}

/// Takes the word with which `rest` begins, and the spaces after them.
std::string take_word(std::string_view& rest) {
    std::string word(rest.substr(0, rest.find_first_of(" \t\n+")));
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\n", word.size()), rest.size()));
    return word;
}

bool starts_name(std::string_view rest) {
    return !rest.empty() && (std::isalpha(static_cast<unsigned char>(rest[0])) != 0 || rest[0] == '_');
}

WantedLoop parse_loop(std::string_view whole) {
    whole.remove_prefix(std::min(whole.find_first_not_of(" \t\n"), whole.size()));
    std::string_view rest = whole;
    const std::string first = take_word(rest);
    if (first.empty()) {
        throw LessonError("a loop is missing; write loops such as 'for y > vector x 8', or '...' for any");
    }
    WantedLoop loop{.is_gap = first == "..." || first == "…"};
    if (!loop.is_gap) {
        loop.kind = kind_named(first);
        for (bool has_more = starts_name(rest); has_more;) {
            loop.along.insert(take_word(rest));
            std::string_view after_plus = rest.substr(rest.starts_with('+') ? 1 : rest.size());
            after_plus.remove_prefix(std::min(after_plus.find_first_not_of(' '), after_plus.size()));
            has_more = starts_name(after_plus);
            rest = has_more ? after_plus : rest;
        }
        std::string_view after_trips = rest;
        if (const std::optional<int32_t> trips = parse_coordinate(take_word(after_trips)); trips > 0) {
            loop.trips = *trips;
            rest = after_trips;
        }
    }
    if (!rest.empty()) {
        throw LessonError(fmt::format("'{}' is out of place; a loop is a kind, then perhaps a Var, then perhaps its "
                                      "trips, and '>' stands between two",
                                      rest));
    }
    return loop;
}

} // namespace

LoopPattern parse_loop_pattern(const std::string& text) {
    LoopPattern pattern{text};
    for (const std::string_view part : split_at(text, ">")) {
        pattern.loops.push_back(parse_loop(part));
    }
    return pattern;
}

} // namespace lw::grading
