#pragma once

#include "views/canvas/canvas.h"

namespace lw {

class Playhead;
class Selection;

/// The picture of playback. It leaves Space and the plain arrow keys to its parent.
class PlaybackCanvas : public Canvas {
public:
    PlaybackCanvas(Playhead& playhead, Selection& selection);

protected:
    void draw(Drawing& drawing) override;
    QColor background() const override;

private:
    Playhead& playhead_;
    Selection& selection_;
};

} // namespace lw
