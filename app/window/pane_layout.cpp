#include "app/window/pane_layout.h"

#include "views/common/icons.h"
#include "views/common/pane_tabs.h"

#include <QApplication>
#include <QBoxLayout>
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

} // namespace

PaneLayout::PaneLayout() {
    for (size_t index = 0; index < groups_.size(); index++) {
        PaneTabs* group = groups_[index] = new PaneTabs;
        QToolButton* button = maximise_buttons_[index] = make_icon_button("fullscreen", "Maximise or restore (Ctrl+M)");
        button->setIconSize({12, 12});
        button->setFocusPolicy(Qt::NoFocus);
        group->set_corner(button);
        group->setMinimumSize(260, 110);
        connect(button, &QToolButton::clicked, this, [this, group] { maximise(maximised_ ? nullptr : group); });
        connect(group, &PaneTabs::current_changed, this, &PaneLayout::sight_changed);
    }
    PaneLayout& self = *this;
    QSplitter* left = make_splitter(Qt::Vertical, {&self[Group::Source], &self[Group::Notes]});
    QSplitter* right = make_splitter(Qt::Vertical, {&self[Group::Picture], &self[Group::Figures]});
    splitters_ = {make_splitter(Qt::Horizontal, {left, &self[Group::Code], right}), left, right};
    left->installEventFilter(this);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(splitters_[0]);
    reset();
}

void PaneLayout::reset() {
    set_beside(nullptr);
    // Sizes beyond any screen's are taken as proportions.
    splitters_[0]->setSizes({4050, 3500, 2450});
    splitters_[1]->setSizes({7900, 2100});
    splitters_[2]->setSizes({5400, 4600});
}

QList<QByteArray> PaneLayout::save() const {
    return beside_.page ? beside_.sizes : sizes();
}

QList<QByteArray> PaneLayout::sizes() const {
    if (maximised_) {
        return before_maximising_;
    }
    return {splitters_[0]->saveState(), splitters_[1]->saveState(), splitters_[2]->saveState()};
}

void PaneLayout::restore(const QList<QByteArray>& state) {
    for (size_t index = 0; index < splitters_.size(); index++) {
        splitters_[index]->restoreState(state.value(static_cast<qsizetype>(index)));
    }
}

void PaneLayout::maximise(PaneTabs* group) {
    if (group == maximised_) {
        return;
    }
    before_maximising_ = sizes();
    maximised_ = group;
    for (size_t index = 0; index < groups_.size(); index++) {
        groups_[index]->setVisible(!group || groups_[index] == group);
        maximise_buttons_[index]->setIcon(icon(group ? "fullscreen-exit" : "fullscreen"));
    }
    for (QSplitter* column : {splitters_[1], splitters_[2]}) {
        column->setVisible(!group || column->isAncestorOf(group));
    }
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
    if (page) {
        PaneTabs& code = (*this)[Group::Code];
        PaneTabs& picture = (*this)[Group::Picture];
        beside_ = {page, code.index_of(page), picture.current(), sizes()};
        code.move_page(page, picture, picture.count());
        splitters_[0]->setSizes({2950, 3850, 3200});
        splitters_[2]->setSizes({7400, 2600});
    }
}

void PaneLayout::bring_back() {
    const Beside was = std::exchange(beside_, {});
    PaneTabs& code = (*this)[Group::Code];
    PaneTabs& picture = (*this)[Group::Picture];
    QWidget* code_front = code.current();
    QWidget* picture_front = picture.current() == was.page ? was.covered : picture.current();
    picture.move_page(was.page, code, was.index);
    code.bring_forward(code_front);
    picture.bring_forward(picture_front);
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
    focus(groups_[(group_with_focus() + (forward ? 1 : groups_.size() - 1)) % groups_.size()]->current());
}

int PaneLayout::first_divider() const {
    return splitters_[1]->width();
}

bool PaneLayout::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Resize && !maximised_) {
        emit dividers_moved();
    }
    return false;
}

} // namespace lw
