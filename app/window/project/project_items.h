#pragma once

class QMenu;

namespace lw {

class MainWindow;

/// The ways to the project's settings: from a menu, from the Inputs pane, and from the errors that they may mend.
void add_project_items(QMenu& menu, MainWindow& window);

} // namespace lw
