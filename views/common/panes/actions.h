#pragma once

#include <QKeySequence>

#include <functional>

class QAction;
class QWidget;

namespace lw {

/// An action of one view, for its context menu. Its keys work while the view has the keyboard.
QAction* add_view_action(QWidget& view, const QString& title, const QList<QKeySequence>& keys,
                         const std::function<void()>& run);

} // namespace lw
