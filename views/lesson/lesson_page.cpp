#include "views/lesson/lesson_page.h"

#include "views/common/style/fonts.h"
#include "views/common/text/format.h"
#include "views/lesson/parts.h"
#include "views/lesson/task_card.h"
#include "views/lesson/text/prose.h"

#include <QGridLayout>

namespace lw {
namespace {

constexpr ProseStyle aside_style{13, 19, &Theme::muted};

/// An icon and a heading, with widgets under the heading. With `is_wide` they start under the icon.
QWidget* make_aside(Sign* sign, const QString& heading, const QList<QWidget*>& body, bool is_wide = false) {
    auto* aside = new QWidget;
    aside->setAccessibleName(heading);
    auto* layout = new QGridLayout(aside);
    layout->setContentsMargins(metrics::gap, 4, metrics::gap, 0);
    layout->setHorizontalSpacing(metrics::gap);
    layout->setVerticalSpacing(is_wide ? metrics::gap : 2);
    layout->setColumnStretch(1, 1);
    layout->addWidget(sign, 0, 0);
    layout->addWidget(new Caption(ui_font(13, QFont::DemiBold), &Theme::text, heading), 0, 1);
    for (QWidget* widget : body) {
        layout->addWidget(widget, layout->rowCount(), is_wide ? 0 : 1, 1, is_wide ? 2 : 1);
    }
    return aside;
}

} // namespace

LessonPage::LessonPage(const Lesson& lesson, const LessonPlace& place)
    : column_(new QVBoxLayout(this)), card_(new TaskCard(lesson, place.next)),
      solution_changes_(new Prose({}, aside_style)), take_(new FittingButton("Put it in the editor", "pencil-square")),
      warning_(new Prose({}, aside_style)) {
    column_->setContentsMargins(16, 18, 16, 20);
    column_->setSpacing(metrics::padding);
    warning_row_ = make_aside(new Sign("exclamation-triangle", &Theme::warn), "About your progress", {warning_});
    column_->addWidget(warning_row_);
    warning_row_->hide();
    add_heading(lesson, place.number);
    add_text(lesson);
    column_->addSpacing(metrics::gap);
    column_->addWidget(card_);
    add_hints(lesson);
    add_solution();
    column_->addStretch(1);
    for (const Prose* prose : findChildren<Prose*>()) {
        connect(prose, &Prose::link_chosen, this, &LessonPage::link_chosen);
    }
    show_help(0, false);
}

void LessonPage::add_inset(QWidget* widget) {
    auto* inset = new QHBoxLayout;
    inset->setContentsMargins(metrics::gap, 0, metrics::gap, 0);
    inset->addWidget(widget);
    column_->addLayout(inset);
}

void LessonPage::add_heading(const Lesson& lesson, int number) {
    QString line = QString("Lesson %1").arg(number);
    if (lesson.minutes > 0) {
        line += " · about " + format_count(lesson.minutes, "minute");
    }
    auto* heading = new QWidget;
    auto* layout = new QVBoxLayout(heading);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addWidget(new Caption(ui_font(), &Theme::faint, line));
    layout->addWidget(new Prose(as_markdown(plain_title(lesson.title)), {22, 28, &Theme::text, QFont::DemiBold}));
    add_inset(heading);
}

void LessonPage::add_text(const Lesson& lesson) {
    const auto add_prose = [&](const QString& markdown) {
        if (!markdown.trimmed().isEmpty()) {
            add_inset(new Prose(markdown, {}, QString::fromStdString(lesson.folder)));
        }
    };
    const QString text = QString::fromStdString(lesson.text);
    if (const auto halves = split_at_table(text); halves && lesson.table) {
        add_prose(halves->first);
        table_ = new FigureTable(*lesson.table);
        column_->addWidget(table_);
        add_prose(halves->second);
    } else {
        add_prose(text);
    }
}

void LessonPage::add_hints(const Lesson& lesson) {
    for (const std::string& hint : lesson.hints) {
        const QString heading = QString("Hint %1 of %2").arg(hints_.size() + 1).arg(lesson.hints.size());
        auto* text = new Prose(QString::fromStdString(hint), aside_style, QString::fromStdString(lesson.folder));
        column_->addWidget(hints_.emplace_back(make_aside(new Sign("lightbulb", &Theme::warn), heading, {text})));
    }
}

void LessonPage::add_solution() {
    solution_changes_->setObjectName("solution");
    take_->setToolTip("Ctrl+Z brings your text back");
    connect(take_, &QPushButton::clicked, this, &LessonPage::solution_taken);
    solution_ = make_aside(new Sign("key", &Theme::accent), "A solution", {solution_changes_, take_}, true);
    column_->addWidget(solution_);
}

void LessonPage::show_figures(const TableFigures& figures) {
    if (table_) {
        table_->set_figures(figures);
    }
}

void LessonPage::show_help(int hints_shown, bool is_solution_shown) {
    for (int index = 0; index < std::ssize(hints_); index++) {
        hints_[index]->setVisible(index < hints_shown);
    }
    solution_->setVisible(is_solution_shown);
    card_->show_help(hints_shown, is_solution_shown);
}

void LessonPage::show_solution_changes(const QString& changes) {
    solution_changes_->set_text(changes.isEmpty() ? "It is the text that you have in the editor."
                                                  : "It differs from your text in these lines:\n" + changes);
    take_->setVisible(!changes.isEmpty());
}

void LessonPage::show_warning(const QString& warning) {
    warning_->set_text(as_markdown(warning));
    warning_row_->setVisible(!warning.isEmpty());
}

} // namespace lw
