#pragma once

namespace lw {

class MainWindow;

/// Has the nest, the listings, the source and the status bar follow the Playhead while Playback is in front.
void follow_playback(MainWindow& window);

} // namespace lw
