#pragma once

class QMenu;

namespace lw {

class Workbench;

/// Lets one pane of the Code group stand beside the others: by an item of `view_menu`, or a right click on its tab.
void add_side_by_side(Workbench& bench, QMenu& view_menu);

} // namespace lw
