#pragma once

#include "views/playback/playhead.h"

#include <QImage>

namespace lw {

/// Draws what the canvas of playback shows, without a window, in the theme in force. Keep one from frame to frame,
/// since it remembers what it has worked out about the runs. It needs a QGuiApplication, and is for that one's thread
/// alone. A state must have runners.
class PlaybackPicture {
public:
    PlaybackPicture();
    ~PlaybackPicture();

    /// The size at which the values of a small run can be read, with little room to spare. It is the same at every
    /// tick.
    QSize natural_size(const PlayState& state);
    /// The picture has `scale` pixels to each unit of `size`.
    QImage render(const PlayState& state, QSize size, double scale = 1);

private:
    struct Parts;

    std::unique_ptr<Parts> parts_;
};

} // namespace lw
