#include "engine/front/edit/switched_off.h"

#include "engine/front/edit/placing/places.h"

namespace lw {
namespace {

using assist::Tokens;
using edit::Text;

/// A statement is not looked for in more lines of comment than this.
constexpr size_t most_lines = 16;

/// Takes away the marks of these comments, each with the space that pads it.
TextEdit unmarked(const Text& text, std::span<const Span> comments) {
    TextEdit edit;
    for (const Span comment : comments) {
        const std::string_view whole = text[comment];
        const uint32_t opener = whole.substr(2).starts_with(' ') ? 3 : 2;
        edit.replace(comment.begin, comment.begin + opener, "");
        if (whole.starts_with("/*") && whole.size() >= opener + 3) {
            edit.replace(comment.end - (whole.ends_with(" */") ? 3 : 2), comment.end, "");
        }
    }
    return edit;
}

std::string code_in(const Text& text, std::span<const Span> comments) {
    std::string code;
    for (const Span comment : comments) {
        const bool is_block = text[comment].starts_with("/*") && text[comment].size() >= 4;
        code.append(text.slice(comment.begin + 2, comment.end - (is_block ? 2 : 0))).append("\n");
    }
    return code;
}

bool starts_directive(const Tokens& tokens, int dot) {
    return tokens[dot].is(".") && tokens[dot + 2].is("(") && tokens.is_closed(dot + 2) &&
           edit::is_directive_name(tokens[dot + 1].text);
}

/// Past `f`, `levels[2]` or `f.update(0)`.
int end_of_subject(const Tokens& tokens, int first) {
    int index = first;
    while (index < tokens.size() && !starts_directive(tokens, index)) {
        const bool is_name = tokens.is_word(index) && (index == first || tokens.is_among(index - 1, ". -> ::"));
        if (!is_name && (index == first || !tokens.is_among(index, ". -> :: ( ["))) {
            break;
        }
        index = tokens.skip(index);
    }
    return index;
}

/// The subject of the statement that an offset is in the middle of.
std::string subject_at(const Text& text, uint32_t offset) {
    const Tokens& tokens = text.tokens();
    const int last = tokens.before(offset);
    int first = last;
    while (first > 0 && (tokens.is_among(first, ") ] . -> ::") || tokens.is_among(first - 1, ". -> ::"))) {
        first = tokens.is_among(first, ") ]") ? tokens.start_of(first) - 1 : first - 1;
    }
    return tokens.text_of({first, std::min(end_of_subject(tokens, first) - 1, last)});
}

std::optional<SwitchedOff> read_comments(const Text& text, std::span<const Span> comments) {
    const std::string code = code_in(text, comments);
    const Tokens tokens(code);
    const int first = end_of_subject(tokens, 0);
    int end = first;
    while (tokens[end].is(".") && tokens.is_word(end + 1) && tokens[end + 2].is("(") && tokens.is_closed(end + 2)) {
        end = tokens.skip(end + 2);
    }
    const bool is_statement = first > 0;
    const bool ends_well = is_statement ? tokens[end].is(";") && end + 1 == tokens.size() : end == tokens.size();
    const bool follows_statement = text.tokens().is_among(text.tokens().before(comments.front().begin), "; { }");
    if (!starts_directive(tokens, first) || !ends_well || (!is_statement && follows_statement)) {
        return std::nullopt;
    }
    return SwitchedOff{front::join(comments.front(), comments.back()), tokens.text_of({first + 1, end - 1}),
                       is_statement ? tokens.text_of({0, first - 1}) : subject_at(text, comments.front().begin)};
}

/// How many `//` comments stand on the lines from this one's on, with nothing else.
size_t paragraph_length(const Text& text, std::span<const Span> comments) {
    size_t count = 1;
    while (count < std::min(comments.size(), most_lines) && text[comments[count - 1]].starts_with("//") &&
           text[comments[count]].starts_with("//") && text.starts_line(comments[count].begin) &&
           text.line_start(comments[count].begin) == text.next_line(comments[count - 1].end)) {
        count++;
    }
    return count;
}

} // namespace

std::vector<SwitchedOff> switched_off(std::string_view source, FileId file) {
    const Text text(source, file);
    const std::vector<Span> comments = text.comments(0, static_cast<uint32_t>(source.size()));
    std::vector<SwitchedOff> found;
    for (std::span<const Span> rest = comments; !rest.empty();) {
        const size_t longest = paragraph_length(text, rest);
        size_t taken = 1;
        for (size_t count = 1; count <= longest; count++) {
            if (std::optional<SwitchedOff> directive = read_comments(text, rest.first(count))) {
                found.push_back(std::move(*directive));
                taken = count;
                break;
            }
        }
        rest = rest.subspan(taken);
    }
    return found;
}

std::vector<SwitchedOff> switched_off(const Sources& sources) {
    std::vector<SwitchedOff> found;
    for (FileId file{0}; file.index < sources.size(); file.index++) {
        std::ranges::move(switched_off(sources[file].text(), file), std::back_inserter(found));
    }
    return found;
}

TextEdit switch_on(std::string_view source, Span comment) {
    const std::vector<SwitchedOff> all = switched_off(source, comment.file);
    if (std::ranges::count(all, comment, &SwitchedOff::comment) == 0) {
        return {};
    }
    const Text text(source, comment.file);
    return unmarked(text, text.comments(comment.begin, comment.end));
}

} // namespace lw
