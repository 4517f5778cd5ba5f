#pragma once

namespace lw {

class MainWindow;

/// Stores the project, the bindings and the choice of pipeline of each document that has a file, as they change.
void keep_choices(MainWindow& window);

} // namespace lw
