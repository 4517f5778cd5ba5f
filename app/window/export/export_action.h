#pragma once

class QMenu;

namespace lw {

class MainWindow;

/// File > Export. A report has the very figures that the window shows.
void add_export(QMenu& menu, MainWindow& window);

} // namespace lw
