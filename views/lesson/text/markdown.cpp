#include "views/lesson/text/markdown.h"

#include "engine/base/diff.h"
#include "views/common/style/fonts.h"
#include "views/common/text/code_tokens.h"
#include "views/lesson/text/lesson_link.h"

#include <QDir>
#include <QImage>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>
#include <QTextTable>
#include <QUrl>

#include <algorithm>
#include <utility>

namespace lw {
namespace {

constexpr int paragraph_gap = 10;
constexpr int code_line_height = 18;
constexpr int hanging_indent = 22;
constexpr int longest_unbroken_code = 28;

void import_markdown(QTextDocument& document, const QString& markdown) {
    // Qt's GitHub dialect would underline `_this_`, which GitHub itself sets in italics.
    constexpr int underlining = 0x4000;
    constexpr int features = (QTextDocument::MarkdownDialectGitHub & ~underlining) | QTextDocument::MarkdownNoHTML;
    document.setMarkdown(markdown, QTextDocument::MarkdownFeatures::fromInt(features));
}

struct TextPiece {
    int begin = 0;
    int length = 0;
    QTextCharFormat format;
};

/// A copy, since formatting a fragment spoils the block's iterators.
std::vector<TextPiece> pieces_of(const QTextBlock& block) {
    std::vector<TextPiece> pieces;
    for (auto at = block.begin(); !at.atEnd(); ++at) {
        pieces.push_back({at.fragment().position(), at.fragment().length(), at.fragment().charFormat()});
    }
    return pieces;
}

bool is_inline_code(const QTextCharFormat& read) {
    return read.fontFixedPitch() || read.fontFamilies().toStringList() == QStringList("monospace");
}

QTextCharFormat format_of(const QFont& font, const QColor& color) {
    QTextCharFormat format;
    format.setFont(font);
    format.setForeground(color);
    return format;
}

/// Gives the document that Qt has imported our type and colours.
class Typesetter {
public:
    Typesetter(QTextDocument& document, const ProseStyle& style, const PictureRoom& room)
        : document_(document), style_(style), room_(room) {}

    bool run() {
        for (QTextFrame* frame : document_.rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame)) {
                set_table(*table);
            }
        }
        for (QTextBlock block = document_.begin(); block.isValid(); block = block.next()) {
            if (is_code_block(block)) {
                set_code(block);
            } else {
                set_paragraph(block);
            }
        }
        return has_pictures_;
    }

private:
    QTextCursor select(int begin, int length) const {
        QTextCursor cursor(&document_);
        cursor.setPosition(begin);
        cursor.setPosition(begin + length, QTextCursor::KeepAnchor);
        return cursor;
    }

    static void set_table(QTextTable& table) {
        QTextTableFormat format = table.format();
        format.setBorder(0);
        format.setBorderCollapse(true);
        format.setCellSpacing(0);
        format.setCellPadding(3);
        format.setTopMargin(paragraph_gap);
        format.setWidth(QTextLength(QTextLength::PercentageLength, 100));
        table.setFormat(format);
        for (int row = 0; row < table.rows(); row++) {
            for (int column = 0; column < table.columns(); column++) {
                QTextTableCellFormat cell = table.cellAt(row, column).format().toTableCellFormat();
                cell.setLeftPadding(column == 0 ? 0 : metrics::gap);
                cell.setBottomBorder(row == 0 ? 1 : 0);
                cell.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
                cell.setBottomBorderBrush(theme().line);
                table.cellAt(row, column).setFormat(cell);
            }
        }
        // Qt starts the first cell with an empty line, and aligns no heading with its column.
        if (QTextCursor first = table.cellAt(0, 0).firstCursorPosition();
            first.atBlockEnd() && first != table.cellAt(0, 0).lastCursorPosition()) {
            first.deleteChar();
        }
        for (int column = 0; column < table.columns() && table.rows() > 1; column++) {
            QTextBlockFormat heading;
            heading.setAlignment(table.cellAt(1, column).firstCursorPosition().blockFormat().alignment());
            table.cellAt(0, column).firstCursorPosition().setBlockFormat(heading);
        }
    }

    void set_code(const QTextBlock& block) {
        const bool is_first = !is_code_block(block.previous());
        const int pixels = style_.pixels - 2;
        const bool follows_text = block.previous().isValid();
        QTextBlockFormat format = block.blockFormat();
        format.setNonBreakableLines(false);
        format.setLineHeight(code_line_height, QTextBlockFormat::FixedHeight);
        format.setLeftMargin(code_padding + hanging_indent);
        format.setTextIndent(-hanging_indent);
        format.setRightMargin(code_padding);
        format.setTopMargin(is_first && follows_text ? paragraph_gap + code_padding : 0);
        format.setBottomMargin(is_code_block(block.next()) ? 0 : paragraph_gap + code_padding);
        QTextCursor(block).setBlockFormat(format);
        select(block.position(), block.length() - 1).setCharFormat(format_of(code_font(pixels), theme().text));

        static const QStringList coloured{"", "c", "cpp", "c++", "halide", "diff"};
        if (!coloured.contains(format.stringProperty(QTextFormat::BlockCodeLanguage), Qt::CaseInsensitive)) {
            return;
        }
        in_comment_ = in_comment_ && !is_first;
        for (const CodeToken& token : scan_line(block.text(), in_comment_)) {
            select(block.position() + token.begin, token.length)
                .setCharFormat(format_of(code_font(pixels), color_of(token.kind)));
        }
        if (const QChar sign = change_sign_of(block); !sign.isNull()) {
            const QColor color = sign == '+' ? theme().good : theme().bad;
            select(block.position(), 1).setCharFormat(format_of(code_font(pixels, QFont::Bold), color));
        }
    }

    void set_paragraph(const QTextBlock& block) {
        QTextBlockFormat format = block.blockFormat();
        const QTextTable* table = QTextCursor(block).currentTable();
        ProseStyle style = style_;
        int above = block.textList() && block.previous().textList() ? 4 : paragraph_gap;
        if (format.headingLevel() > 0) {
            style = {style_.pixels + (format.headingLevel() <= 2 ? 1 : 0), style_.line_height, &Theme::text,
                     QFont::DemiBold};
            above = 18;
        } else if (block.previous().blockFormat().headingLevel() > 0) {
            above = 4;
        }
        if (table) {
            const bool is_heading = table->cellAt(block.position()).row() == 0;
            style = is_heading ? ProseStyle{11, 18, &Theme::faint} : ProseStyle{13, 19, style_.color};
        }
        // Qt puts an empty block on each side of a table.
        const bool is_filler = block.length() == 1 && !table && !block.textList();
        format.setTopMargin(table || is_filler || !block.previous().isValid() ? 0 : above);
        format.setBottomMargin(0);
        format.setLeftMargin(14 * format.intProperty(QTextFormat::BlockQuoteLevel));
        format.setRightMargin(0);
        format.setLineHeight(style.line_height, QTextBlockFormat::FixedHeight);
        if (is_filler && !format.hasProperty(QTextFormat::BlockTrailingHorizontalRulerWidth)) {
            format.setLineHeight(1, QTextBlockFormat::FixedHeight);
        }
        if (set_words(block, style)) {
            format.setLineHeight(style.line_height, QTextBlockFormat::MinimumHeight);
        }
        QTextCursor cursor(block);
        cursor.setBlockFormat(format);
        if (block.textList()) {
            cursor.setBlockCharFormat(format_of(ui_font(style.pixels), theme().faint));
        }
    }

    /// Gives whether there is a picture among them.
    bool set_words(const QTextBlock& block, const ProseStyle& style) {
        bool has_picture = false;
        const std::vector<TextPiece> pieces = pieces_of(block);
        // From the end, since what is put in moves all that follows.
        for (size_t index = pieces.size(); index-- > 0;) {
            const TextPiece& piece = pieces[index];
            if (piece.format.isImageFormat()) {
                has_picture |= set_picture(piece, style);
                continue;
            }
            QTextCharFormat format = word_format(piece.format, style);
            QTextCursor cursor = select(piece.begin, piece.length);
            if (is_inline_code(piece.format) && piece.length <= longest_unbroken_code) {
                // They are plain spaces again when they are copied.
                cursor.insertText(cursor.selectedText().replace(' ', QChar::Nbsp), format);
            } else {
                cursor.setCharFormat(format);
            }
            const QString address = format.anchorHref();
            if (!address.isEmpty() && (index == 0 || pieces[index - 1].format.anchorHref() != address)) {
                format.setFont(code_font(style.pixels));
                format.setProperty(link_icon_property, icon_of(parse_lesson_link(address)));
                // Unlike a picture, no-break spaces never end a line without the word that follows.
                select(piece.begin, 0).insertText(QString(2, QChar::Nbsp), format);
            }
        }
        return has_picture;
    }

    static QTextCharFormat word_format(const QTextCharFormat& read, const ProseStyle& style) {
        const LessonLink link = parse_lesson_link(read.anchorHref());
        const bool is_link = link.kind != LessonLink::Kind::Unknown;
        const bool is_code = is_inline_code(read);
        const bool is_strong = read.fontWeight() > QFont::Normal && style.color != &Theme::faint;
        const QFont::Weight weight = is_strong ? QFont::DemiBold : is_link ? QFont::Medium : style.weight;
        QFont font = is_code ? code_font(style.pixels - 1, QFont::DemiBold)
                             : ui_font(style.pixels, std::max(weight, style.weight));
        font.setItalic(read.fontItalic());
        font.setStrikeOut(read.fontStrikeOut());
        font.setUnderline(link.kind == LessonLink::Kind::Web);
        QTextCharFormat format = format_of(font, is_code || is_strong ? theme().text : theme().*style.color);
        if (is_link) {
            format.setForeground(theme().accent);
            format.setAnchor(true);
            format.setAnchorHref(read.anchorHref());
            format.setToolTip(Qt::convertFromPlainText(tooltip_of(link), Qt::WhiteSpaceNormal));
        }
        return format;
    }

    bool set_picture(const TextPiece& piece, const ProseStyle& style) {
        const QString name = piece.format.toImageFormat().name();
        const QString path = QUrl::fromPercentEncoding(name.toUtf8());
        const bool is_local = !room_.folder.isEmpty() && QUrl(name).isRelative() && QDir::isRelativePath(path);
        QImage picture = is_local ? QImage(QDir(room_.folder).filePath(path)) : QImage();
        QTextCursor cursor = select(piece.begin, piece.length);
        if (picture.isNull()) {
            const QString why = is_local ? "cannot be read" : "is not in the lesson's folder";
            cursor.insertText(QString("[The picture %1 %2]").arg(path, why),
                              format_of(ui_font(style.pixels), theme().faint));
            return false;
        }
        has_pictures_ = true;
        const int width = std::clamp(room_.width, 1, picture.width());
        picture = picture.scaledToWidth(qRound(width * room_.pixel_ratio), Qt::SmoothTransformation);
        QTextImageFormat format;
        format.setName(QString("picture:%1-%2").arg(piece.begin).arg(width));
        format.setWidth(width);
        format.setHeight(picture.height() / room_.pixel_ratio);
        document_.addResource(QTextDocument::ImageResource, QUrl(format.name()), picture);
        cursor.setCharFormat(format);
        return true;
    }

    QTextDocument& document_;
    const ProseStyle& style_;
    const PictureRoom& room_;
    bool in_comment_ = false;
    bool has_pictures_ = false;
};

} // namespace

bool set_markdown(QTextDocument& document, const QString& markdown, const ProseStyle& style, const PictureRoom& room) {
    document.setDefaultFont(ui_font(style.pixels));
    document.setDocumentMargin(0);
    document.setIndentWidth(hanging_indent);
    import_markdown(document, markdown);
    return Typesetter(document, style, room).run();
}

bool is_code_block(const QTextBlock& block) {
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

QChar change_sign_of(const QTextBlock& block) {
    const QString text = block.text();
    const bool is_diff = block.blockFormat().stringProperty(QTextFormat::BlockCodeLanguage) == "diff";
    return is_diff && (text.startsWith('+') || text.startsWith('-')) ? text.front() : QChar();
}

QString plain_words(const QString& markdown) {
    QTextDocument document;
    import_markdown(document, markdown);
    return document.toPlainText().remove(QChar::ObjectReplacementCharacter).simplified();
}

QString plain_title(const std::string& heading) {
    return plain_words("# " + QString::fromStdString(heading));
}

QString as_markdown(const QString& text) {
    static const QRegularExpression punctuation("([!-/:-@\\[-`{-~])");
    return text.trimmed().replace(punctuation, "\\\\1");
}

std::optional<std::pair<QString, QString>> split_at_table(const QString& markdown) {
    const QStringList lines = markdown.split('\n');
    bool in_code = false;
    for (qsizetype index = 0; index < lines.size(); index++) {
        const QString line = lines[index].trimmed();
        in_code ^= line.startsWith("```") || line.startsWith("~~~");
        if (!in_code && line == "{{table}}") {
            return std::pair(lines.first(index).join('\n'), lines.sliced(index + 1).join('\n'));
        }
    }
    return std::nullopt;
}

QString changed_lines(const std::string& from, const std::string& to) {
    QStringList lines;
    bool has_skipped = false;
    for (const DiffLine& line : diff_texts(from, to)) {
        const QString text = QString::fromStdString(line.text).replace('\t', "    ");
        if (text.trimmed().isEmpty()) {
            continue;
        }
        if (line.kind == DiffLine::Kind::Same) {
            has_skipped = !lines.empty();
            continue;
        }
        if (std::exchange(has_skipped, false)) {
            lines << "  …";
        }
        lines << (line.kind == DiffLine::Kind::Added ? "+ " : "- ") + text;
    }
    return lines.empty() ? QString() : "```diff\n" + lines.join('\n') + "\n```";
}

} // namespace lw
