#pragma once

#include <QTextCursor>

namespace lw {

// What keys do in code. Each is one step on the undo stack, and indents with tabs where the document does.

constexpr int indent_width = 4;

/// The white space with which a line starts.
QString indentation_of(const QString& line);

/// Starts a line that is indented like this one, or deeper after an opening bracket.
void break_line(QTextCursor& cursor);
/// Types `}`. At the start of a line, it lines up with the line of its `{`.
void close_brace(QTextCursor& cursor);
/// Indents the selected lines, or without a selection fills up to the next stop.
void indent(QTextCursor& cursor);
void unindent(QTextCursor& cursor);
/// Inside an indentation of spaces, deletes back to the stop before. Elsewhere does nothing and gives false.
bool delete_indent(QTextCursor& cursor);
/// Goes to the first word of the line, or from there to its very start.
void go_home(QTextCursor& cursor, QTextCursor::MoveMode mode);
/// Comments the selected lines out, or in again if all are comments.
void toggle_comment(QTextCursor& cursor);

} // namespace lw
