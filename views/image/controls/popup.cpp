#include "views/image/controls/popup.h"

#include "views/common/style/paint.h"
#include "views/common/style/theme.h"

#include <QPainter>
#include <QScreen>

namespace lw::image {

Popup::Popup(QWidget* parent) : QWidget(parent, Qt::Popup) {
    setAttribute(Qt::WA_DeleteOnClose);
    // The click that closes it must not also press the button that opens it.
    setAttribute(Qt::WA_NoMouseReplay);
}

void Popup::open_at(const QWidget& button, Qt::AlignmentFlag side) {
    adjustSize();
    const QRect anchor(button.mapToGlobal(QPoint()), button.size());
    const QRect room = button.screen()->availableGeometry();
    const int left = side == Qt::AlignLeft ? anchor.left() : anchor.right() + 1 - width();
    const int below = anchor.bottom() + 5;
    move(std::max(room.left(), std::min(left, room.right() + 1 - width())),
         below + height() <= room.bottom() ? below : anchor.top() - 4 - height());
    show();
    focusNextChild();
}

void Popup::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paint_box(painter, rect(), theme().pane, theme().edge, 0);
}

} // namespace lw::image
