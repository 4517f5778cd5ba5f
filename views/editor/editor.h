#pragma once

#include "views/editor/code_edit.h"

class QLineEdit;
class QToolButton;

namespace lw {

class ChangeBar;
class FindBar;

/// One file, under bars for finding and replacing, and for a change on disk.
class Editor : public QWidget {
public:
    explicit Editor(Selection& selection);

    CodeEdit& code() const { return *code_; }
    ChangeBar& change_bar() const { return *change_bar_; }

    void show_find();
    void show_replace();
    /// Selects the next match or the one before, going round at the ends.
    void step(bool forward);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QWidget* make_replace_row();
    void open_bar(bool with_replace);
    void search();
    void count_matches();
    void go_to_first_match_from(int position);
    CodeRange selected_text() const;
    void replace_one();
    void replace_all();

    Selection& selection_;
    CodeEdit* code_;
    ChangeBar* change_bar_;
    FindBar* bar_;
    QToolButton* match_case_;
    QToolButton* whole_words_;
    QLineEdit* replacement_;
    QWidget* replace_row_;
    std::vector<CodeRange> matches_;
};

} // namespace lw
