#include "views/playback/picture/playback_canvas.h"

#include "views/common/fonts.h"
#include "views/common/selection.h"
#include "views/common/theme.h"
#include "views/playback/playhead.h"

namespace lw {

PlaybackCanvas::PlaybackCanvas(Playhead& playhead, Selection& selection) : playhead_(playhead), selection_(selection) {
    setFocusPolicy(Qt::StrongFocus);
    connect(&playhead_, &Playhead::changed, this, &Canvas::redraw);
    connect(&selection_, &Selection::changed, this, &Canvas::redraw);
}

void PlaybackCanvas::draw(Drawing& drawing) {
    drawing.text({12, 12}, Qt::AlignLeft, QString("tick %1").arg(playhead_.state().tick), ui_font(), theme().text);
}

QColor PlaybackCanvas::background() const {
    return theme().pane;
}

} // namespace lw
