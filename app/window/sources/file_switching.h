#pragma once

class QMenu;

namespace lw {

class MainWindow;

/// The ways from one of the pipeline's files to another.
void add_file_switching(QMenu& menu, MainWindow& window);

} // namespace lw
