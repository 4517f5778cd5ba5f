#pragma once

namespace lw {

class MainWindow;
struct SessionOptions;

/// Fills the Cost pane, and gives the Profile its work and its change on the baseline. Needs the menus.
void add_cost(MainWindow& window, const SessionOptions& options);

} // namespace lw
