#include "app/window/presentation/presenter.h"

#include "app/window/presentation/interface_scale.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLayout>
#include <QScreen>
#include <QSplitter>
#include <QTimer>

#include <cmath>

namespace lw {
namespace {

constexpr double factor_step = 0.125;
constexpr QSize presented_size(1280, 720);

/// The largest factor, in whole steps, at which the screen holds a window of this size.
double factor_that_fits(QSize screen, QSize window) {
    const double exact = std::min(1.0 * screen.width() / window.width(), 1.0 * screen.height() / window.height());
    return std::floor(exact / factor_step) * factor_step;
}

QSize least_size_of(const QWidget& window) {
    return window.minimumSizeHint().expandedTo(presented_size / 2);
}

bool is_escape(const QEvent& event) {
    // Unlike the press itself, this comes even for a key that is some action's shortcut.
    return event.type() == QEvent::ShortcutOverride && static_cast<const QKeyEvent&>(event).key() == Qt::Key_Escape;
}

} // namespace

double presenting_factor(QSize screen, QSize least) {
    const double wanted = std::max(factor_that_fits(screen, presented_size), 1 + factor_step);
    return std::max(1.0, std::min(wanted, factor_that_fits(screen, least)));
}

Presenter::Presenter(QWidget& window, QWidget& content) : QObject(&window), window_(window), content_(content) {}

bool Presenter::can_adjust(int steps) const {
    const double next = factor_ + steps * factor_step;
    return is_presenting() && (steps < 0 ? next >= 1 : next <= factor_that_fits(screen_size_, least_size_of(window_)));
}

void Presenter::enter() {
    if (is_presenting()) {
        return;
    }
    QScreen* screen = window_.screen();
    before_ = Before{screen, interface_scale(*screen), window_.saveGeometry()};
    for (QSplitter* splitter : window_.findChildren<QSplitter*>()) {
        before_->dividers.append({splitter, splitter->sizes()});
    }
    if (std::exchange(screen_size_, screen->size()) != screen->size()) {
        factor_ = presenting_factor(screen_size_, least_size_of(window_));
    }
    qApp->installEventFilter(this);
    adjust(0);
}

void Presenter::adjust(int steps) {
    if (!is_presenting() || !before_->screen || (steps != 0 && !can_adjust(steps))) {
        return;
    }
    factor_ += steps * factor_step;
    rescale(factor_, [this] {
        window_.setScreen(before_->screen);
        window_.setGeometry(before_->screen->geometry());
        window_.showFullScreen();
    });
    emit changed();
}

void Presenter::leave() {
    if (!is_presenting()) {
        return;
    }
    qApp->removeEventFilter(this);
    rescale(1, [this] {
        window_.restoreGeometry(before_->geometry);
        window_.show();
    });
    restore_dividers(*before_);
    before_.reset();
    emit changed();
}

void Presenter::rescale(double factor, const std::function<void()>& show) {
    const QPointer<QWidget> focus = window_.focusWidget();
    QList<QPointer<QWidget>> others;
    for (QWidget* other : QApplication::topLevelWidgets()) {
        const Qt::WindowType type = other->windowType();
        if (other != &window_ && other->isVisible() && type != Qt::Popup && type != Qt::ToolTip) {
            others.append(other);
        }
    }
    // The projector may have been unplugged.
    if (before_->screen) {
        set_interface_scale(*before_->screen, before_->scale * factor);
    }
    // A new native window is told only of a change of state.
    window_.setWindowState(Qt::WindowNoState);
    show();
    for (const QPointer<QWidget>& other : others) {
        if (other) {
            other->show();
        }
    }
    window_.activateWindow();
    if (focus) {
        focus->setFocus();
    }
}

/// Those whose panes are the same as before. Parents come first in the list.
void Presenter::restore_dividers(const Before& before) {
    const auto same_panes = [](int a, int b) { return (a == 0) == (b == 0); };
    window_.layout()->activate();
    for (const auto& [splitter, sizes] : before.dividers) {
        if (splitter && std::ranges::equal(splitter->sizes(), sizes, same_panes)) {
            splitter->setSizes(sizes);
        }
    }
}

/// The views take every Esc, whether or not they have a use for it, so it is seen on its way to them.
void Presenter::take_escape() {
    escape_is_free_ = QApplication::mouseButtons() == Qt::NoButton;
    QTimer::singleShot(0, this, [this] {
        if (std::exchange(escape_is_free_, false)) {
            leave();
        }
    });
}

bool Presenter::eventFilter(QObject* watched, QEvent* event) {
    const auto* widget = qobject_cast<QWidget*>(watched);
    if (widget == nullptr) {
        return false;
    }
    if (is_escape(*event) && widget->window() == &window_) {
        take_escape();
    } else if (event->type() == QEvent::Hide && widget->windowType() != Qt::ToolTip) {
        escape_is_free_ &= !widget->isWindow() && !content_.isAncestorOf(widget);
    } else if (event->type() == QEvent::Close && widget == &window_) {
        // The window stores its geometry as it closes, and that is to be the usual one.
        event->ignore();
        QTimer::singleShot(0, this, [this] {
            leave();
            window_.close();
        });
        return true;
    }
    return false;
}

} // namespace lw
