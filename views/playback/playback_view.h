#pragma once

#include <QWidget>

namespace lw {

class NoticeStrip;
class OverlayBar;
class Playhead;
class Selection;

/// The picture of playback over its transport, under a line for what the user should know of it.
class PlaybackView : public QWidget {
public:
    explicit PlaybackView(Selection& selection);

    /// Once, before it is shown.
    void set_playhead(Playhead& playhead);
    NoticeStrip& notices() const { return *notices_; }
    /// For the tab strip, which takes it over.
    OverlayBar& overlays() const { return *overlays_; }

private:
    Selection& selection_;
    NoticeStrip* notices_;
    OverlayBar* overlays_ = nullptr;
};

} // namespace lw
