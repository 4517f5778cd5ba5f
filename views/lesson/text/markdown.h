#pragma once

#include "views/common/style/theme.h"

#include <QTextFormat>

#include <optional>

class QTextBlock;
class QTextDocument;

namespace lw {

/// How a piece of Markdown is set.
struct ProseStyle {
    int pixels = 14;
    int line_height = 21;
    /// Of plain words. Code and strong words always have the full `text`.
    QColor Theme::* color = &Theme::muted;
    QFont::Weight weight = QFont::Normal;

    bool operator==(const ProseStyle&) const = default;
};

/// Where pictures come from, and the room that they have.
struct PictureRoom {
    /// Without one, no picture is shown.
    QString folder;
    int width = 0;
    double pixel_ratio = 1;
};

/// Of the blank at the start of a link: the name of the icon to paint there.
constexpr int link_icon_property = QTextFormat::UserProperty;
/// Between a block of code and the edge of its box.
constexpr int code_padding = 8;

/// Reads Markdown into a document, in the theme in force. HTML stays text. Only pictures with a path from the folder
/// are read, and any other gives way to its name. Returns whether the result depends on the room for pictures.
bool set_markdown(QTextDocument& document, const QString& markdown, const ProseStyle& style, const PictureRoom& room);
bool is_code_block(const QTextBlock& block);
/// `+` or `-` for such a line of a `diff` block, and otherwise null.
QChar change_sign_of(const QTextBlock& block);

/// Without its marks, on one line.
QString plain_words(const QString& markdown);
/// The same for the words of a heading, which are no list even if they start with a number.
QString plain_title(const std::string& heading);
/// Markdown that reads as `text` does.
QString as_markdown(const QString& text);

/// The text before and after its line `{{table}}`, if it has one outside code.
std::optional<std::pair<QString, QString>> split_at_table(const QString& markdown);
/// The lines that make one source out of another, as a `diff` block. Empty if only blank lines differ.
QString changed_lines(const std::string& from, const std::string& to);

} // namespace lw
