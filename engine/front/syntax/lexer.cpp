#include "engine/front/syntax/token.h"
#include "engine/pipeline/algorithm/rejection.h"

#include <algorithm>
#include <charconv>
#include <limits>

namespace lw::front {
namespace {

constexpr std::string_view long_punctuation[] = {"<<=", ">>=", "...", "::", "->", "++", "--", "<<",
                                                 ">>",  "<=",  ">=",  "==", "!=", "&&", "||", "+=",
                                                 "-=",  "*=",  "/=",  "%=", "&=", "|=", "^=", "##"};
constexpr std::string_view single_punctuation = "()[]{},;?~";
constexpr std::string_view operator_characters = "<>.:-+=!&|*/%^#";

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || is_digit(c);
}

class Lexer {
public:
    Lexer(std::string_view text, FileId file) : text_(text), file_(file) {}

    std::vector<Token> run() {
        std::vector<Token> tokens;
        tokens.reserve(text_.size() / 4);
        at_ = text_.starts_with("\xEF\xBB\xBF") ? 3 : 0;
        while (true) {
            const size_t before = at_;
            const bool starts_line = skip_space() || tokens.empty();
            if (at_ >= text_.size()) {
                return tokens;
            }
            const size_t begin = at_;
            const Token::Kind kind = scan();
            tokens.push_back({kind, starts_line, begin != before, text_.substr(begin, at_ - begin), span(begin, at_)});
        }
    }

private:
    char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
    Span span(size_t begin, size_t end) const {
        return {file_, static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
    }

    bool skip_continuation() {
        const size_t length = peek(1) == '\r' && peek(2) == '\n' ? 3 : 2;
        if (peek() != '\\' || peek(length - 1) != '\n') {
            return false;
        }
        at_ += length;
        return true;
    }

    /// Says whether a line ended.
    bool skip_space() {
        bool line_ended = false;
        while (at_ < text_.size()) {
            const char c = peek();
            if (c == ' ' || (c >= '\t' && c <= '\r')) {
                line_ended = line_ended || c == '\n' || c == '\r';
                at_++;
            } else if (c == '/' && peek(1) == '/') {
                while (at_ < text_.size() && peek() != '\n' && peek() != '\r') {
                    at_ += skip_continuation() ? 0 : 1;
                }
            } else if (c == '/' && peek(1) == '*') {
                const size_t close = text_.find("*/", at_ + 2);
                if (close == std::string_view::npos) {
                    throw Rejection(span(at_, at_ + 2), "this comment is never closed with '*/'");
                }
                at_ = close + 2;
            } else if (!skip_continuation()) {
                break;
            }
        }
        return line_ended;
    }

    Token::Kind scan() {
        const char c = peek();
        if (is_digit(c) || (c == '.' && is_digit(peek(1)))) {
            return scan_number();
        }
        if (c == 'R' && peek(1) == '"') {
            return scan_raw_string();
        }
        if (is_word_character(c)) {
            while (is_word_character(peek())) {
                at_++;
            }
            return Token::Kind::Word;
        }
        if (c == '"' || c == '\'') {
            return scan_quoted(c);
        }
        return scan_punctuation();
    }

    Token::Kind scan_number() {
        for (at_++;; at_++) {
            const char c = peek();
            const char previous = static_cast<char>(text_[at_ - 1] | 0x20);
            const bool is_exponent_sign = (c == '+' || c == '-') && (previous == 'e' || previous == 'p');
            if (!is_word_character(c) && c != '.' && !is_exponent_sign && !(c == '\'' && is_word_character(peek(1)))) {
                return Token::Kind::Number;
            }
        }
    }

    Token::Kind scan_quoted(char quote) {
        for (at_++; at_ < text_.size() && peek() != '\n'; at_++) {
            if (peek() == quote) {
                at_++;
                return quote == '"' ? Token::Kind::String : Token::Kind::Character;
            }
            at_ += peek() == '\\' && at_ + 1 < text_.size() && peek(1) != '\n' ? 1 : 0;
        }
        return Token::Kind::Invalid;
    }

    Token::Kind scan_raw_string() {
        const size_t open = text_.find('(', at_);
        const size_t tag_length = open == std::string_view::npos ? open : open - at_ - 2;
        const size_t close = tag_length > 16
                                 ? std::string_view::npos
                                 : text_.find(")" + std::string(text_.substr(at_ + 2, tag_length)) + "\"", open);
        if (close == std::string_view::npos) {
            throw Rejection(span(at_, at_ + 2), "this raw string is never closed");
        }
        at_ = close + tag_length + 2;
        return Token::Kind::String;
    }

    Token::Kind scan_punctuation() {
        const std::string_view rest = text_.substr(at_++);
        if (single_punctuation.find(rest[0]) != std::string_view::npos) {
            return Token::Kind::Punctuation;
        }
        if (operator_characters.find(rest[0]) == std::string_view::npos) {
            while ((static_cast<unsigned char>(peek()) & 0xC0) == 0x80) {
                at_++;
            }
            return Token::Kind::Invalid;
        }
        for (const std::string_view spelling : long_punctuation) {
            if (spelling[0] == rest[0] && rest.starts_with(spelling)) {
                at_ += spelling.size() - 1;
                break;
            }
        }
        return Token::Kind::Punctuation;
    }

    std::string_view text_;
    FileId file_;
    size_t at_ = 0;
};

std::optional<NumberLiteral> read_real(std::string_view digits, bool is_hex) {
    NumberLiteral number{NumberLiteral::Kind::Double};
    const auto format = is_hex ? std::chars_format::hex : std::chars_format::general;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number.real, format);
    const std::string_view suffix(end, digits.data() + digits.size());
    if (suffix == "f") {
        number = {NumberLiteral::Kind::Float, 0, static_cast<float>(number.real)};
    }
    return error == std::errc() && (suffix.empty() || suffix == "f" || suffix == "l") ? std::optional(number)
                                                                                      : std::nullopt;
}

std::optional<NumberLiteral> read_integer(std::string_view digits, int base) {
    NumberLiteral number;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number.integer, base);
    const std::string_view suffix(end, digits.data() + digits.size());
    constexpr std::string_view suffixes[] = {"", "u", "l", "ul", "lu", "ll", "ull", "llu"};
    if (error != std::errc() || std::ranges::count(suffixes, suffix) == 0) {
        return std::nullopt;
    }
    const bool is_unsigned = suffix.find('u') != std::string_view::npos;
    const bool is_long = suffix.find('l') != std::string_view::npos;
    if (!is_long && !is_unsigned && number.integer <= std::numeric_limits<int32_t>::max()) {
        number.kind = NumberLiteral::Kind::Int;
    } else if (!is_long && (is_unsigned || base != 10) && number.integer <= std::numeric_limits<uint32_t>::max()) {
        number.kind = NumberLiteral::Kind::Unsigned;
    } else if (!is_unsigned && number.integer <= std::numeric_limits<int64_t>::max()) {
        number.kind = NumberLiteral::Kind::Long;
    } else {
        number.kind = NumberLiteral::Kind::UnsignedLong;
    }
    return number;
}

/// Takes what follows a backslash off the front of `rest`.
char read_escape(std::string_view& rest, Span span) {
    constexpr std::string_view letters = "ntrabfv\\'\"?";
    constexpr std::string_view meanings = "\n\t\r\a\b\f\v\\'\"?";
    if (const size_t found = letters.find(rest[0]); found != std::string_view::npos) {
        rest.remove_prefix(1);
        return meanings[found];
    }
    const bool is_hex = rest[0] == 'x';
    const std::string_view digits = is_hex ? rest.substr(1) : rest.substr(0, 3);
    unsigned char code = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), code, is_hex ? 16 : 8);
    if (error != std::errc()) {
        throw Rejection(span, "this text has an escape after '\\' that is not supported");
    }
    rest.remove_prefix(end - rest.data());
    return static_cast<char>(code);
}

} // namespace

std::vector<Token> lex(std::string_view text, FileId file) {
    return Lexer(text, file).run();
}

Span join(Span first, Span second) {
    if (first.file != second.file) {
        return first ? first : second;
    }
    return {first.file, std::min(first.begin, second.begin), std::max(first.end, second.end)};
}

NumberLiteral read_number(const Token& token) {
    std::string lower;
    for (const char c : token.text) {
        if (c != '\'') {
            lower += c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
        }
    }
    const bool is_hex = lower.starts_with("0x");
    const bool is_binary = lower.starts_with("0b");
    const std::string_view digits = std::string_view(lower).substr(is_hex || is_binary ? 2 : 0);
    const int base = is_hex ? 16 : is_binary ? 2 : lower[0] == '0' ? 8 : 10;
    const bool is_real = !is_binary && digits.find_first_of(is_hex ? "p" : ".e") != std::string_view::npos;
    const std::optional<NumberLiteral> number = is_real ? read_real(digits, is_hex) : read_integer(digits, base);
    if (!number) {
        Rejection rejection(token.span, "'{}' is not a valid number", token.text);
        if (const size_t end = lower.find_first_not_of("0123456789"); end == lower.size() - 1 && lower[end] == 'f') {
            rejection.diagnostic.note({}, "a float needs a point").fix(token.span, lower.substr(0, end) + ".0f");
        }
        throw std::move(rejection);
    }
    return *number;
}

std::string read_quoted(const Token& token) {
    std::string text;
    if (token.text[0] == 'R') {
        const size_t open = token.text.find('(');
        text = token.text.substr(open + 1, token.text.size() - 2 * open - 1);
        std::erase(text, '\r');
        return text;
    }
    std::string_view rest = token.text.substr(1, token.text.size() - 2);
    while (!rest.empty()) {
        const char c = rest[0];
        rest.remove_prefix(1);
        text += c == '\\' ? read_escape(rest, token.span) : c;
    }
    return text;
}

} // namespace lw::front
