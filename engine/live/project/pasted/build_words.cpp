#include "engine/live/project/pasted/build_words.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

namespace lw::build {
namespace {

constexpr std::string_view white_space = " \t\r\n";
/// Variables may be defined in terms of each other, or of themselves.
constexpr int deepest_expansion = 8;
constexpr size_t most_expanded_bytes = 16'000;

bool is_name_character(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Web pages and word processors put these in place of what a shell needs.
std::string in_plain_characters(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, char>, 7> stand_ins{
        {{"“", '"'}, {"”", '"'}, {"‘", '\''}, {"’", '\''}, {"–", '-'}, {"\u00A0", ' '}, {"\uFEFF", ' '}}};
    std::string plain;
    while (!text.empty()) {
        const auto* found =
            std::ranges::find_if(stand_ins, [&](const auto& any) { return text.starts_with(any.first); });
        plain += found == stand_ins.end() ? text.front() : found->second;
        text.remove_prefix(found == stand_ins.end() ? 1 : found->first.size());
    }
    return plain;
}

/// Of the variable that the text starts with, or 0.
size_t variable_length(std::string_view text) {
    if (text.starts_with('`')) {
        return std::min(text.find('`', 1), text.size() - 1) + 1;
    }
    if (text.size() < 2 || text[0] != '$') {
        return 0;
    }
    if (text[1] != '(' && text[1] != '{' && !(text[1] == '<' && text.find('>') < text.find_first_of(white_space))) {
        const auto name =
            static_cast<size_t>(std::ranges::find_if_not(text.substr(1), is_name_character) - text.begin());
        return name > 1 ? name : std::string_view("@*<^?").find(text[1]) != std::string_view::npos ? 2 : 0;
    }
    const char closer = text[1] == '(' ? ')' : text[1] == '{' ? '}' : '>';
    int depth = 0;
    for (size_t at = 1; at < text.size(); at++) {
        depth += text[at] == text[1] ? 1 : text[at] == closer ? -1 : 0;
        if (depth == 0 || text[at] == '\n') {
            return depth == 0 ? at + 1 : at;
        }
    }
    return text.size();
}

/// Takes words off the front of a text.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest(text) {}

    /// Past blanks, continued lines and a comment, but not past the end of a line.
    void skip_blanks() {
        while (!rest.empty()) {
            if (const size_t continued = continuation_length()) {
                rest.remove_prefix(continued);
            } else if (rest.starts_with("\\ ")) {
                // It lost its line's end on the way here.
                rest.remove_prefix(2);
            } else if (rest.front() == '#') {
                rest.remove_prefix(std::min(rest.find('\n'), rest.size()));
            } else if (rest.front() == ' ' || rest.front() == '\t' || rest.front() == '\r') {
                rest.remove_prefix(1);
            } else {
                return;
            }
        }
    }

    /// Up to white space or one of `ends`.
    std::string word(std::string_view ends, std::string_view quotes) {
        std::string found;
        char quote = 0;
        while (!rest.empty()) {
            const char c = rest.front();
            const bool is_end = white_space.find(c) != std::string_view::npos || ends.find(c) != std::string_view::npos;
            if (quote == 0 && (is_end || continuation_length() > 0)) {
                break;
            }
            size_t length = std::max<size_t>(variable_length(rest), 1);
            if (quote == 0 ? quotes.find(c) != std::string_view::npos : c == quote) {
                quote = quote == 0 ? c : '\0';
            } else if (c == '\\' && quote != '\'' && rest.size() > 1 && !is_name_character(rest[1])) {
                found += rest[1] == '\n' ? "" : rest.substr(1, 1);
                length = 2;
            } else {
                found += rest.substr(0, length);
            }
            rest.remove_prefix(length);
        }
        return found;
    }

    std::string_view rest;

private:
    size_t continuation_length() const {
        if (!rest.starts_with('\\')) {
            return 0;
        }
        const size_t next = std::min(rest.find_first_not_of(" \t\r", 1), rest.size());
        return next == rest.size() ? next : rest[next] == '\n' ? next + 1 : 0;
    }
};

/// Without a prompt, make's `@`, and redirections.
Words tidied(Words words) {
    if (!words.empty() && (words.front() == "$" || words.front() == "%" || words.front() == ">")) {
        words.erase(words.begin());
    }
    if (!words.empty() && words.front().starts_with('@')) {
        words.front().erase(0, 1);
    }
    const auto redirects = [](const std::string& word) { return word.starts_with('>') || word.starts_with("2>"); };
    words.erase(std::ranges::find_if(words, redirects), words.end());
    return words;
}

Words cmake_arguments(Scanner& scanner) {
    Words arguments;
    for (int depth = 1; depth > 0 && !scanner.rest.empty(); scanner.skip_blanks()) {
        const char c = scanner.rest.front();
        if (c == '(' || c == ')' || c == ';' || c == '#' || white_space.find(c) != std::string_view::npos) {
            depth += c == '(' ? 1 : c == ')' ? -1 : 0;
            scanner.rest.remove_prefix(c == '#' ? 0 : 1);
            continue;
        }
        // A quoted list is a list all the same to the functions that take it.
        const std::string list = scanner.word("();", "\"");
        for (size_t begin = 0; begin < list.size();) {
            const size_t end = std::min(list.find(';', begin), list.size());
            arguments.push_back(list.substr(begin, end - begin));
            begin = end + 1;
        }
    }
    return arguments;
}

std::optional<Words> value_of(std::string_view variable, const Variables& variables) {
    const bool is_bracketed = variable.size() > 2 && (variable.ends_with(')') || variable.ends_with('}'));
    const auto found =
        variables.find(std::string(is_bracketed ? variable.substr(2, variable.size() - 3) : variable.substr(1)));
    return found == variables.end() ? std::nullopt : std::optional(found->second);
}

/// A value of several words joins its first to what stands before it, and its last to what follows.
void expand_once(std::string_view word, const Variables& variables, Words& out) {
    out.emplace_back();
    while (!word.empty()) {
        const size_t length = variable_length(word);
        const std::string_view part = word.substr(0, std::max<size_t>(length, 1));
        const Words value = (length > 0 ? value_of(part, variables) : std::nullopt).value_or(Words{std::string(part)});
        for (size_t index = 0; index < value.size(); index++) {
            (index == 0 ? out.back() : out.emplace_back()) += value[index];
        }
        word.remove_prefix(part.size());
    }
    if (out.back().empty()) {
        out.pop_back();
    }
}

} // namespace

Words after(const Words& words, size_t count) {
    return {words.begin() + static_cast<std::ptrdiff_t>(std::min(count, words.size())), words.end()};
}

std::vector<Words> shell_commands(std::string_view text) {
    constexpr std::string_view separators = ";&|\n";
    const std::string plain = in_plain_characters(text);
    Scanner scanner(plain);
    std::vector<Words> commands(1);
    for (scanner.skip_blanks(); !scanner.rest.empty(); scanner.skip_blanks()) {
        if (separators.find(scanner.rest.front()) != std::string_view::npos) {
            scanner.rest.remove_prefix(1);
            commands.emplace_back();
        } else {
            commands.back().push_back(scanner.word(separators, "\"'"));
        }
    }
    std::ranges::transform(commands, commands.begin(), tidied);
    std::erase(commands, Words());
    return commands;
}

std::vector<Words> cmake_calls(std::string_view text) {
    const std::string plain = in_plain_characters(text);
    Scanner scanner(plain);
    std::vector<Words> calls;
    for (scanner.skip_blanks(); !scanner.rest.empty(); scanner.skip_blanks()) {
        const std::string_view rest = scanner.rest;
        std::string name(rest.begin(), std::ranges::find_if_not(rest, is_name_character));
        const size_t open = rest.find_first_not_of(" \t", name.size());
        if (name.empty() || open == std::string_view::npos || rest[open] != '(') {
            scanner.rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
            continue;
        }
        scanner.rest.remove_prefix(open + 1);
        std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
        Words& call = calls.emplace_back(cmake_arguments(scanner));
        call.insert(call.begin(), std::move(name));
    }
    // Make's conditions look like calls.
    std::erase_if(calls, [](const Words& call) { return call.front() == "ifeq" || call.front() == "ifneq"; });
    return calls;
}

Words expanded(const Words& words, const Variables& variables) {
    Words now = words;
    for (int depth = 0; depth < deepest_expansion; depth++) {
        Words next;
        for (const std::string& word : now) {
            expand_once(word, variables, next);
        }
        if (next == now || fmt::formatted_size("{}", fmt::join(next, " ")) > most_expanded_bytes) {
            break;
        }
        now = std::move(next);
    }
    return now;
}

std::string variable_in(const std::string& word) {
    for (size_t at = 0; at < word.size(); at++) {
        if (const size_t length = variable_length(std::string_view(word).substr(at))) {
            return word.substr(at, length);
        }
    }
    return {};
}

} // namespace lw::build
