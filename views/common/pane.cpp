#include "views/common/pane.h"

#include "views/common/paint.h"
#include "views/common/theme.h"

#include <QBoxLayout>
#include <QFocusEvent>
#include <QPainter>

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

Pane::Pane(QWidget* view) : view_(view), veil_(new Veil(this)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(view_);
    veil_->raise();
    veil_->hide();
}

void Pane::show_message(const QString& icon_name, const QString& heading, const QString& detail) {
    icon_name_ = icon_name;
    heading_ = heading;
    detail_ = detail;
    view_->hide();
    veil_->hide();
    update();
}

void Pane::show_view() {
    heading_.clear();
    view_->show();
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
    if (view_->isHidden()) {
        paint_empty_message(painter, rect(), icon_name_, heading_, detail_);
    }
}

void Pane::focusInEvent(QFocusEvent* event) {
    // The view's first control that takes the keyboard, which may be the view itself.
    QList<QWidget*> candidates = view_->findChildren<QWidget*>();
    candidates.prepend(view_->focusProxy() ? view_->focusProxy() : view_);
    for (QWidget* widget : candidates) {
        if (widget->isVisibleTo(this) && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus) != 0) {
            widget->setFocus(event->reason());
            return;
        }
    }
}

void Pane::resizeEvent(QResizeEvent*) {
    veil_->setGeometry(rect());
}

} // namespace lw
