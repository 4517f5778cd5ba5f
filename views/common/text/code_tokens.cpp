#include "views/common/text/code_tokens.h"

#include "views/common/style/theme.h"

#include <QSet>
#include <QStringList>

#include <algorithm>

namespace lw {
namespace {

using TokenKind = CodeToken::Kind;

bool is_keyword(QStringView word) {
    static const QStringList list =
        QString("auto bool break case catch char class const constexpr continue decltype default delete do double else "
                "enum explicit false final float for friend if inline int long namespace new nullptr operator override "
                "private protected public return short signed size_t sizeof static static_assert static_cast struct "
                "switch template this throw true try typedef typename unsigned using virtual void while "
                "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t "
                "Buffer Expr Func Generator GeneratorParam ImageParam Input LoopLevel Output Param Pipeline RDom RVar "
                "Stage TailStrategy Target Tuple Type Var")
            .split(' ');
    static const QSet<QStringView> keywords(list.begin(), list.end());
    return keywords.contains(word);
}

template <typename Predicate>
int skip_while(QStringView line, int at, Predicate holds) {
    return static_cast<int>(std::find_if_not(line.begin() + at, line.end(), holds) - line.begin());
}

bool is_name_character(QChar c) {
    return c.isLetterOrNumber() || c == '_';
}

int end_of_quotes(QStringView line, int begin) {
    int at = begin + 1;
    while (at < line.size() && line[at] != line[begin]) {
        at += line[at] == '\\' ? 2 : 1;
    }
    return std::min(at + 1, static_cast<int>(line.size()));
}

int end_of_number(QStringView line, int at) {
    for (; at < line.size(); at++) {
        const bool exponent_sign = (line[at] == '-' || line[at] == '+') && line[at - 1].toLower() == 'e';
        if (!is_name_character(line[at]) && line[at] != '.' && line[at] != '\'' && !exponent_sign) {
            break;
        }
    }
    return at;
}

/// Whether `(` or `<type>(` follows.
bool is_called(QStringView line, int at) {
    if (line.sliced(at).startsWith('<')) {
        at = skip_while(line, at + 1, is_name_character);
        return line.sliced(at).startsWith(u">(");
    }
    return line.sliced(at).startsWith('(');
}

CodeToken scan_token(QStringView line, int begin, bool& in_comment) {
    const QStringView rest = line.sliced(begin);
    const auto up_to = [begin](TokenKind kind, qsizetype end) {
        return CodeToken{kind, begin, static_cast<int>(end) - begin};
    };
    if (in_comment || rest.startsWith(u"/*")) {
        const qsizetype close = line.indexOf(u"*/", in_comment ? begin : begin + 2);
        in_comment = close < 0;
        return up_to(TokenKind::Comment, in_comment ? line.size() : close + 2);
    }
    if (rest.startsWith(u"//")) {
        return up_to(TokenKind::Comment, line.size());
    }
    if (rest[0] == '"' || rest[0] == '\'') {
        return up_to(TokenKind::Literal, end_of_quotes(line, begin));
    }
    if (rest[0].isDigit() || (rest.size() > 1 && rest[0] == '.' && rest[1].isDigit())) {
        return up_to(TokenKind::Literal, end_of_number(line, begin + 1));
    }
    if (rest[0] == '#' || is_name_character(rest[0])) {
        const int end = skip_while(line, begin + 1, is_name_character);
        if (rest[0] == '#' || is_keyword(rest.first(end - begin))) {
            return up_to(TokenKind::Keyword, end);
        }
        return up_to(is_called(line, end) ? TokenKind::Call : TokenKind::Name, end);
    }
    return up_to(TokenKind::Punctuation, begin + (rest.size() > 1 && rest[0].isHighSurrogate() ? 2 : 1));
}

} // namespace

std::vector<CodeToken> scan_line(QStringView line, bool& in_comment) {
    const auto is_space = [](QChar c) { return c.isSpace(); };
    std::vector<CodeToken> tokens;
    for (int at = skip_while(line, 0, is_space); at < line.size();) {
        tokens.push_back(scan_token(line, at, in_comment));
        at = skip_while(line, at + tokens.back().length, is_space);
    }
    return tokens;
}

QColor color_of(TokenKind kind) {
    switch (kind) {
    case TokenKind::Keyword:
        return theme().keyword;
    case TokenKind::Call:
        return theme().call;
    case TokenKind::Literal:
        return theme().number;
    case TokenKind::Comment:
        return theme().faint;
    case TokenKind::Punctuation:
        return theme().muted;
    case TokenKind::Name:
        break;
    }
    return theme().text;
}

} // namespace lw
