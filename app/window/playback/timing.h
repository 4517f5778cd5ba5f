#pragma once

namespace lw {

class MainWindow;

/// Recording and drawing a playback take the processors that a measurement needs. So the live loop times nothing while
/// one plays, nor while Playback or Steps is in front and no pane of times is in sight. It catches up afterwards.
void keep_timing_apart(MainWindow& window);

} // namespace lw
