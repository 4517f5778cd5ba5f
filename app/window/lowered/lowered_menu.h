#pragma once

class QMenu;

namespace lw {

class MainWindow;

/// Fills the Lowered pane, heats the listings, and puts their actions in a menu.
void add_lowered(MainWindow& window, QMenu& menu);

} // namespace lw
