#pragma once

class QMenu;

namespace lw {

class MainWindow;

void add_presentation(QMenu& menu, MainWindow& window);

} // namespace lw
