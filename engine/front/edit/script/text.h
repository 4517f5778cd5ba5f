#pragma once

#include "engine/front/assist/tokens.h"

namespace lw::edit {

/// The text of one file, with its tokens and its habits of layout. Offsets are bytes.
class Text {
public:
    /// The text must outlive it.
    explicit Text(std::string_view all, FileId file = FileId{0});

    std::string_view all() const { return all_; }
    const assist::Tokens& tokens() const { return tokens_; }
    std::string_view slice(uint32_t begin, uint32_t end) const { return all_.substr(begin, end - begin); }
    /// Empty for a span of another file.
    std::string_view operator[](Span span) const { return owns(span) ? slice(span.begin, span.end) : ""; }
    FileId file() const { return file_; }
    bool owns(Span span) const { return span.file == file_; }
    /// A token's own span does not say which file it is in.
    Span span_of(int first, int last) const { return {file_, tokens_[first].span.begin, tokens_[last].span.end}; }
    Span span_of(int token) const { return span_of(token, token); }

    int token_starting(uint32_t offset) const { return tokens_.before(offset + 1); }
    int token_ending(uint32_t offset) const { return tokens_.before(offset); }
    /// The end of the last token before an offset, and the start of the first one at or after it.
    uint32_t code_before(uint32_t offset) const { return tokens_[tokens_.before(offset)].span.end; }
    uint32_t code_after(uint32_t offset) const;
    /// What stands between the commas of the bracket that a span ends with.
    std::vector<Span> arguments(Span call) const;
    /// The tokens that are this word.
    std::vector<int> uses(std::string_view word, uint32_t begin = 0, uint32_t end = UINT32_MAX) const;
    bool mentions(std::string_view word, Span span) const {
        return owns(span) && !uses(word, span.begin, span.end).empty();
    }
    /// The words of a span, but for those that follow a dot.
    std::vector<std::string_view> names_in(Span span) const;
    /// A `//` comment is given without its line's end.
    std::vector<Span> comments(uint32_t begin, uint32_t end) const;

    uint32_t line_start(uint32_t offset) const;
    /// Before the line's ending.
    uint32_t line_end(uint32_t offset) const;
    uint32_t next_line(uint32_t offset) const;
    std::string indent_at(uint32_t offset) const;
    /// Whether only blanks stand before it on its line.
    bool starts_line(uint32_t offset) const;
    /// Whether only blanks and whole comments follow it on its line.
    bool ends_line(uint32_t offset) const;
    /// Where a line that follows this offset's would be put: past a comment beside it, unless code follows.
    uint32_t end_of_remarks(uint32_t offset) const { return ends_line(offset) ? line_end(offset) : offset; }
    /// The lines of a span, with the first one's indentation taken off them all.
    std::vector<std::string> lines_of(Span span) const;

    const std::string& newline() const { return newline_; }
    /// One level.
    const std::string& indent() const { return indent_; }
    /// How long a line may grow.
    size_t width() const { return width_; }

private:
    std::string usual_indent() const;

    std::string_view all_;
    FileId file_;
    assist::Tokens tokens_;
    std::string newline_;
    std::string indent_;
    size_t width_ = 0;
};

} // namespace lw::edit
