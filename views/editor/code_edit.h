#pragma once

#include "views/editor/annotations.h"

#include <QPlainTextEdit>
#include <QTextBlock>
#include <QTimer>

namespace lw {

class Assistant;
class CodeLayout;
class Decorator;
class FixHint;
class Gutter;
class Highlighter;
class NumberScrubber;

/// Without its line break.
CodeRange range_of(const QTextBlock& block);

/// The text of one file, with what the engine has said about it drawn in and beside it.
class CodeEdit : public QPlainTextEdit {
    Q_OBJECT

public:
    /// A line of the text that is in sight.
    struct Line {
        QTextBlock block;
        CodeRange range;
        /// In the viewport, across its whole width.
        QRect box;
    };

    explicit CodeEdit(Selection& selection);

    /// Exactly as typed, with `\n` between lines. (`toPlainText` turns no-break spaces into spaces.)
    const QString& text() const { return annotations_.text(); }
    /// Starts on another document: no undo and no annotations.
    void load(const QString& text);
    void set_font_size(int pixels);
    void set_wrapping(bool wrap);

    const Annotations& annotations() const { return annotations_; }
    void set_links(const ReadText& read, SourceLinks links);
    void set_heat(const ReadText& read, std::vector<LineHeat> heat);
    void set_heat_stale(bool stale);
    void set_heat_hidden(bool hidden);
    void set_problems(const ReadText& read, std::vector<Diagnostic> problems);
    void set_advice(const ReadText& read, std::vector<SourceAdvice> advice);
    /// The host code's branches that were not taken, which are dimmed.
    void set_untaken(const ReadText& read, std::vector<Span> branches);
    void set_matches(std::vector<CodeRange> matches);
    /// Boxes the directive that the Steps pane is at, or none, and scrolls to it unless the editor has the keyboard.
    void set_step_call(const ReadText& read, Span call);
    /// Marks the definition that a run is storing, or none. It never scrolls under the keyboard or the pointer.
    void set_running(StageId stage, bool scrolls);
    /// Where that is.
    std::optional<CodeRange> running_range() const;

    /// Selects a range, and scrolls to it if it is out of sight.
    void go_to(CodeRange range);
    /// Scrolls to a position if it is out of sight.
    void reveal(int position);
    void go_to_matching_bracket();
    void toggle_comment();
    /// As an undo step of its own. It leaves the cursor after the new text.
    void replace(CodeRange range, const QString& text);
    /// Makes several replacements as one undo step, and shows the main one. Their spans refer to `read` and do not
    /// overlap. Does nothing, and says so, if the words that any would replace have been edited since.
    bool apply_changes(const ReadText& read, std::vector<Diagnostic::Fix> changes);
    /// Becomes `wanted` in one undo step, which touches only the part that differs.
    void apply_text(const QString& wanted);
    /// The same, but in place of the draft before it, so that all of a drag is one undo step.
    void draft(const QString& wanted);
    /// A draft that is not kept leaves no trace.
    void end_draft(bool keep);
    /// Does nothing, and says so, if the words that it would replace have been edited since.
    bool apply_fix(const Diagnostic::Fix& fix);
    /// Of those with a fix that still applies: one on the cursor's line, else the worst and nearest.
    const Diagnostic* problem_to_fix() const;
    Assistant& assistant() const { return *assistant_; }
    NumberScrubber& scrubber() const { return *scrubber_; }
    /// Makes what stands at a position the one selection.
    void choose_at(int position);

    std::vector<Line> visible_lines() const;
    int row_height() const;
    /// Where the one selection is.
    std::optional<CodeRange> selected_range() const;

signals:
    /// Unlike `textChanged`, not for a change of colours.
    void edited();
    /// After `edited`, for an edit that is complete, so that nobody need wait for more typing.
    void rewritten();
    void problems_changed();
    /// A bulb in the gutter was clicked. The index is one of `set_advice`'s list.
    void advice_clicked(int index);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    bool canInsertFromMimeData(const QMimeData* data) const override;

private:
    struct Replacement {
        CodeRange range;
        QString text;
    };

    /// They are in the order of the text.
    void replace_all(const std::vector<Replacement>& replacements);
    /// Gives whether there was one.
    bool undo_draft();
    void follow_edit(int position);
    bool edit_with_key(const QKeyEvent& event);
    void place_gutter();
    void repaint_all();
    QColor background_of(const Line& line) const;
    void paint_behind(QPainter& painter, const Line& line) const;
    void dim_untaken(QPainter& painter, const Line& line) const;
    /// What is free after a line's last row.
    QRect room_after(const Line& line) const;
    void decorate_names(const Decorator& decorator, CodeRange line) const;
    void decorate_problems(const Decorator& decorator, CodeRange line) const;
    /// Absent if the problem to fix is out of sight.
    std::optional<FixHint> fix_hint() const;
    /// The bracket at the cursor and its partner.
    std::optional<std::pair<int, int>> bracket_pair() const;

    Selection& selection_;
    Annotations annotations_;
    std::vector<CodeRange> matches_;
    StageId running_;
    /// What the last rewrite put in, which is marked for a moment.
    std::vector<CodeRange> written_;
    QTimer written_fades_;
    /// The text that the draft left.
    std::optional<QString> draft_;
    CodeLayout* layout_ = nullptr;
    Highlighter* highlighter_ = nullptr;
    Gutter* gutter_ = nullptr;
    Assistant* assistant_ = nullptr;
    NumberScrubber* scrubber_ = nullptr;
};

} // namespace lw
