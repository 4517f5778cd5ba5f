#include "views/lesson/task_card.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"
#include "views/lesson/parts.h"
#include "views/lesson/text/prose.h"

#include <QGridLayout>
#include <QPainter>

namespace lw {
namespace {

constexpr ProseStyle goal_style{13, 19, &Theme::muted};
constexpr ProseStyle open_goal_style{13, 19, &Theme::text, QFont::DemiBold};
constexpr ProseStyle reason_style{12, 17, &Theme::faint};

} // namespace

QColor Theme::* color_of(TaskStanding::Kind kind) {
    if (kind == TaskStanding::Kind::Passed) {
        return &Theme::good;
    }
    return kind == TaskStanding::Kind::Broken ? &Theme::warn : &Theme::faint;
}

QString icon_of(TaskStanding::Kind kind) {
    if (kind == TaskStanding::Kind::Passed) {
        return "check-circle-fill";
    }
    return kind == TaskStanding::Kind::Broken ? "exclamation-triangle" : "circle";
}

GoalRow::GoalRow()
    : sign_(new Sign("circle", &Theme::edge)), text_(new Prose({}, goal_style)),
      now_(new Caption(ui_font(12, QFont::Medium), &Theme::faint)), reason_(new Prose({}, reason_style)) {
    now_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setHorizontalSpacing(metrics::gap);
    layout->setVerticalSpacing(1);
    layout->addWidget(sign_, 0, 0, Qt::AlignTop);
    layout->addWidget(text_, 0, 1);
    layout->addWidget(now_, 0, 2, Qt::AlignTop);
    layout->addWidget(reason_, 1, 1, 1, 2);
    layout->setColumnStretch(1, 1);
}

void GoalRow::show_item(const Marks::Item& item, bool is_checked) {
    const bool is_open = is_checked && !item.is_met;
    const QString now = QString::fromStdString(item.now);
    const QString reason = QString::fromStdString(item.reason);
    if (item.is_met) {
        sign_->set_icon("check-circle-fill", &Theme::good);
    } else {
        sign_->set_icon(is_checked ? "circle" : "dash-circle", &Theme::edge);
    }
    text_->set_text(QString::fromStdString(item.text), is_open ? open_goal_style : goal_style);
    now_->set_text(is_open && !now.isEmpty() ? "now " + now : now, is_open ? &Theme::warn : &Theme::faint);
    reason_->set_text(as_markdown(reason));
    reason_->setVisible(is_open && !reason.isEmpty());
    setAccessibleName(plain_words(QString::fromStdString(item.text)));
    setAccessibleDescription(item.is_met ? "met" : is_open ? "not met. " + reason : "not checked");
}

TaskCard::TaskCard(const Lesson& lesson, const QString& next_title)
    : hints_(static_cast<int>(lesson.hints.size())), standing_(standing_of(nullptr, LessonHelp::None)),
      count_(new Caption(ui_font(), &Theme::faint, standing_.count)), goals_(new QVBoxLayout), note_row_(new QWidget),
      note_sign_(new Sign("circle", &Theme::faint)), note_(new Prose({}, {13, 19, &Theme::text})),
      onward_(new FittingButton(next_title.isEmpty() ? "See all lessons" : "Next lesson: " + next_title)),
      hint_(new FittingButton("Next hint", "lightbulb")), solution_(new FittingButton("Show solution")) {
    auto* heading = new QHBoxLayout;
    heading->addWidget(new Caption(ui_font(13, QFont::DemiBold), &Theme::text, "Your task"));
    heading->addStretch(1);
    heading->addWidget(count_);
    goals_->setSpacing(7);
    note_->setObjectName("task note");
    auto* note = new QHBoxLayout(note_row_);
    note->setContentsMargins(0, metrics::padding, 0, 0);
    note->setSpacing(metrics::gap);
    note->addWidget(note_sign_, 0, Qt::AlignTop);
    note->addWidget(note_, 1);
    onward_->setProperty("role", "primary");
    onward_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(onward_, &QPushButton::clicked, this, &TaskCard::onward_wanted);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(14, 14, 14, 14);
    layout->setSpacing(metrics::padding);
    layout->addLayout(heading);
    layout->addWidget(
        new Prose(QString::fromStdString(lesson.task), {.color = &Theme::text}, QString::fromStdString(lesson.folder)));
    layout->addLayout(goals_);
    layout->addWidget(note_row_);
    layout->addWidget(onward_);
    layout->addLayout(make_buttons(lesson));
    note_row_->hide();
    onward_->hide();
    hint_->setVisible(hints_ > 0);
    solution_->setVisible(lesson.solution.has_value());
}

QBoxLayout* TaskCard::make_buttons(const Lesson& lesson) {
    auto* restart = new FittingButton("Start again");
    restart->setToolTip("Start again from the lesson's own text. Ctrl+Z brings yours back.");
    hint_->setToolTip(QString("This task has %1 (Alt+/)").arg(format_count(std::ssize(lesson.hints), "hint")));
    hint_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    solution_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    connect(hint_, &QPushButton::clicked, this, &TaskCard::hint_wanted);
    connect(solution_, &QPushButton::clicked, this, &TaskCard::solution_toggled);
    connect(restart, &QPushButton::clicked, this, &TaskCard::restart_wanted);
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(6);
    buttons->addWidget(hint_);
    buttons->addWidget(solution_);
    buttons->addWidget(restart);
    buttons->addStretch();
    return buttons;
}

void TaskCard::show_marks(const Marks& marks, const TaskStanding& standing) {
    standing_ = standing;
    while (rows_.size() < marks.items.size()) {
        goals_->addWidget(rows_.emplace_back(new GoalRow));
    }
    for (size_t index = 0; index < rows_.size(); index++) {
        rows_[index]->show_item(index < marks.items.size() ? marks.items[index] : Marks::Item(), marks.problem.empty());
    }
    const bool passes = standing.kind == TaskStanding::Kind::Passed;
    count_->set_text(standing.count, color_of(standing.kind));
    note_sign_->set_icon(passes ? "flag-fill" : icon_of(standing.kind), color_of(standing.kind));
    note_->set_text(as_markdown(standing.note));
    note_row_->setVisible(!standing.note.isEmpty());
    onward_->setVisible(passes);
    update();
}

void TaskCard::show_help(int hints_shown, bool is_solution_shown) {
    hint_->setEnabled(hints_shown < hints_);
    solution_->set_words(is_solution_shown ? "Hide solution" : "Show solution");
}

void TaskCard::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const bool passes = standing_.kind == TaskStanding::Kind::Passed;
    const QColor outline = passes ? theme().tint(theme().good, 0.55) : theme().line;
    paint_box(painter, rect(), passes ? theme().tint(theme().good, 0.07) : theme().raised, outline, 5);
    if (note_row_->isVisible()) {
        const QColor rule = passes ? theme().tint(theme().good, 0.3) : theme().line;
        painter.fillRect(note_row_->x(), note_row_->y(), note_row_->width(), 1, rule);
    }
}

} // namespace lw
