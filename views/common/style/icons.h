#pragma once

#include "views/common/style/theme.h"

#include <QIcon>

namespace lw {

/// One of Bootstrap's icons, by name ("folder2-open"), in a colour of whichever theme is in force when it is drawn.
QIcon icon(const QString& name, QColor Theme::* color = &Theme::muted);

/// The same, drawn at once in any colour.
void paint_icon(QPainter& painter, const QRect& box, const QString& name, const QColor& color);

} // namespace lw
