#pragma once

namespace lw {

class MainWindow;

/// Space, the arrows, Home, End, + and − and O work the Playhead while Playback is in sight, unless the keyboard is
/// in the source or on a control that has a use for them.
void add_playback_keys(MainWindow& window);

} // namespace lw
