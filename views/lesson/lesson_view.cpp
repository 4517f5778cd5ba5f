#include "views/lesson/lesson_view.h"

#include "views/common/text/format.h"
#include "views/lesson/parts.h"
#include "views/lesson/task_card.h"
#include "views/lesson/task_line.h"

#include <QBoxLayout>
#include <QEvent>
#include <QPainter>
#include <QScrollArea>
#include <QScrollBar>
#include <QTimer>

#include <algorithm>
#include <utility>

namespace lw {

LessonView::LessonView()
    : scroll_(new QScrollArea), task_line_(new TaskLine(scroll_)), previous_(new FittingButton({}, "chevron-left")),
      next_(new FittingButton({})) {
    scroll_->setWidgetResizable(true);
    scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll_->setFrameShape(QFrame::NoFrame);
    scroll_->setAccessibleName("Lesson");
    scroll_->viewport()->installEventFilter(this);
    task_line_->hide();
    setFocusProxy(scroll_);

    auto* foot = new QHBoxLayout;
    foot->setContentsMargins(16, 11, 16, 10);
    foot->setSpacing(metrics::gap);
    foot->addWidget(previous_);
    foot->addStretch();
    foot->addWidget(next_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(scroll_, 1);
    layout->addLayout(foot);

    connect(previous_, &QPushButton::clicked, this, &LessonView::previous_wanted);
    connect(next_, &QPushButton::clicked, this, &LessonView::next_wanted);
    connect(task_line_, &QAbstractButton::clicked, this, [this] { reveal(page_->card()); });
    connect(scroll_->verticalScrollBar(), &QScrollBar::valueChanged, this, &LessonView::place_task_line);
}

void LessonView::show_lesson(const Lesson& lesson, const LessonPlace& place) {
    // One of its buttons may be what led here.
    if (QWidget* old = scroll_->takeWidget()) {
        old->deleteLater();
    }
    page_ = new LessonPage(lesson, place);
    scroll_->setWidget(page_);
    page_->card().installEventFilter(this);
    connect(page_, &LessonPage::link_chosen, this, &LessonView::link_chosen);
    connect(page_, &LessonPage::solution_taken, this, &LessonView::solution_taken);
    connect(&page_->card(), &TaskCard::hint_wanted, this, &LessonView::hint_wanted);
    connect(&page_->card(), &TaskCard::solution_toggled, this, &LessonView::solution_toggled);
    connect(&page_->card(), &TaskCard::restart_wanted, this, &LessonView::restart_wanted);
    connect(&page_->card(), &TaskCard::onward_wanted, this, &LessonView::next_wanted);

    previous_->setVisible(!place.previous.isEmpty());
    previous_->set_words(place.previous);
    previous_->setToolTip(plain_tooltip(place.previous + " (Alt+PgUp)"));
    next_->set_words(place.next.isEmpty() ? "All lessons" : "Next: " + place.next);
    // The way on keeps its words longer than the way back.
    next_->setMinimumWidth(std::min(next_->sizeHint().width(), 230));
    next_->setToolTip(plain_tooltip(place.next.isEmpty() ? "Ctrl+L" : place.next + " (Alt+PgDown)"));

    // Tab goes down the page, and then to the foot.
    QWidget* before = scroll_;
    for (QWidget* widget : page_->findChildren<QWidget*>() + QList<QWidget*>{previous_, next_}) {
        if (widget->focusPolicy() != Qt::NoFocus && !widget->focusProxy()) {
            setTabOrder(std::exchange(before, widget), widget);
        }
    }
    task_line_->show_marks({}, page_->card().standing());
    place_task_line();
}

void LessonView::show_marks(const Marks& marks, LessonHelp help) {
    const TaskStanding standing = standing_of(&marks, help);
    const bool has_just_passed = standing.kind == TaskStanding::Kind::Passed &&
                                 page_->card().standing().kind != TaskStanding::Kind::Passed &&
                                 page_->card().standing().kind != TaskStanding::Kind::Checking;
    page_->card().show_marks(marks, standing);
    task_line_->show_marks(marks, standing);
    // One who is reading elsewhere is not pulled away: the pinned line tells them.
    if (has_just_passed && task_line_->isHidden()) {
        reveal(page_->card());
    }
}

void LessonView::reveal(QWidget& part) {
    // A text that has just appeared learns its width, and then its height, over a few turns of the event loop.
    QTimer::singleShot(30, &part, [this, &part] {
        QScrollBar& bar = *scroll_->verticalScrollBar();
        const int bottom = part.geometry().bottom() + 16 - scroll_->viewport()->height();
        bar.setValue(std::min(std::max(bar.value(), bottom), part.y() - metrics::padding));
    });
}

void LessonView::place_task_line() {
    if (!page_) {
        return;
    }
    constexpr int heading_room = 40;
    const QWidget& sight = *scroll_->viewport();
    const QRect card = page_->card().geometry().translated(0, -scroll_->verticalScrollBar()->value());
    const bool is_above = card.bottom() < 3 * heading_room;
    const bool is_below = card.top() + heading_room > sight.height() - TaskLine::line_height;
    task_line_->setGeometry(0, sight.height() - TaskLine::line_height, sight.width(), TaskLine::line_height);
    task_line_->set_card_is_above(is_above);
    task_line_->setVisible(is_above || is_below);
    task_line_->raise();
}

bool LessonView::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::Move) {
        place_task_line();
    }
    return false;
}

void LessonView::paintEvent(QPaintEvent*) {
    QPainter(this).fillRect(0, scroll_->geometry().bottom() + 1, width(), 1, theme().line);
}

} // namespace lw
