#include "engine/export/code/library/texts.h"

#include "engine/backend/source/c/names.h"
#include "engine/export/code/assets/assets.h"
#include "engine/export/code/library/identifiers.h"

#include <algorithm>
#include <filesystem>

namespace lw {
namespace {

/// Takes the first line off the text, and gives it without its end.
std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

size_t end_of_string(std::string_view line, size_t begin) {
    size_t at = begin + 1;
    while (at < line.size() && line[at] != '"') {
        at += line[at] == '\\' ? 2 : 1;
    }
    return std::min(at + 1, line.size());
}

std::optional<Listing::Style> style_of_word(std::string_view word, bool is_called) {
    if (word[0] >= '0' && word[0] <= '9') {
        return Listing::Style::Number;
    }
    if (source::is_c_keyword(word) || word[0] == '#') {
        return Listing::Style::Keyword;
    }
    if (word.ends_with("_t")) {
        return Listing::Style::Type;
    }
    return is_called ? std::optional(Listing::Style::Call) : std::nullopt;
}

/// Comments end on the line on which they begin.
std::vector<Listing::Token> tokens_of_c(std::string_view line) {
    constexpr std::string_view letters = "#0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    std::vector<Listing::Token> tokens;
    for (size_t at = 0, end = 0; at < line.size(); at = end) {
        std::optional<Listing::Style> style;
        end = std::min(line.find_first_not_of(letters, at), line.size());
        if (end > at) {
            style = style_of_word(line.substr(at, end - at), line.substr(end).starts_with('('));
        } else if (line.substr(at).starts_with("/*")) {
            end = std::min(line.find("*/", at), line.size() - 2) + 2;
            style = Listing::Style::Comment;
        } else {
            end = line[at] == '"' ? end_of_string(line, at) : at + 1;
        }
        if (style) {
            tokens.push_back({static_cast<uint32_t>(at), static_cast<uint32_t>(end), *style});
        }
    }
    return tokens;
}

} // namespace

std::string opening_comment(const Subject& subject, std::string_view what) {
    const std::string file = std::filesystem::path(subject.document.path).filename();
    return fmt::format("/* {}{}{}: {}. */\n", export_mark, file.empty() ? "" : " from ", comment_text(file), what);
}

std::string joined_asset(const std::string& path, const std::vector<std::string>& left_out) {
    constexpr std::string_view include = "#include \"";
    std::string joined;
    for (std::string_view rest = export_asset(path); !rest.empty();) {
        const std::string_view line = take_line(rest);
        if (!line.starts_with(include) || line.ends_with("\"HalideRuntime.h\"")) {
            joined.append(line).append("\n");
            continue;
        }
        const std::string name(line.substr(include.size(), line.rfind('"') - include.size()));
        if (std::ranges::count(left_out, name) == 0) {
            joined += joined_asset((std::filesystem::path(path).parent_path() / name).lexically_normal(), left_out);
        }
    }
    return joined;
}

void add_c_text(Listing& listing, std::string_view text) {
    while (!text.empty()) {
        std::string_view line = take_line(text);
        const size_t depth = std::min(line.find_first_not_of(' '), line.size()) / 2;
        line.remove_prefix(2 * depth);
        listing.lines.push_back(
            {.depth = static_cast<int>(depth), .text = std::string(line), .tokens = tokens_of_c(line)});
    }
}

} // namespace lw
