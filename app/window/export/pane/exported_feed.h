#pragma once

class QMenu;

namespace lw {

class MainWindow;

/// Keeps the Export pane on the document's last good version while it is in sight, and puts its languages in the menu.
void feed_exported(MainWindow& window, QMenu& view_menu);

} // namespace lw
