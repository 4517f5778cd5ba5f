#pragma once

class QMenu;

namespace lw {

class MainWindow;

void add_steps(QMenu& menu, MainWindow& window);

} // namespace lw
