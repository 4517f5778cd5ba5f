#pragma once

namespace lw {

class MainWindow;

/// Gives the window all its actions: in the menus, on their keys, and a few as buttons in the toolbar.
void add_menus(MainWindow& window);

} // namespace lw
