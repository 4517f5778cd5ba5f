#pragma once

namespace lw {

class MainWindow;

/// Fills the Advice pane and the bulbs in the source and the nest, and adds the actions that visit and apply advice.
void add_advice(MainWindow& window);

} // namespace lw
