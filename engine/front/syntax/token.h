#pragma once

#include "engine/base/source.h"

namespace lw::front {

struct Token {
    enum class Kind : uint8_t {
        /// A name or a keyword.
        Word,
        Number,
        Character,
        String,
        Punctuation,
        /// A stray byte or an unclosed quote, which is an error only if the preprocessor keeps it.
        Invalid,
        End,
    };

    Kind kind = Kind::End;
    bool starts_line = false;
    bool follows_space = false;
    /// As spelt, quotes and suffixes included.
    std::string_view text;
    /// For a token from the body of a macro, the macro's use.
    Span span;
    /// A macro's name inside its own expansion, which stays as it is however often it is scanned again.
    bool is_final = false;

    bool is(std::string_view spelling) const { return text == spelling; }
};

/// The tokens of a text, which they point into, without comments and without an End.
std::vector<Token> lex(std::string_view text, FileId file);

/// The smallest span that holds both, or the first if they lie in different files.
Span join(Span first, Span second);

struct NumberLiteral {
    enum class Kind : uint8_t { Int, Unsigned, Long, UnsignedLong, Float, Double };

    Kind kind = Kind::Int;
    uint64_t integer = 0;
    double real = 0;
};

NumberLiteral read_number(const Token& token);
/// What stands between the quotes of a String or Character, with its escapes resolved.
std::string read_quoted(const Token& token);

} // namespace lw::front
