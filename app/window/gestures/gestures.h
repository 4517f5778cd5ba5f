#pragma once

class QMenu;

namespace lw {

class MainWindow;

/// Turns drags, scrubs and menus in the nest and the source into edits, and fills the Schedule menu with their keys.
void add_gestures(QMenu& menu, MainWindow& window);

} // namespace lw
