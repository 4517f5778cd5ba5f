#pragma once

class QMenu;

namespace lw {

class MainWindow;

/// Keeps each measured version, and gives the window its History pane, its baseline, comparisons and sweeps.
/// Their actions go into `menu`.
void add_history(MainWindow& window, QMenu& menu);

} // namespace lw
