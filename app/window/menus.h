#pragma once

#include <QString>

#include <functional>

class QAction;
class QMenu;

namespace lw {

class MainWindow;

/// Gives the window all its actions: in the menus, on their keys, and a few as buttons in the toolbar.
void add_menus(MainWindow& window);

/// `keys` may hold several shortcuts, with "; " between them.
QAction* add_item(QMenu& menu, const QString& text, const QString& keys, const std::function<void()>& act);

} // namespace lw
