#include "views/common/panes/segments.h"

#include "views/common/style/paint.h"
#include "views/common/style/theme.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QKeyEvent>
#include <QPainter>
#include <QToolButton>

namespace lw {

Segments::Segments(const QString& name, int height) : buttons_(new QButtonGroup(this)) {
    setAccessibleName(name);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    setFixedHeight(height);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(2, 2, 2, 2);
    row->setSpacing(0);
    connect(buttons_, &QButtonGroup::idClicked, this, &Segments::chosen);
}

void Segments::add(int id, const QString& text, const QString& tooltip) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(tooltip);
    button->setProperty("role", "segment");
    button->setCheckable(true);
    button->setChecked(buttons_->buttons().isEmpty());
    button->setFocusPolicy(Qt::NoFocus);
    button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
    buttons_->addButton(button, id);
    layout()->addWidget(button);
}

int Segments::current() const {
    return buttons_->checkedId();
}

void Segments::set_current(int id) {
    if (QAbstractButton* button = buttons_->button(id)) {
        button->setChecked(true);
    }
}

void Segments::choose(int id) {
    buttons_->button(id)->click();
}

void Segments::keyPressEvent(QKeyEvent* event) {
    const int step = event->key() == Qt::Key_Right ? 1 : event->key() == Qt::Key_Left ? -1 : 0;
    if (step == 0) {
        return QWidget::keyPressEvent(event);
    }
    const QList<QAbstractButton*> all = buttons_->buttons();
    if (QAbstractButton* next = all.value(all.indexOf(buttons_->checkedButton()) + step)) {
        next->click();
    }
}

void Segments::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paint_box(painter, rect(), Qt::transparent, hasFocus() ? theme().accent : theme().line, metrics::radius + 1);
}

} // namespace lw
