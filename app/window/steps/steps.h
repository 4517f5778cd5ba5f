#pragma once

#include <string>

class QMenu;

namespace lw {

class MainWindow;

/// Feeds the Steps pane, and adds its actions to a menu.
void add_steps(QMenu& menu, MainWindow& window);

/// Until the next edit, the action "Show Why" is for this text, which a gesture would have written.
void offer_why(MainWindow& window, const std::string& text);

} // namespace lw
