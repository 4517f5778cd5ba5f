#include "views/playback/playback_view.h"

#include "views/playback/bar/notice_strip.h"
#include "views/playback/bar/overlay_bar.h"
#include "views/playback/controls/transport.h"
#include "views/playback/picture/playback_canvas.h"

#include <QBoxLayout>

namespace lw {

PlaybackView::PlaybackView(Selection& selection) : selection_(selection), notices_(new NoticeStrip) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(notices_);
}

void PlaybackView::set_playhead(Playhead& playhead) {
    auto* canvas = new PlaybackCanvas(playhead, selection_);
    auto* column = static_cast<QBoxLayout*>(layout());
    column->addWidget(canvas, 1);
    column->addWidget(new Transport(playhead, selection_));
    overlays_ = new OverlayBar(playhead, this);
    // A click on a button of the transport takes the keyboard from the source too.
    setFocusPolicy(Qt::StrongFocus);
    setFocusProxy(canvas);
}

} // namespace lw
