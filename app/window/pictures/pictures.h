#pragma once

class QMenu;

namespace lw {

class MainWindow;

/// Feeds the Flame, Threads and Stages panes and the images of stages, each only while it is in sight.
void add_pictures(QMenu& menu, MainWindow& window);

} // namespace lw
