#pragma once

namespace lw {

class MainWindow;

/// Brings the Inputs pane forward when a generator leaves a type or size open, since the answer is given there.
void add_asking(MainWindow& window);

} // namespace lw
