#include "views/common/panes/find_bar.h"

#include "views/common/panes/pane_tabs.h"
#include "views/common/text/format.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QToolButton>

namespace lw {

FindBar::FindBar() : field_(new QLineEdit), count_(new QLabel), row_(new QHBoxLayout) {
    field_->setPlaceholderText("Find");
    field_->setAccessibleName("Find");
    count_->setProperty("role", "faint");
    count_->setAlignment(Qt::AlignCenter);
    count_->setMinimumWidth(64);
    QToolButton* previous = make_icon_button("chevron-up", "Previous match (Shift+Enter)");
    QToolButton* next = make_icon_button("chevron-down", "Next match (Enter)");
    QToolButton* close = make_icon_button("x-lg", "Close (Esc)");

    row_->setSpacing(4);
    row_->addWidget(field_, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{count_, previous, next, close}) {
        widget->setFocusPolicy(Qt::NoFocus);
        row_->addWidget(widget);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(metrics::gap, 5, metrics::gap, 6);
    layout->setSpacing(4);
    layout->addLayout(row_);
    hide();

    connect(field_, &QLineEdit::textChanged, this, &FindBar::needle_changed);
    connect(previous, &QToolButton::clicked, this, [this] { emit stepped(false); });
    connect(next, &QToolButton::clicked, this, [this] { emit stepped(true); });
    connect(close, &QToolButton::clicked, this, &FindBar::dismiss);
}

void FindBar::open(const QString& text) {
    show();
    if (!text.isEmpty()) {
        const QSignalBlocker quiet(field_);
        field_->setText(text);
    }
    field_->selectAll();
    field_->setFocus();
    emit needle_changed();
}

QString FindBar::needle() const {
    return isHidden() ? QString() : field_->text();
}

void FindBar::set_matches(int current, int total) {
    if (total == 0) {
        count_->setText(needle().isEmpty() ? "" : "No matches");
    } else if (current == 0) {
        count_->setText(format_count(total) + " found");
    } else {
        count_->setText(format_count(current) + " of " + format_count(total));
    }
}

void FindBar::add_option(QWidget* button) {
    row_->insertWidget(row_->indexOf(count_), button);
}

void FindBar::add_row(QWidget* row) {
    layout()->addWidget(row);
}

void FindBar::dismiss() {
    hide();
    emit needle_changed();
    emit closed();
}

void FindBar::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) {
        dismiss();
    } else if (field_->hasFocus() && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        emit stepped(!event->modifiers().testFlag(Qt::ShiftModifier));
    } else {
        QWidget::keyPressEvent(event);
    }
}

void FindBar::paintEvent(QPaintEvent*) {
    QPainter(this).fillRect(0, height() - 1, width(), 1, theme().line);
}

} // namespace lw
