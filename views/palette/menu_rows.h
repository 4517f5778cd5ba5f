#pragma once

#include "views/palette/pick_rows.h"

class QAction;
class QMenuBar;

namespace lw {

/// It triggers the action, unless that is disabled.
PickRow row_of_action(QAction& action, const QString& group);
/// One for each visible action of the menus and their submenus, in a group for each menu.
std::vector<PickRow> rows_of_menus(const QMenuBar& menus);

} // namespace lw
