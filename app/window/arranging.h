#pragma once

class QMenu;

namespace lw {

class Workbench;

/// From now on the arrangement follows the pane in front and the lesson, and each arrangement has its own tabs.
void keep_arranged(Workbench& bench);
/// The item that goes to the other arrangement.
void add_arranging(QMenu& menu, Workbench& bench);

} // namespace lw
