#include "views/editor/editor.h"

#include "views/common/panes/find_bar.h"
#include "views/common/panes/pane_tabs.h"
#include "views/editor/change_bar.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QToolButton>

#include <algorithm>

namespace lw {
namespace {

QToolButton* make_option(const QString& text, const QString& label, const QKeySequence& keys) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setProperty("role", "segment");
    button->setCheckable(true);
    button->setFocusPolicy(Qt::NoFocus);
    button->setFixedHeight(metrics::control);
    button->setShortcut(keys);
    button->setAccessibleName(label);
    button->setObjectName(label);
    button->setToolTip(QString("%1 (%2)").arg(label, keys.toString()));
    return button;
}

} // namespace

Editor::Editor(Selection& selection)
    : selection_(selection), code_(new CodeEdit(selection)), change_bar_(new ChangeBar), bar_(new FindBar),
      match_case_(make_option("Aa", "Match case", QKeySequence("Alt+C"))),
      whole_words_(make_option("Word", "Whole words only", QKeySequence("Alt+W"))), replacement_(new QLineEdit),
      replace_row_(make_replace_row()) {
    bar_->add_option(match_case_);
    bar_->add_option(whole_words_);
    bar_->add_row(replace_row_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(change_bar_);
    layout->addWidget(bar_);
    layout->addWidget(code_, 1);
    setFocusProxy(code_);

    const auto search_and_go = [this] {
        search();
        go_to_first_match_from(selected_text().begin);
    };
    connect(bar_, &FindBar::needle_changed, this, search_and_go);
    connect(match_case_, &QToolButton::toggled, this, search_and_go);
    connect(whole_words_, &QToolButton::toggled, this, search_and_go);
    connect(bar_, &FindBar::stepped, this, &Editor::step);
    connect(bar_, &FindBar::closed, this, [this] { code_->setFocus(); });
    connect(code_, &CodeEdit::edited, this, &Editor::search);
    connect(code_, &QPlainTextEdit::selectionChanged, this, &Editor::count_matches);
}

QWidget* Editor::make_replace_row() {
    replacement_->setPlaceholderText("Replace with");
    replacement_->setAccessibleName("Replace with");
    auto* one = new QPushButton("Replace");
    auto* all = new QPushButton("Replace &all");
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(replacement_, 1);
    layout->addWidget(one);
    layout->addWidget(all);
    connect(replacement_, &QLineEdit::returnPressed, this, &Editor::replace_one);
    connect(one, &QPushButton::clicked, this, &Editor::replace_one);
    connect(all, &QPushButton::clicked, this, &Editor::replace_all);
    return row;
}

void Editor::show_find() {
    open_bar(false);
}

void Editor::show_replace() {
    open_bar(true);
}

void Editor::open_bar(bool with_replace) {
    const QString selected = code_->textCursor().selectedText();
    replace_row_->setVisible(with_replace);
    bar_->open(selected.contains(QChar::ParagraphSeparator) ? QString() : selected);
}

CodeRange Editor::selected_text() const {
    return {code_->textCursor().selectionStart(), code_->textCursor().selectionEnd()};
}

void Editor::search() {
    matches_.clear();
    if (!bar_->needle().isEmpty()) {
        const QString needle = QRegularExpression::escape(bar_->needle());
        const QRegularExpression pattern(whole_words_->isChecked() ? "(?<!\\w)" + needle + "(?!\\w)" : needle,
                                         match_case_->isChecked() ? QRegularExpression::NoPatternOption
                                                                  : QRegularExpression::CaseInsensitiveOption);
        for (const QRegularExpressionMatch& match : pattern.globalMatch(code_->text())) {
            matches_.push_back({static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedEnd())});
        }
    }
    code_->set_matches(matches_);
    count_matches();
}

void Editor::count_matches() {
    const auto current = std::ranges::find(matches_, selected_text());
    bar_->set_matches(current == matches_.end() ? 0 : static_cast<int>(current - matches_.begin()) + 1,
                      static_cast<int>(matches_.size()));
}

void Editor::go_to_first_match_from(int position) {
    if (!matches_.empty()) {
        const auto next = std::ranges::lower_bound(matches_, position, {}, &CodeRange::begin);
        code_->go_to(next == matches_.end() ? matches_.front() : *next);
    }
}

void Editor::step(bool forward) {
    if (bar_->isHidden()) {
        show_find();
    } else if (forward) {
        go_to_first_match_from(selected_text().end);
    } else if (!matches_.empty()) {
        const auto next = std::ranges::lower_bound(matches_, selected_text().begin, {}, &CodeRange::begin);
        code_->go_to(next == matches_.begin() ? matches_.back() : *std::prev(next));
    }
}

void Editor::replace_one() {
    if (std::ranges::count(matches_, selected_text()) > 0) {
        code_->insertPlainText(replacement_->text());
    }
    step(true);
}

void Editor::replace_all() {
    QTextCursor cursor(code_->document());
    cursor.beginEditBlock();
    // From the end, so that the other matches stay where they are. They are sought again when the edit block ends.
    for (auto match = matches_.rbegin(); match != matches_.rend(); ++match) {
        cursor.setPosition(match->begin);
        cursor.setPosition(match->end, QTextCursor::KeepAnchor);
        cursor.insertText(replacement_->text());
    }
    cursor.endEditBlock();
}

void Editor::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Escape) {
        QWidget::keyPressEvent(event);
    } else if (bar_->isHidden()) {
        selection_.clear();
    } else {
        bar_->hide();
        search();
    }
}

} // namespace lw
