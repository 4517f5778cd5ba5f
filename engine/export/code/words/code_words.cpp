#include "engine/export/code/words/code_words.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw {
namespace {

bool is_plain_identifier(std::string_view word) {
    constexpr std::string_view allowed = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return !word.empty() && word.find_first_not_of(allowed) == std::string_view::npos &&
           (word.front() < '0' || word.front() > '9');
}

} // namespace

std::optional<CodeFormat> code_format_named(std::string_view word) {
    const auto* found = std::ranges::find(code_formats, word, &FormatWords::word);
    return found == code_formats.end() ? std::nullopt : std::optional(found->format);
}

std::optional<CodeForm> code_form_named(std::string_view word) {
    const auto* found = std::ranges::find(code_forms, word, &FormWords::word);
    return found == code_forms.end() ? std::nullopt : std::optional(found->form);
}

std::optional<std::string> fault_in_function_name(std::string_view name) {
    for (std::string_view rest = name;;) {
        const size_t end = rest.find("::");
        if (!is_plain_identifier(rest.substr(0, end))) {
            return fmt::format("'{}' is not a function's name: write an identifier of ASCII letters, digits and '_', "
                               "as in blur or filters::blur",
                               name);
        }
        if (end == std::string_view::npos) {
            return std::nullopt;
        }
        rest.remove_prefix(end + 2);
    }
}

} // namespace lw
