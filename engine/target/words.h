#pragma once

// Private to the files that read targets.

#include "engine/target/registry.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>

namespace lw {

/// Never leaves this folder: callers get its message.
struct BadTarget : std::runtime_error {
    template <typename... Values>
    explicit BadTarget(fmt::format_string<Values...> format, Values&&... values)
        : std::runtime_error(fmt::format(format, std::forward<Values>(values)...)) {}
};

/// With the empty ones, but none for an empty text.
inline std::vector<std::string> split_words(std::string_view text, char separator) {
    std::vector<std::string> words;
    for (const auto piece : std::views::split(text, separator)) {
        words.emplace_back(piece.begin(), piece.end());
    }
    return words;
}

bool is_among(std::string_view word, const std::ranges::range auto& words) {
    return std::ranges::find(words, word) != std::ranges::end(words);
}

/// "did you mean 'x'?", or else `otherwise`, or without that a list of them all.
std::string suggestion(std::string_view word, const std::vector<std::string>& known, std::string_view otherwise = {});

/// `x86-64-linux`.
std::string machine_name(const Target& target);

/// A target as it was written, in any of the forms.
struct TargetWords {
    struct Option {
        std::string name;
        /// Absent if only the name was written.
        std::optional<std::string> text;
        /// JSON says what type a value has.
        std::optional<OptionType> type;
    };

    /// Kinds, and at most one of Halide's strings.
    std::vector<std::string> heads;
    std::vector<std::string> features;
    std::vector<Option> options;
};

TargetWords read_json_target(std::string_view text);

// The steps from words to a target, in their order. Each throws BadTarget.

void assign_kind(Target& target, const TargetKind& kind);
void assign_option(Target& target, const TargetWords::Option& given);
/// Follows `mtriple` and `march`. Another machine has none of the old one's instruction sets.
void settle_machine(Target& target);
void add_feature(Target& target, const std::string& feature);
/// Checks the options against the machine, and brings the features and the device's kind into line with them.
void settle_features(Target& target);

} // namespace lw
