#pragma once

#include "engine/live/steps/walkthrough.h"

class QMenu;

namespace lw {

class MainWindow;

/// Feeds the Steps pane, and adds its actions to a menu.
void add_steps(QMenu& menu, MainWindow& window);

/// Brings the Steps pane forward, at the illegal step of the document's schedule or, if one is given, of another text
/// of the document. The source stays as it is.
void show_why(MainWindow& window, const std::string& text = {});
/// Until the next edit, the action "Show Why" is for this text, which a gesture would have written.
void offer_why(MainWindow& window, const std::string& text);

} // namespace lw
