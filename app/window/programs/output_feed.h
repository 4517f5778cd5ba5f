#pragma once

namespace lw {

class MainWindow;

/// Keeps the Output pane up with the live loop.
void feed_output(MainWindow& window);

} // namespace lw
