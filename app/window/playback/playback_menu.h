#pragma once

class QMenu;

namespace lw {

class MainWindow;

/// Ties the Player to the panes, the toolbar and the keys, and adds its items to the menu.
void add_playback(QMenu& menu, MainWindow& window);
/// The toolbar's buttons for the actions that export a playback and that present, once those are made.
void add_slide_buttons(MainWindow& window);
/// Opens the toolbar's box for the size: that of the playback while that or Steps is in front, else the document's own.
void open_size_box(MainWindow& window);

} // namespace lw
