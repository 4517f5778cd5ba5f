#include "engine/backend/source/c/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace lw::source {
namespace {

std::set<std::string_view> set_of_words(std::string_view text) {
    std::set<std::string_view> words;
    for (const auto word : std::views::split(text, ' ')) {
        words.emplace(word.begin(), word.end());
    }
    return words;
}

bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

} // namespace

bool is_c_keyword(std::string_view word) {
    static const std::set<std::string_view> keywords = set_of_words(
        "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
        "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
        "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline "
        "int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
        "register "
        "reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch "
        "template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using "
        "virtual void volatile while xor xor_eq");
    return keywords.contains(word);
}

bool is_reserved_in_c(std::string_view word) {
    static const std::set<std::string_view> macros =
        set_of_words("E2BIG I cdecl complex errno far i386 imaginary interface linux math_errhandling mips near "
                     "noreturn pascal pixel "
                     "sched_priority small sparc stderr stdin stdout sun unix vector");
    const bool looks_like_macro = word.size() > 1 && is_capital(word[0]) && (is_capital(word[1]) || word[1] == '_');
    const auto begins_it = [&](std::string_view prefix) { return word.starts_with(prefix); };
    constexpr std::string_view prefixes[] = {"lw_", "halide_", "si_", "sa_", "sigev_", "st_"};
    // As `hipStreamDefault` is, in the headers of a GPU's API.
    const std::string_view head = word.substr(0, std::ranges::find_if(word, is_capital) - word.begin());
    const bool is_of_gpu = head != word && (head == "hip" || head == "cuda" || head == "cu" || head == "cl");
    return macros.contains(word) || looks_like_macro || is_of_gpu || word.ends_with("_t") ||
           std::ranges::any_of(prefixes, begins_it);
}

std::string c_string(std::string_view text) {
    std::string quoted = "\"";
    for (const unsigned char c : text) {
        if (c == '"' || c == '\\' || (c == '?' && quoted.back() == '?')) {
            quoted += {'\\', static_cast<char>(c)};
        } else if (c == '\n') {
            quoted += "\\n";
        } else if (c < ' ' || c > '~') {
            quoted += fmt::format("\\{:03o}", c);
        } else {
            quoted += static_cast<char>(c);
        }
    }
    return quoted + '"';
}

} // namespace lw::source
