#pragma once

namespace lw {

class MainWindow;

/// Fills the Output pane and the picker of pipelines. Needs the menus.
void add_program_support(MainWindow& window);

} // namespace lw
