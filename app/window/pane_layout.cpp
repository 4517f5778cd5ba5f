#include "app/window/pane_layout.h"

#include "views/common/panes/pane_tabs.h"
#include "views/common/style/icons.h"

#include <QApplication>
#include <QBoxLayout>
#include <QPointer>
#include <QSplitter>
#include <QToolButton>

#include <algorithm>
#include <utility>

namespace lw {
namespace {

QSplitter* make_splitter(Qt::Orientation orientation, std::initializer_list<QWidget*> widgets) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    for (QWidget* widget : widgets) {
        splitter->addWidget(widget);
    }
    return splitter;
}

QWidget* make_seat() {
    auto* seat = new QWidget;
    (new QVBoxLayout(seat))->setContentsMargins({});
    seat->setMinimumSize(240, 110);
    return seat;
}

} // namespace

PaneLayout::PaneLayout() {
    add_groups();
    const auto seat = [this](Arrangement arrangement, Group group) {
        return seats_[static_cast<size_t>(arrangement)][static_cast<size_t>(group)] = make_seat();
    };
    using enum Arrangement;
    using enum Group;
    QSplitter* left = make_splitter(Qt::Vertical, {seat(Tuning, Source), seat(Tuning, Notes)});
    QSplitter* right = make_splitter(Qt::Vertical, {seat(Tuning, Picture), seat(Tuning, Figures)});
    QSplitter* columns = make_splitter(Qt::Horizontal, {left, seat(Tuning, Code), right});
    QSplitter* lower =
        make_splitter(Qt::Horizontal, {seat(Learning, Source), seat(Learning, Code), seat(Learning, Figures)});
    QSplitter* rows = make_splitter(Qt::Vertical, {seat(Learning, Picture), lower});
    splitters_ = {columns, left, right, rows, lower};

    QWidget* both = make_seat();
    both->setMinimumSize(0, 0);
    both->layout()->addWidget(columns);
    both->layout()->addWidget(rows);
    frame_ = make_splitter(Qt::Horizontal, {&(*this)[Lesson], both});
    frame_->setStretchFactor(1, 1);
    connect(frame_, &QSplitter::splitterMoved, this, [this](int x) { lesson_width_ = x; });
    left->installEventFilter(this);
    both->installEventFilter(this);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(frame_);
    seat_groups();
    reset();
}

void PaneLayout::add_groups() {
    for (size_t index = 0; index < groups_.size(); index++) {
        PaneTabs* group = groups_[index] = new PaneTabs;
        QToolButton* button = maximise_buttons_[index] = make_icon_button("fullscreen", "Maximise or restore (Ctrl+M)");
        button->setIconSize({12, 12});
        button->setFocusPolicy(Qt::NoFocus);
        group->set_corner(button);
        group->setMinimumSize(240, 110);
        connect(button, &QToolButton::clicked, this, [this, group] { maximise(maximised_ ? nullptr : group); });
        connect(group, &PaneTabs::current_changed, this, &PaneLayout::sight_changed);
    }
}

void PaneLayout::seat_groups() {
    const auto& seats = seats_[static_cast<size_t>(arrangement_)];
    for (size_t index = 0; index < seats.size(); index++) {
        if (seats[index]) {
            seats[index]->layout()->addWidget(groups_[index]);
            groups_[index]->show();
        }
    }
    show_parts();
}

void PaneLayout::show_parts() {
    const auto is_wanted = [this](const QWidget* part) { return !maximised_ || part->isAncestorOf(maximised_); };
    for (const QSplitter* splitter : splitters_) {
        for (int index = 0; index < splitter->count(); index++) {
            splitter->widget(index)->setVisible(is_wanted(splitter->widget(index)));
        }
    }
    // One goes before the other comes, or the window would grow to hold both.
    const bool is_tuning = arrangement_ == Arrangement::Tuning;
    splitters_[is_tuning ? 3 : 0]->hide();
    splitters_[is_tuning ? 0 : 3]->show();
    frame_->widget(0)->setVisible(is_lesson_open_ && is_wanted(frame_->widget(0)));
    frame_->widget(1)->setVisible(is_wanted(frame_->widget(1)));
}

void PaneLayout::arrange(Arrangement arrangement) {
    if (arrangement == arrangement_) {
        return;
    }
    const QPointer<QWidget> focused = window()->focusWidget();
    {
        const QSignalBlocker quiet(this);
        set_beside(nullptr);
    }
    arrangement_ = arrangement;
    seat_groups();
    emit arranged();
    if (focused && focused->isVisibleTo(window())) {
        focused->setFocus();
    }
    emit sight_changed();
    emit dividers_moved();
}

void PaneLayout::set_lesson_open(bool open) {
    if (open != is_lesson_open_) {
        maximise(nullptr);
        is_lesson_open_ = open;
        show_parts();
        size_lesson();
        emit lesson_toggled(open);
        emit sight_changed();
    }
}

void PaneLayout::size_lesson() {
    const int room = window()->width();
    const int width = lesson_width_ > 0 ? lesson_width_ : room < 1500 ? 330 : 372;
    frame_->setSizes({width, room - width - frame_->handleWidth()});
}

void PaneLayout::reset() {
    set_beside(nullptr);
    // Sizes beyond any screen's are taken as proportions.
    splitters_[0]->setSizes({4050, 3500, 2450});
    splitters_[1]->setSizes({7900, 2100});
    splitters_[2]->setSizes({5400, 4600});
    splitters_[3]->setSizes({6600, 3400});
    splitters_[4]->setSizes({4000, 3350, 2650});
    lesson_width_ = 0;
    size_lesson();
}

QList<QByteArray> PaneLayout::save() const {
    return beside_.page ? beside_.sizes : sizes();
}

QList<QByteArray> PaneLayout::sizes() const {
    if (maximised_) {
        return before_maximising_;
    }
    QList<QByteArray> state;
    for (const QSplitter* splitter : splitters_) {
        state << splitter->saveState();
    }
    return state << QByteArray::number(lesson_width_);
}

void PaneLayout::restore(const QList<QByteArray>& state) {
    for (size_t index = 0; index < splitters_.size(); index++) {
        splitters_[index]->restoreState(state.value(static_cast<qsizetype>(index)));
    }
    lesson_width_ = state.value(std::ssize(splitters_)).toInt();
    size_lesson();
}

void PaneLayout::maximise(PaneTabs* group) {
    if (group == maximised_) {
        return;
    }
    before_maximising_ = sizes();
    maximised_ = group;
    for (QToolButton* button : maximise_buttons_) {
        button->setIcon(icon(group ? "fullscreen-exit" : "fullscreen"));
    }
    show_parts();
    if (group) {
        group->current()->setFocus();
    } else {
        restore(before_maximising_);
    }
    emit sight_changed();
}

void PaneLayout::toggle_maximised() {
    maximise(maximised_ ? nullptr : groups_[group_with_focus()]);
}

size_t PaneLayout::group_with_focus() const {
    const QWidget* focused = window()->focusWidget();
    const auto* found = std::ranges::find_if(groups_, [&](PaneTabs* group) { return group->isAncestorOf(focused); });
    return found == groups_.end() ? 0 : found - groups_.begin();
}

void PaneLayout::set_beside(QWidget* page) {
    maximise(nullptr);
    if (beside_.page) {
        bring_back();
    }
    if (!page) {
        return;
    }
    const bool is_tuning = arrangement_ == Arrangement::Tuning;
    PaneTabs& code = (*this)[Group::Code];
    PaneTabs& host = (*this)[is_tuning ? Group::Picture : Group::Figures];
    beside_ = {page, code.index_of(page), host.current(), sizes()};
    code.move_page(page, host, host.count());
    if (is_tuning) {
        splitters_[0]->setSizes({2950, 3850, 3200});
        splitters_[2]->setSizes({7400, 2600});
    } else {
        splitters_[4]->setSizes({3200, 3100, 3700});
    }
}

void PaneLayout::bring_back() {
    const Beside was = std::exchange(beside_, {});
    PaneTabs& code = (*this)[Group::Code];
    PaneTabs& host = group_of(was.page);
    QWidget* code_front = code.current();
    host.bring_forward(host.current() == was.page ? was.covered : host.current());
    host.move_page(was.page, code, was.index);
    code.bring_forward(code_front);
    restore(was.sizes);
}

PaneTabs& PaneLayout::group_of(const QWidget* page) const {
    return **std::ranges::find_if(groups_, [&](PaneTabs* any) { return any->isAncestorOf(page); });
}

void PaneLayout::focus(QWidget* page) {
    PaneTabs* group = &group_of(page);
    if (group != maximised_) {
        maximise(nullptr);
    }
    group->bring_forward(page);
    page->setFocus(Qt::TabFocusReason);
}

void PaneLayout::focus_next_group(bool forward) {
    size_t index = group_with_focus();
    maximise(nullptr);
    do {
        index = (index + (forward ? 1 : groups_.size() - 1)) % groups_.size();
    } while (!groups_[index]->isVisibleTo(this));
    focus(groups_[index]->current());
}

int PaneLayout::first_divider() const {
    return arrangement_ == Arrangement::Tuning && !is_lesson_open_ ? splitters_[1]->width() : 0;
}

bool PaneLayout::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Resize && !maximised_) {
        emit dividers_moved();
    }
    return false;
}

} // namespace lw
