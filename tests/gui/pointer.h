#pragma once

#include <QPoint>
#include <Qt>

class QWidget;

namespace lw {

// The three parts of a drag with the left button.

void pointer_down(QWidget& widget, QPoint point, Qt::KeyboardModifiers modifiers = {});
void pointer_to(QWidget& widget, QPoint point, Qt::KeyboardModifiers modifiers = {});
void pointer_up(QWidget& widget, QPoint point);

} // namespace lw
