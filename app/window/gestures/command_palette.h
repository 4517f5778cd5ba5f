#pragma once

class QMenu;

namespace lw {

class MainWindow;

/// Puts the action that lists all others in a menu, and in the toolbar.
void add_command_palette(QMenu& menu, MainWindow& window);

} // namespace lw
