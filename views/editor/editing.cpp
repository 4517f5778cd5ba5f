#include "views/editor/editing.h"

#include "views/editor/syntax.h"

#include <QTextBlock>
#include <QTextDocument>

#include <algorithm>

namespace lw {
namespace {

/// Makes all that happens in its lifetime one step on the undo stack.
class UndoStep {
public:
    explicit UndoStep(QTextCursor& cursor) : cursor_(cursor) { cursor_.beginEditBlock(); }
    ~UndoStep() { cursor_.endEditBlock(); }

private:
    QTextCursor& cursor_;
};

QString indent_unit(const QTextDocument& document) {
    int tabs_ahead = 0;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        tabs_ahead += block.text().startsWith('\t') ? 1 : 0;
        tabs_ahead -= block.text().startsWith("  ") ? 1 : 0;
    }
    return tabs_ahead > 0 ? QString('\t') : QString(indent_width, ' ');
}

/// The lines with words on them that the selection touches. A selection that ends as a line starts leaves that out.
std::vector<QTextBlock> selected_lines(const QTextCursor& cursor) {
    const int last = std::max(cursor.selectionStart(), cursor.selectionEnd() - 1);
    std::vector<QTextBlock> lines;
    for (QTextBlock block = cursor.document()->findBlock(cursor.selectionStart());
         block.isValid() && block.position() <= last; block = block.next()) {
        if (!block.text().trimmed().isEmpty()) {
            lines.push_back(block);
        }
    }
    return lines;
}

void replace_in_line(const QTextBlock& block, qsizetype column, qsizetype length, const QString& text) {
    QTextCursor cursor(block);
    cursor.setPosition(block.position() + static_cast<int>(column));
    cursor.setPosition(cursor.position() + static_cast<int>(length), QTextCursor::KeepAnchor);
    cursor.insertText(text);
}

/// The last character of the last token before the cursor in its line, comments aside.
QChar code_before(const QTextCursor& cursor) {
    QChar last;
    for (const CodeToken& token : tokens_of(cursor.block())) {
        if (token.kind != CodeToken::Kind::Comment && token.begin + token.length <= cursor.positionInBlock()) {
            last = cursor.block().text().at(token.begin + token.length - 1);
        }
    }
    return last;
}

} // namespace

QString indentation_of(const QString& line) {
    const auto is_blank = [](QChar c) { return c == ' ' || c == '\t'; };
    return line.first(std::find_if_not(line.begin(), line.end(), is_blank) - line.begin());
}

void break_line(QTextCursor& cursor) {
    const UndoStep step(cursor);
    cursor.removeSelectedText();
    const QString before = cursor.block().text().first(cursor.positionInBlock());
    const QString after = cursor.block().text().sliced(cursor.positionInBlock());
    const QString indentation = indentation_of(before);
    if (indentation == before) {
        // The whole line moves down, and leaves no white space behind.
        replace_in_line(cursor.block(), 0, 0, "\n");
        return;
    }
    const QChar last = code_before(cursor);
    const bool opens = last == '{' || last == '(';
    replace_in_line(cursor.block(), before.size(), indentation_of(after).size(), {});
    cursor.insertText('\n' + indentation + (opens ? indent_unit(*cursor.document()) : QString()));
    if (last == '{' && after.trimmed().startsWith('}')) {
        const int inside = cursor.position();
        cursor.insertText('\n' + indentation);
        cursor.setPosition(inside);
    }
}

void close_brace(QTextCursor& cursor) {
    const UndoStep step(cursor);
    cursor.insertText("}");
    const qsizetype column = cursor.positionInBlock() - 1;
    if (indentation_of(cursor.block().text()).size() != column) {
        return;
    }
    if (const std::optional<int> opening = matching_bracket(*cursor.document(), cursor.position() - 1)) {
        replace_in_line(cursor.block(), 0, column, indentation_of(cursor.document()->findBlock(*opening).text()));
    }
}

void indent(QTextCursor& cursor) {
    const UndoStep step(cursor);
    const QString unit = indent_unit(*cursor.document());
    if (!cursor.hasSelection()) {
        cursor.insertText(unit.sliced(cursor.positionInBlock() % unit.size()));
        return;
    }
    for (const QTextBlock& block : selected_lines(cursor)) {
        replace_in_line(block, 0, 0, unit);
    }
}

void unindent(QTextCursor& cursor) {
    const UndoStep step(cursor);
    for (const QTextBlock& block : selected_lines(cursor)) {
        const QString indentation = indentation_of(block.text()).left(indent_width);
        replace_in_line(block, 0, indentation.contains('\t') ? indentation.indexOf('\t') + 1 : indentation.size(), {});
    }
}

bool delete_indent(QTextCursor& cursor) {
    const int column = cursor.positionInBlock();
    if (cursor.hasSelection() || column == 0 || cursor.block().text().first(column) != QString(column, ' ')) {
        return false;
    }
    const int stop = (column - 1) / indent_width * indent_width;
    replace_in_line(cursor.block(), stop, column - stop, {});
    return true;
}

void go_home(QTextCursor& cursor, QTextCursor::MoveMode mode) {
    const int first_word = static_cast<int>(indentation_of(cursor.block().text()).size());
    cursor.setPosition(cursor.block().position() + (cursor.positionInBlock() == first_word ? 0 : first_word), mode);
}

void toggle_comment(QTextCursor& cursor) {
    const UndoStep step(cursor);
    const std::vector<QTextBlock> lines = selected_lines(cursor);
    bool all_comments = true;
    qsizetype column = std::numeric_limits<qsizetype>::max();
    for (const QTextBlock& block : lines) {
        all_comments = all_comments && block.text().trimmed().startsWith("//");
        column = std::min(column, indentation_of(block.text()).size());
    }
    for (const QTextBlock& block : lines) {
        if (all_comments) {
            const qsizetype slashes = block.text().indexOf("//");
            replace_in_line(block, slashes, block.text().sliced(slashes).startsWith("// ") ? 3 : 2, {});
        } else {
            replace_in_line(block, column, 0, "// ");
        }
    }
}

} // namespace lw
