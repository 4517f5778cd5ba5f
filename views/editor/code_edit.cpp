#include "views/editor/code_edit.h"

#include "views/common/fonts.h"
#include "views/common/theme.h"
#include "views/editor/assist/assistant.h"
#include "views/editor/assist/completion_list.h"
#include "views/editor/code_layout.h"
#include "views/editor/decorator.h"
#include "views/editor/editing.h"
#include "views/editor/fix_hint.h"
#include "views/editor/gutter.h"
#include "views/editor/syntax.h"

#include <QMimeData>
#include <QPainter>
#include <QScrollBar>

namespace lw {
namespace {

/// Qt joins an insertion to the typing before and after it, even across the end of an edit block, but not across this.
struct UndoFence : QAbstractUndoItem {
    void undo() override {}
    void redo() override {}
};

} // namespace

CodeRange range_of(const QTextBlock& block) {
    return {block.position(), block.position() + block.length() - 1};
}

CodeEdit::CodeEdit(Selection& selection) : selection_(selection) {
    auto* code = new QTextDocument(this);
    layout_ = new CodeLayout(code);
    code->setDocumentLayout(layout_);
    setDocument(code);
    highlighter_ = new Highlighter(code);
    gutter_ = new Gutter(*this, selection_);
    assistant_ = new Assistant(*this);
    setAccessibleName("Source");
    setFrameShape(QFrame::NoFrame);
    setCursorWidth(2);
    set_font_size(12);

    connect(code, &QTextDocument::contentsChange, this, [this](int position) { follow_edit(position); });
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEdit::place_gutter);
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, &CodeEdit::repaint_all);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &CodeEdit::repaint_all);
    connect(&selection_, &Selection::changed, this, &CodeEdit::repaint_all);
    connect(&selection_, &Selection::chosen, this, [this](const QObject* by) {
        if (const std::optional<CodeRange> range = selected_range(); range && by != this) {
            reveal(range->begin);
        }
    });
}

void CodeEdit::load(const QString& text) {
    annotations_.clear();
    assistant_->set_facts({});
    setPlainText(text);
    follow_edit(0);
    document()->setModified(false);
}

void CodeEdit::follow_edit(int position) {
    const QString now = document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
    if (now != text()) {
        annotations_.follow(now, position);
        repaint_all();
        emit edited();
    }
}

void CodeEdit::set_font_size(int pixels) {
    setFont(code_font(pixels));
    document()->setDefaultFont(font());
    setTabStopDistance(indent_width * QFontMetricsF(font()).horizontalAdvance(' '));
    place_gutter();
}

void CodeEdit::set_wrapping(bool wrap) {
    setLineWrapMode(wrap ? WidgetWidth : NoWrap);
}

void CodeEdit::set_links(const std::string& read, SourceLinks links) {
    annotations_.set_links(read, std::move(links));
    QSet<QString> names;
    for (const auto& [range, mention] : annotations_.mentions({0, static_cast<int>(text().size())})) {
        names.insert(text().sliced(range.begin, range.end - range.begin));
    }
    highlighter_->set_func_names(names);
    repaint_all();
}

void CodeEdit::set_heat(const std::string& read, std::vector<LineHeat> heat) {
    annotations_.set_heat(read, std::move(heat));
    gutter_->update();
}

void CodeEdit::set_heat_stale(bool stale) {
    gutter_->set_heat_stale(stale);
}

void CodeEdit::set_problems(const std::string& read, std::vector<Diagnostic> problems) {
    annotations_.set_problems(read, std::move(problems));
    repaint_all();
    emit problems_changed();
}

void CodeEdit::set_matches(std::vector<CodeRange> matches) {
    matches_ = std::move(matches);
    viewport()->update();
}

void CodeEdit::go_to(CodeRange range) {
    reveal(range.begin);
    QTextCursor cursor(document());
    cursor.setPosition(range.begin);
    cursor.setPosition(range.end, QTextCursor::KeepAnchor);
    setTextCursor(cursor);
}

void CodeEdit::reveal(int position) {
    QTextCursor cursor(document());
    cursor.setPosition(position);
    const QRect spot = cursorRect(cursor);
    if (spot.top() < 0 || spot.bottom() >= viewport()->height()) {
        // The scroll bar counts rows.
        verticalScrollBar()->setValue(cursor.block().firstLineNumber() - viewport()->height() / row_height() / 2);
    }
}

std::optional<std::pair<int, int>> CodeEdit::bracket_pair() const {
    for (const int position : {textCursor().position(), textCursor().position() - 1}) {
        if (const std::optional<int> partner = matching_bracket(*document(), position)) {
            return std::pair(position, *partner);
        }
    }
    return std::nullopt;
}

void CodeEdit::go_to_matching_bracket() {
    if (const auto pair = bracket_pair()) {
        go_to({pair->second, pair->second});
    }
}

void CodeEdit::toggle_comment() {
    QTextCursor cursor = textCursor();
    lw::toggle_comment(cursor);
}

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
    for (const auto& [range, text] : replacements) {
        cursor.setPosition(range.begin + growth);
        cursor.setPosition(range.end + growth, QTextCursor::KeepAnchor);
        cursor.insertText(text);
        growth += static_cast<int>(text.size()) - (range.end - range.begin);
        // Each is announced by itself, so that the annotations between two of them stay.
        cursor.endEditBlock();
        cursor.joinPreviousEditBlock();
    }
    document()->appendUndoItem(new UndoFence);
    cursor.endEditBlock();
    go_to({cursor.position(), cursor.position()});
    emit rewritten();
}

bool CodeEdit::apply_changes(const std::string& read, std::vector<Diagnostic::Fix> changes) {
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

bool CodeEdit::apply_fix(const Diagnostic::Fix& fix) {
    const std::optional<CodeRange> range = annotations_.find_fix(fix);
    if (range) {
        replace(*range, QString::fromStdString(fix.replacement));
    }
    return range.has_value();
}

const Diagnostic* CodeEdit::problem_to_fix() const {
    auto problems = annotations_.problems({0, static_cast<int>(text().size())});
    std::erase_if(problems, [this](const auto& problem) {
        return !problem.what->repair || !annotations_.find_fix(*problem.what->repair);
    });
    const int cursor = textCursor().position();
    const CodeRange line = range_of(textCursor().block());
    const auto first = std::ranges::min_element(problems, {}, [&](const auto& problem) {
        const int distance = std::max({problem.range.begin - cursor, cursor - problem.range.end, 0});
        return std::tuple(!problem.range.meets(line), problem.what->severity, distance);
    });
    return first == problems.end() ? nullptr : first->what;
}

std::optional<FixHint> CodeEdit::fix_hint() const {
    const Diagnostic* problem = problem_to_fix();
    // A statement that is still being typed is bound to have an error.
    if (!problem || assistant_->list().isVisible()) {
        return std::nullopt;
    }
    const int position = annotations_.find_problem(problem->span)->begin;
    for (const Line& line : visible_lines()) {
        if (line.range.touches(position)) {
            QTextCursor end(line.block);
            end.setPosition(line.range.end);
            const int left = cursorRect(end).right() + metrics::padding;
            const int top = line.box.bottom() + 1 - row_height();
            return FixHint(problem->repair->replacement, QRect(left, top, line.box.right() - left, row_height()));
        }
    }
    return std::nullopt;
}

void CodeEdit::choose_at(int position) {
    const CodeRange line = range_of(document()->findBlock(position));
    if (const Selected meant = annotations_.meaning_at(position, line, selection_.current().func)) {
        selection_.select(meant, this);
    }
}

std::optional<CodeRange> CodeEdit::selected_range() const {
    return selection_.current() ? annotations_.find(selection_.current()) : std::nullopt;
}

int CodeEdit::row_height() const {
    return layout_->row_height();
}

std::vector<CodeEdit::Line> CodeEdit::visible_lines() const {
    std::vector<Line> lines;
    QTextBlock block = firstVisibleBlock();
    int top = qRound(blockBoundingGeometry(block).top() + contentOffset().y());
    for (; block.isValid() && top < viewport()->height(); block = block.next()) {
        const int height = qRound(blockBoundingRect(block).height());
        lines.push_back({block, range_of(block), QRect(0, top, viewport()->width(), height)});
        top += height;
    }
    return lines;
}

bool CodeEdit::edit_with_key(const QKeyEvent& event) {
    QTextCursor cursor = textCursor();
    const bool control = event.modifiers().testFlag(Qt::ControlModifier);
    const bool shift = event.modifiers().testFlag(Qt::ShiftModifier);
    const int key = control ? 0 : event.key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        break_line(cursor);
    } else if (key == Qt::Key_Backtab) {
        unindent(cursor);
    } else if (key == Qt::Key_Tab) {
        indent(cursor);
    } else if (key == Qt::Key_Home) {
        go_home(cursor, shift ? QTextCursor::KeepAnchor : QTextCursor::MoveAnchor);
    } else if (event.text() == "}") {
        close_brace(cursor);
    } else if (key != Qt::Key_Backspace || !delete_indent(cursor)) {
        return false;
    }
    cursor.setVerticalMovementX(-1);
    setTextCursor(cursor);
    return true;
}

void CodeEdit::keyPressEvent(QKeyEvent* event) {
    assistant_->handle_key(*event, [&] {
        if (!edit_with_key(*event)) {
            QPlainTextEdit::keyPressEvent(event);
        }
        const bool navigates = event->key() >= Qt::Key_Home && event->key() <= Qt::Key_PageDown;
        if (navigates && !textCursor().hasSelection()) {
            choose_at(textCursor().position());
        }
    });
}

void CodeEdit::mousePressEvent(QMouseEvent* event) {
    const std::optional<FixHint> hint = fix_hint();
    if (hint && hint->box().contains(event->pos()) && event->button() == Qt::LeftButton) {
        apply_fix(*problem_to_fix()->repair);
    } else {
        QPlainTextEdit::mousePressEvent(event);
    }
}

void CodeEdit::mouseReleaseEvent(QMouseEvent* event) {
    QPlainTextEdit::mouseReleaseEvent(event);
    if (event->button() == Qt::LeftButton && !textCursor().hasSelection()) {
        choose_at(textCursor().position());
    }
}

bool CodeEdit::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QPlainTextEdit::viewportEvent(event);
    }
    assistant_->show_help_at(static_cast<QHelpEvent*>(event)->pos());
    return true;
}

bool CodeEdit::canInsertFromMimeData(const QMimeData* data) const {
    // A dropped file is for the window to open.
    return !data->hasUrls() && QPlainTextEdit::canInsertFromMimeData(data);
}

void CodeEdit::paintEvent(QPaintEvent* event) {
    QPainter painter(viewport());
    const std::optional<CodeRange> selected = selected_range();
    const auto brackets = hasFocus() ? bracket_pair() : std::nullopt;
    for (const Line& line : visible_lines()) {
        if (!line.box.intersects(event->rect())) {
            continue;
        }
        if (selected && selected->meets(line.range)) {
            painter.fillRect(line.box, theme().selection);
        } else if (line.range.touches(textCursor().position())) {
            painter.fillRect(line.box, theme().raised);
        }
        const Decorator decorator(painter, line, contentOffset().x(), row_height());
        decorator.mark_wraps(layout_->hang());
        decorate_names(decorator, line.range);
        for (auto match = std::ranges::lower_bound(matches_, line.range.begin, {}, &CodeRange::begin);
             match != matches_.end() && match->begin <= line.range.end; ++match) {
            decorator.box(*match, theme().tint(theme().warn, 0.2), theme().tint(theme().warn, 0.6));
        }
        if (brackets) {
            for (const int position : {brackets->first, brackets->second}) {
                decorator.box({position, position + 1}, theme().line, theme().edge);
            }
        }
        decorate_problems(decorator, line.range);
    }
    if (const std::optional<FixHint> hint = fix_hint()) {
        hint->paint(painter);
    }
    painter.end();
    QPlainTextEdit::paintEvent(event);
}

void CodeEdit::decorate_names(const Decorator& decorator, CodeRange line) const {
    const auto statements = annotations_.statements(line);
    const auto mentions = annotations_.mentions(line);
    for (const auto& name : mentions) {
        const auto is_about_it = [&](const auto& statement) { return statement.what.func == name.what.func; };
        const auto names_another = [&](const auto& other) {
            return other.range == name.range && other.what.func != name.what.func;
        };
        if (name.what.func == selection_.current().func) {
            decorator.box(name.range, theme().tint(theme().accent, 0.22), theme().tint(theme().accent, 0.7));
        } else if (std::ranges::any_of(statements, is_about_it) && std::ranges::none_of(mentions, names_another)) {
            decorator.underline(name.range, selection_.roster().color(name.what.func));
        }
    }
}

void CodeEdit::decorate_problems(const Decorator& decorator, CodeRange line) const {
    for (const auto& [range, problem] : annotations_.problems(line)) {
        if (problem->severity != Severity::Notice) {
            decorator.squiggle(range, problem->severity == Severity::Error ? theme().bad : theme().warn);
        }
    }
}

void CodeEdit::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    place_gutter();
}

void CodeEdit::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::StyleChange && highlighter_) {
        highlighter_->rehighlight();
    }
}

void CodeEdit::place_gutter() {
    const int width = gutter_->sizeHint().width();
    setViewportMargins(width, 0, 0, 0);
    gutter_->setGeometry(0, viewport()->y(), width, viewport()->height());
}

void CodeEdit::repaint_all() {
    viewport()->update();
    gutter_->update();
}

} // namespace lw
