#pragma once

#include <memory>

class QMenu;

namespace lw {

class MainWindow;
struct Request;

/// Feeds the Steps pane, and adds its actions to a menu.
void add_steps(QMenu& menu, MainWindow& window);

/// Until the next edit, the action "Show Why" is for this source, which a gesture would have written.
void offer_why(MainWindow& window, std::shared_ptr<const Request> refused);

} // namespace lw
