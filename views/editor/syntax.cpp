#include "views/editor/syntax.h"

#include "views/common/style/theme.h"

#include <QTextDocument>

#include <algorithm>

namespace lw {
namespace {

using TokenKind = CodeToken::Kind;

/// The positions in the document of a block's punctuation.
std::vector<int> punctuation_in(const QTextBlock& block) {
    std::vector<int> positions;
    for (const CodeToken& token : tokens_of(block)) {
        if (token.kind == TokenKind::Punctuation) {
            positions.push_back(block.position() + token.begin);
        }
    }
    return positions;
}

} // namespace

void Highlighter::set_func_names(QSet<QString> names) {
    if (names != func_names_) {
        func_names_ = std::move(names);
        rehighlight();
    }
}

void Highlighter::highlightBlock(const QString& text) {
    bool in_comment = previousBlockState() == 1;
    for (const CodeToken& token : scan_line(text, in_comment)) {
        const bool is_func = func_names_.contains(text.sliced(token.begin, token.length));
        QTextCharFormat format;
        format.setForeground(is_func ? theme().text : color_of(token.kind));
        format.setFontWeight(is_func ? QFont::Bold : QFont::Normal);
        setFormat(token.begin, token.length, format);
    }
    setCurrentBlockState(in_comment ? 1 : 0);
}

std::vector<CodeToken> tokens_of(const QTextBlock& block) {
    bool in_comment = block.previous().userState() == 1;
    return scan_line(block.text(), in_comment);
}

std::optional<int> matching_bracket(const QTextDocument& document, int position) {
    constexpr QStringView brackets = u"()[]{}";
    const qsizetype which = brackets.indexOf(document.characterAt(position));
    QTextBlock block = document.findBlock(position);
    if (which < 0 || std::ranges::count(punctuation_in(block), position) == 0) {
        return std::nullopt;
    }
    const bool forward = which % 2 == 0;
    int depth = 0;
    for (; block.isValid(); block = forward ? block.next() : block.previous()) {
        std::vector<int> positions = punctuation_in(block);
        std::erase_if(positions, [&](int at) { return forward ? at < position : at > position; });
        if (!forward) {
            std::ranges::reverse(positions);
        }
        for (const int at : positions) {
            depth += document.characterAt(at) == brackets[which] ? 1 : 0;
            depth -= document.characterAt(at) == brackets[which ^ 1] ? 1 : 0;
            if (depth == 0) {
                return at;
            }
        }
    }
    return std::nullopt;
}

} // namespace lw
