// The edits that are made for the user, each as one undo step.

#include "views/editor/code_edit.h"

#include <QRegularExpression>

#include <algorithm>
#include <utility>

namespace lw {
namespace {

constexpr std::chrono::seconds written_is_marked{3};

/// Qt joins an insertion to the typing before and after it, even across the end of an edit block, but not across this.
struct UndoFence : QAbstractUndoItem {
    void undo() override {}
    void redo() override {}
};

/// The longest, but not the declaration of a Var, which may be far from the directive that needs it.
CodeRange main_change(const std::vector<CodeRange>& written, const QTextDocument& document) {
    static const QRegularExpression declaration(R"(^\s*(Halide::)?R?Var\b)");
    return *std::ranges::max_element(written, {}, [&](CodeRange range) {
        const bool declares = document.findBlock((range.begin + range.end) / 2).text().contains(declaration);
        return std::pair(!declares, range.end - range.begin);
    });
}

} // namespace

void CodeEdit::replace(CodeRange range, const QString& text) {
    go_to(range);
    QTextCursor cursor = textCursor();
    cursor.beginEditBlock();
    document()->appendUndoItem(new UndoFence);
    cursor.insertText(text);
    document()->appendUndoItem(new UndoFence);
    cursor.endEditBlock();
    setTextCursor(cursor);
}

void CodeEdit::replace_all(const std::vector<Replacement>& replacements) {
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    document()->appendUndoItem(new UndoFence);
    int growth = 0;
    std::vector<CodeRange> written;
    for (const auto& [range, text] : replacements) {
        cursor.setPosition(range.begin + growth);
        cursor.setPosition(range.end + growth, QTextCursor::KeepAnchor);
        cursor.insertText(text);
        written.push_back({range.begin + growth, cursor.position()});
        growth += static_cast<int>(text.size()) - (range.end - range.begin);
        // Each is announced by itself, so that the annotations between two of them stay.
        cursor.endEditBlock();
        cursor.joinPreviousEditBlock();
    }
    document()->appendUndoItem(new UndoFence);
    cursor.endEditBlock();
    const int end = main_change(written, *document()).end;
    go_to({end, end});
    written_ = std::move(written);
    written_fades_.start(written_is_marked);
    emit rewritten();
}

bool CodeEdit::apply_changes(const ReadText& read, std::vector<Diagnostic::Fix> changes) {
    std::ranges::stable_sort(changes, {}, [](const Diagnostic::Fix& change) { return change.span.begin; });
    const TrackedText tracked(read, text());
    std::vector<Replacement> replacements;
    for (const Diagnostic::Fix& change : changes) {
        const std::optional<CodeRange> range = tracked.find_untouched(change.span);
        if (!range) {
            return false;
        }
        replacements.push_back({*range, QString::fromStdString(change.replacement)});
    }
    if (!replacements.empty()) {
        replace_all(replacements);
    }
    return true;
}

void CodeEdit::apply_text(const QString& wanted) {
    if (wanted != text()) {
        const TextDifference difference = difference_of(text(), wanted);
        replace_all({{{difference.position, difference.position + difference.removed},
                      wanted.sliced(difference.position, difference.added)}});
    }
}

bool CodeEdit::undo_draft() {
    // Anything that was typed since lies above it on the stack, and makes it final.
    const bool is_on_top = std::exchange(draft_, std::nullopt) == text();
    if (is_on_top) {
        document()->undo();
        document()->clearUndoRedoStacks(QTextDocument::RedoStack);
    }
    return is_on_top;
}

void CodeEdit::draft(const QString& wanted) {
    if (wanted == text()) {
        return;
    }
    undo_draft();
    if (wanted == text()) {
        emit rewritten();
    } else {
        apply_text(wanted);
        draft_ = wanted;
    }
}

void CodeEdit::end_draft(bool keep) {
    if (!keep && undo_draft()) {
        emit rewritten();
    }
    draft_.reset();
}

bool CodeEdit::apply_fix(const Diagnostic::Fix& fix) {
    const std::optional<CodeRange> range = annotations_.find_fix(fix);
    if (range) {
        replace(*range, QString::fromStdString(fix.replacement));
    }
    return range.has_value();
}

} // namespace lw
