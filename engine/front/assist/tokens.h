#pragma once

#include "engine/front/syntax/token.h"

namespace lw::assist {

using front::Token;

/// The tokens [first, last]. It is empty if `last` is the lesser.
struct Stretch {
    int first = 0;
    int last = -1;
};

/// The tokens of a text that may be broken, with its brackets paired as far as they can be.
/// An unclosed parenthesis ends with its statement, so that one mistake does not spoil the rest of the text.
class Tokens {
public:
    explicit Tokens(std::string_view text);

    int size() const { return static_cast<int>(tokens_.size()); }
    /// An End for any index that is out of range.
    const Token& operator[](int index) const;
    bool is_word(int index) const { return (*this)[index].kind == Token::Kind::Word; }
    /// Whether it is one of these spellings, which are separated by spaces.
    bool is_among(int index, std::string_view spellings) const;
    /// As written, but with each gap as one space.
    std::string text_of(Stretch stretch) const;

    /// The last token that begins before an offset, or -1.
    int before(uint32_t offset) const;
    /// False in a comment, a literal or an `#include`.
    bool is_code(uint32_t offset) const;

    /// Of an opening bracket: its partner, else the token at which it was given up.
    int end_of(int open) const { return partners_[open]; }
    bool is_closed(int open) const { return end_of(open) < size() && partners_[end_of(open)] == open; }
    /// Of a closing bracket: its partner, or -1.
    int start_of(int close) const { return partners_[close]; }
    /// The innermost bracket that is open just after a token, or -1.
    int open_after(int index) const { return index < 0 ? -1 : open_after_[index]; }
    /// Whether it is a `{` that starts a list of values.
    bool opens_list(int index) const;
    /// What stands between the commas of a bracket, before the token `limit`.
    std::vector<Stretch> arguments(int open, int limit) const;
    /// The token after this one, or after the bracket that it opens.
    int skip(int index) const;

private:
    void pair_brackets();

    std::string_view text_;
    std::vector<Token> tokens_;
    std::vector<int> partners_;
    std::vector<int> open_after_;
};

/// The pieces of a text between each separator and the next.
std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separator);
/// Whether a word is one of a list that is separated by spaces.
bool is_listed(std::string_view word, std::string_view list);

} // namespace lw::assist
