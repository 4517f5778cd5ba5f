#pragma once

namespace lw {

class MainWindow;

/// Adds the command that confirms a version with Halide. Needs the menus.
void add_confirmation(MainWindow& window);

} // namespace lw
