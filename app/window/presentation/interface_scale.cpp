// Qt has no public way to change its scale while it runs, and this is the only file that uses the private one.

#include "app/window/presentation/interface_scale.h"

#include <QApplication>
#include <QScreen>
#include <QWidget>
#include <private/qhighdpiscaling_p.h>

namespace lw {
namespace {

struct NativeWindowAccess : QWidget {
    using QWidget::destroy;
};

} // namespace

double interface_scale(const QScreen& screen) {
    return QHighDpiScaling::factor(&screen) / QHighDpiScaling::factor(static_cast<const QScreen*>(nullptr));
}

void set_interface_scale(QScreen& screen, double scale) {
    const QWidgetList windows = QApplication::topLevelWidgets();
    for (QWidget* window : windows) {
        if (window->windowHandle() != nullptr) {
            window->hide();
            (window->*&NativeWindowAccess::destroy)(true, true);
        }
    }
    QHighDpiScaling::setScreenFactor(&screen, scale);
}

} // namespace lw
