#pragma once

class QMenu;

namespace lw {

class MainWindow;

/// Presentation mode, whose action is named "present", and the actions that adjust it.
void add_presentation(QMenu& menu, MainWindow& window);

} // namespace lw
