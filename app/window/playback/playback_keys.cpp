#include "app/window/playback/playback_keys.h"

#include "app/window/main_window.h"
#include "app/window/playback/player.h"
#include "app/window/playback/stand_in.h"
#include "app/window/workbench.h"
#include "views/listing/listing_area.h"
#include "views/listing/listing_view.h"
#include "views/loops/loops_view.h"
#include "views/playback/bar/overlay_bar.h"

#include <QKeyEvent>

namespace lw {
namespace {

/// Gives whether the key is one of playback's.
bool work_playhead(Playhead& playhead, const QKeyEvent& event) {
    if ((event.modifiers() & (Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier)) != 0) {
        return false;
    }
    const bool shifted = (event.modifiers() & Qt::ShiftModifier) != 0;
    const int overlays = static_cast<int>(overlay_names().size());
    switch (event.key()) {
    case Qt::Key_Space:
        if (!event.isAutoRepeat()) {
            playhead.play_or_pause();
        }
        return true;
    case Qt::Key_Left:
    case Qt::Key_Right: {
        const int count = event.key() == Qt::Key_Right ? 1 : -1;
        shifted ? playhead.step_loop(count) : playhead.step(count);
        return true;
    }
    case Qt::Key_Home:
        playhead.to_start();
        return true;
    case Qt::Key_End:
        playhead.to_end();
        return true;
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        playhead.faster();
        return true;
    case Qt::Key_Minus:
        playhead.slower();
        return true;
    case Qt::Key_O:
        playhead.set_overlay(static_cast<Overlay>(
            (static_cast<int>(playhead.state().overlay) + (shifted ? overlays - 1 : 1)) % overlays));
        return true;
    default:
        return false;
    }
}

class PlaybackKeys : public QObject {
public:
    explicit PlaybackKeys(MainWindow& window) : QObject(&window.workbench()), window_(window) {
        Workbench& bench = window.workbench();
        const StandIn& stand_in = window.stand_in();
        // The window gets what no widget has used. The others would use the keys themselves.
        for (QWidget* widget : std::initializer_list<QWidget*>{
                 &window, &stand_in.loops(), &stand_in.plain_loops().area(), &stand_in.lowered().area(),
                 bench.pane(PaneKind::Playback).view()->focusProxy()}) {
            widget->installEventFilter(this);
        }
        for (const PaneKind kind : {PaneKind::Counts, PaneKind::Cell, PaneKind::Lesson}) {
            for (QWidget* area : bench.pane(kind).findChildren<QAbstractScrollArea*>()) {
                area->installEventFilter(this);
            }
        }
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() == QEvent::WindowStateChange && window_.isMinimized()) {
            window_.player().playhead().pause();
        }
        if (event->type() != QEvent::KeyPress) {
            return false;
        }
        const Workbench& bench = window_.workbench();
        const bool is_in_source = bench.pane(PaneKind::Source).isAncestorOf(window_.focusWidget());
        return !is_in_source && bench.is_in_sight(PaneKind::Playback) &&
               work_playhead(window_.player().playhead(), static_cast<const QKeyEvent&>(*event));
    }

private:
    MainWindow& window_;
};

} // namespace

void add_playback_keys(MainWindow& window) {
    new PlaybackKeys(window);
}

} // namespace lw
