#include "engine/front/assist/tokens.h"

#include "engine/pipeline/algorithm/rejection.h"

#include <algorithm>

namespace lw::assist {
namespace {

/// Those before a comment or raw string that is never closed, if there is one.
std::vector<Token> readable_tokens(std::string_view text) {
    try {
        return front::lex(text, FileId{0});
    } catch (const Rejection& unclosed) {
        return front::lex(text.substr(0, unclosed.diagnostic.span.begin), FileId{0});
    }
}

/// `gap` starts outside any comment, and has no tokens.
bool ends_in_comment(std::string_view gap) {
    for (size_t start = gap.find('/'); start != std::string_view::npos; start = gap.find('/')) {
        const std::string_view closer = gap.substr(start).starts_with("/*") ? "*/" : "\n";
        const size_t end = gap.find(closer, start + 2);
        if (end == std::string_view::npos) {
            return true;
        }
        gap.remove_prefix(end + closer.size());
    }
    return false;
}

} // namespace

std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
        pieces.push_back(text.substr(0, text.find(separator)));
        text.remove_prefix(std::min(text.size(), pieces.back().size() + separator.size()));
    }
    return pieces;
}

bool is_listed(std::string_view word, std::string_view list) {
    for (size_t at = list.find(word); !word.empty() && at != std::string_view::npos; at = list.find(word, at + 1)) {
        const size_t end = at + word.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) {
            return true;
        }
    }
    return false;
}

Tokens::Tokens(std::string_view text)
    : text_(text), tokens_(readable_tokens(text)), partners_(tokens_.size(), -1), open_after_(tokens_.size(), -1) {
    pair_brackets();
}

void Tokens::pair_brackets() {
    std::vector<int> open;
    const auto give_up_while = [&](int at, auto holds) {
        for (; !open.empty() && holds(open.back()); open.pop_back()) {
            partners_[open.back()] = at;
        }
    };
    const auto is_block = [&](int at) { return tokens_[at].is("{") && !opens_list(at); };
    for (int index = 0; index < size(); index++) {
        const Token& token = tokens_[index];
        if (is_among(index, "( [ {")) {
            open.push_back(index);
        } else if (token.is(";")) {
            give_up_while(index, [&](int at) { return !is_block(at) && !is_among(at - 1, "for if switch"); });
        } else if (is_among(index, ") ] }")) {
            const std::string_view opener = token.is(")") ? "(" : token.is("]") ? "[" : "{";
            give_up_while(index, [&](int at) { return !tokens_[at].is(opener) && !is_block(at); });
            if (!open.empty() && tokens_[open.back()].is(opener)) {
                partners_[index] = open.back();
                partners_[open.back()] = index;
                open.pop_back();
            }
        }
        open_after_[index] = open.empty() ? -1 : open.back();
    }
    give_up_while(size(), [](int) { return true; });
}

const Token& Tokens::operator[](int index) const {
    static const Token none;
    return index >= 0 && index < size() ? tokens_[index] : none;
}

bool Tokens::is_among(int index, std::string_view spellings) const {
    return is_listed((*this)[index].text, spellings);
}

bool Tokens::opens_list(int index) const {
    return (*this)[index].is("{") && is_among(index - 1, "( , = return");
}

std::string Tokens::text_of(Stretch stretch) const {
    std::string text;
    for (int index = stretch.first; index <= stretch.last; index++) {
        text.append(index > stretch.first && (*this)[index].follows_space ? " " : "").append((*this)[index].text);
    }
    return text;
}

int Tokens::before(uint32_t offset) const {
    const auto after = std::ranges::lower_bound(tokens_, offset, {}, [](const Token& t) { return t.span.begin; });
    return static_cast<int>(after - tokens_.begin()) - 1;
}

bool Tokens::is_code(uint32_t offset) const {
    const int last = before(offset);
    const Token& token = (*this)[last];
    if (offset <= token.span.end && last >= 0) {
        const bool is_quoted = token.kind == Token::Kind::String || token.kind == Token::Kind::Character;
        if (token.kind == Token::Kind::Number || token.kind == Token::Kind::Invalid ||
            (is_quoted && offset < token.span.end)) {
            return false;
        }
    } else if (const std::string_view gap = text_.substr(token.span.end, offset - token.span.end);
               ends_in_comment(gap) || gap.find('\n') != std::string_view::npos) {
        return !ends_in_comment(gap);
    }
    int first = last;
    while (first > 0 && !tokens_[first].starts_line) {
        first--;
    }
    return !(*this)[first].is("#") || (is_among(first + 1, "define if elif ifdef ifndef") && last > first + 1);
}

int Tokens::skip(int index) const {
    if (!is_among(index, "( [ {")) {
        return index + 1;
    }
    return end_of(index) + (is_closed(index) ? 1 : 0);
}

std::vector<Stretch> Tokens::arguments(int open, int limit) const {
    std::vector<Stretch> found{{open + 1, open}};
    for (int index = open + 1; index < limit; index = skip(index)) {
        if (tokens_[index].is(",")) {
            found.push_back({index + 1, index});
        } else {
            found.back().last = std::min(skip(index), limit) - 1;
        }
    }
    return found;
}

} // namespace lw::assist
