#pragma once

class QAction;

namespace lw {

class MainWindow;

/// Keeps the Playback, Counts and Cell panes up with the Player: why they are empty, whether they are stale, and what
/// there is to say of the size and the factors. `scaling` switches between the written factors and scaled ones.
void feed_playback_panes(MainWindow& window, QAction* scaling);

} // namespace lw
