#pragma once

#include <QColor>
#include <QStringView>

#include <vector>

namespace lw {

struct CodeToken {
    enum class Kind : uint8_t { Name, Keyword, Call, Literal, Comment, Punctuation };

    Kind kind = Kind::Name;
    int begin = 0;
    int length = 0;

    bool operator==(const CodeToken&) const = default;
};

/// Cuts a line of C++, which may be broken, into tokens. `in_comment` carries a block comment from line to line.
std::vector<CodeToken> scan_line(QStringView line, bool& in_comment);

/// In the theme in force.
QColor color_of(CodeToken::Kind kind);

} // namespace lw
