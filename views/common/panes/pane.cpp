#include "views/common/panes/pane.h"

#include "views/common/style/paint.h"
#include "views/common/style/theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QFocusEvent>
#include <QPainter>
#include <QPushButton>

namespace lw {
namespace {

class Veil : public QWidget {
public:
    explicit Veil(QWidget* parent) : QWidget(parent) { setAttribute(Qt::WA_TransparentForMouseEvents); }

protected:
    void paintEvent(QPaintEvent*) override {
        QColor color = theme().pane;
        color.setAlphaF(0.5F);
        QPainter(this).fillRect(rect(), color);
    }
};

} // namespace

Pane::Pane(QWidget* view) : view_(view), holder_(new QWidget), veil_(new Veil(this)) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    auto* held = new QVBoxLayout(holder_);
    held->setContentsMargins({});
    held->addWidget(view_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(holder_);
    veil_->raise();
    veil_->hide();
}

void Pane::show_message(const QString& icon_name, const QString& heading, const QString& detail) {
    icon_name_ = icon_name;
    heading_ = heading;
    detail_ = detail;
    view_->hide();
    veil_->hide();
    place_button();
}

void Pane::show_view() {
    heading_.clear();
    view_->show();
    place_button();
    // It was given the keyboard while it had only a message.
    if (hasFocus()) {
        QFocusEvent again(QEvent::FocusIn);
        focusInEvent(&again);
    }
}

void Pane::set_cover(QWidget* cover) {
    if (cover == cover_) {
        return;
    }
    const bool had_keyboard = isAncestorOf(window()->focusWidget());
    if (cover_) {
        cover_->hide();
    }
    cover_ = cover;
    holder_->setVisible(!cover);
    if (cover) {
        if (cover->parentWidget() != this) {
            layout()->addWidget(cover);
        }
        cover->show();
        veil_->raise();
    }
    place_button();
    if (had_keyboard) {
        setFocus();
    }
}

void Pane::set_action(QAction* action) {
    action_ = action;
    button_ = make_action_button(action, this);
    connect(action, &QAction::changed, this, &Pane::place_button);
}

QRect Pane::message_area() const {
    return rect().adjusted(0, 0, 0, button_ && !button_->isHidden() ? -metrics::control - metrics::padding : 0);
}

void Pane::place_button() {
    if (button_) {
        button_->setVisible(action_->isVisible() && view_->isHidden() && !cover_);
        button_->adjustSize();
        const int top = empty_message_bottom(message_area(), icon_name_, detail_) + metrics::padding;
        button_->move((width() - button_->width()) / 2, top);
    }
    update();
}

void Pane::set_stale(bool stale) {
    veil_->setVisible(stale && !view_->isHidden());
}

bool Pane::is_stale() const {
    return !veil_->isHidden();
}

void Pane::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().pane);
    if (view_->isHidden() && !cover_) {
        paint_empty_message(painter, message_area(), icon_name_, heading_, detail_);
    }
}

void Pane::focusInEvent(QFocusEvent* event) {
    // The view's first control that takes the keyboard, which may be the view itself.
    QWidget* shown = cover_ ? cover_ : view_;
    QList<QWidget*> candidates = shown->findChildren<QWidget*>();
    if (button_) {
        candidates.append(button_);
    }
    candidates.prepend(shown->focusProxy() ? shown->focusProxy() : shown);
    for (QWidget* widget : candidates) {
        if (widget->isVisibleTo(this) && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus) != 0) {
            widget->setFocus(event->reason());
            return;
        }
    }
}

void Pane::resizeEvent(QResizeEvent*) {
    veil_->setGeometry(rect());
    place_button();
}

QPushButton* make_action_button(QAction* action, QWidget* parent) {
    auto* button = new QPushButton(parent);
    const auto follow = [button, action] {
        button->setText(action->text());
        button->setToolTip(action->toolTip());
        button->setVisible(action->isVisible());
    };
    follow();
    QObject::connect(action, &QAction::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

} // namespace lw
