#include "views/editor/code_edit.h"

#include "views/common/style/fonts.h"
#include "views/editor/assist/assistant.h"
#include "views/editor/assist/completion_list.h"
#include "views/editor/code_layout.h"
#include "views/editor/editing.h"
#include "views/editor/fix_hint.h"
#include "views/editor/gutter.h"
#include "views/editor/number_scrubber.h"
#include "views/editor/syntax.h"

#include <QMimeData>
#include <QScrollBar>

namespace lw {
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
    scrubber_ = new NumberScrubber(*this);
    setAccessibleName("Source");
    setFrameShape(QFrame::NoFrame);
    setCursorWidth(2);
    set_font_size(12);

    connect(code, &QTextDocument::contentsChange, this, [this](int position) { follow_edit(position); });
    written_fades_.setSingleShot(true);
    connect(&written_fades_, &QTimer::timeout, this, [this] {
        written_.clear();
        viewport()->update();
    });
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
    draft_.reset();
    assistant_->set_facts({});
    setPlainText(text);
    follow_edit(0);
    document()->setModified(false);
}

void CodeEdit::follow_edit(int position) {
    const QString now = document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
    if (now != text()) {
        annotations_.follow(now, position);
        written_.clear();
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

void CodeEdit::set_links(const ReadText& read, SourceLinks links) {
    annotations_.set_links(read, std::move(links));
    QSet<QString> names;
    for (const auto& [range, mention] : annotations_.mentions({0, static_cast<int>(text().size())})) {
        names.insert(text().sliced(range.begin, range.end - range.begin));
    }
    highlighter_->set_func_names(names);
    repaint_all();
}

void CodeEdit::set_heat(const ReadText& read, std::vector<LineHeat> heat) {
    annotations_.set_heat(read, std::move(heat));
    gutter_->update();
}

void CodeEdit::set_heat_stale(bool stale) {
    gutter_->set_heat_stale(stale);
}

void CodeEdit::set_problems(const ReadText& read, std::vector<Diagnostic> problems) {
    annotations_.set_problems(read, std::move(problems));
    repaint_all();
    emit problems_changed();
}

void CodeEdit::set_advice(const ReadText& read, std::vector<SourceAdvice> advice) {
    annotations_.set_advice(read, std::move(advice));
    repaint_all();
}

void CodeEdit::set_untaken(const ReadText& read, std::vector<Span> branches) {
    annotations_.set_untaken(read, std::move(branches));
    viewport()->update();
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

void CodeEdit::set_heat_hidden(bool hidden) {
    gutter_->set_heat_hidden(hidden);
}

void CodeEdit::set_step_call(const ReadText& read, Span call) {
    annotations_.set_step_call(read, call);
    if (const std::optional<CodeRange> range = annotations_.step_call(); range && !hasFocus()) {
        reveal(range->begin);
    }
    repaint_all();
}

void CodeEdit::set_running(StageId stage, bool scrolls) {
    if (std::exchange(running_, stage) != stage) {
        repaint_all();
    }
    if (const std::optional<CodeRange> range = running_range(); range && scrolls && !hasFocus() && !underMouse()) {
        reveal(range->begin);
    }
}

std::optional<CodeRange> CodeEdit::running_range() const {
    return running_ ? annotations_.find({.stage = running_}) : std::nullopt;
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
            return FixHint(problem->repair->replacement, room_after(line));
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
