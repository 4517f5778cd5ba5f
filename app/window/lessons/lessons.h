#pragma once

class QMenu;

namespace lw {

class MainWindow;

void add_lessons(QMenu& menu, MainWindow& window);

} // namespace lw
