#include "tests/gui/pointer.h"

#include <QApplication>
#include <QMouseEvent>
#include <QWidget>

namespace lw {
namespace {

void send_pointer(QWidget& widget, QEvent::Type type, QPoint point, Qt::KeyboardModifiers modifiers) {
    QMouseEvent event(type, point, widget.mapToGlobal(point), type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                      type == QEvent::MouseButtonRelease ? Qt::NoButton : Qt::LeftButton, modifiers);
    QApplication::sendEvent(&widget, &event);
}

} // namespace

void pointer_down(QWidget& widget, QPoint point, Qt::KeyboardModifiers modifiers) {
    widget.setFocus();
    send_pointer(widget, QEvent::MouseButtonPress, point, modifiers);
}

void pointer_to(QWidget& widget, QPoint point, Qt::KeyboardModifiers modifiers) {
    send_pointer(widget, QEvent::MouseMove, point, modifiers);
}

void pointer_up(QWidget& widget, QPoint point) {
    send_pointer(widget, QEvent::MouseButtonRelease, point, {});
}

} // namespace lw
