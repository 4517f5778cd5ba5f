#pragma once

#include "views/common/text/code_tokens.h"

#include <QSet>
#include <QSyntaxHighlighter>

#include <optional>
#include <vector>

namespace lw {

/// Colours a document, and records in each block whether it ends inside a comment.
class Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

    /// These names are set in bold, so that a Func stands out from a function.
    void set_func_names(QSet<QString> names);

protected:
    void highlightBlock(const QString& text) override;

private:
    QSet<QString> func_names_;
};

/// The tokens of a block of a highlighted document.
std::vector<CodeToken> tokens_of(const QTextBlock& block);

/// The position of the bracket that pairs with the one at `position`. Those in comments and strings do not count.
std::optional<int> matching_bracket(const QTextDocument& document, int position);

} // namespace lw
