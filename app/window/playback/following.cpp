#include "app/window/playback/following.h"

#include "app/window/bars/status_bar.h"
#include "app/window/main_window.h"
#include "app/window/playback/player.h"
#include "app/window/playback/stand_in.h"
#include "app/window/workbench.h"
#include "engine/analysis/playback/stories/stepping.h"
#include "engine/lower/lower.h"
#include "engine/pipeline/pipeline.h"
#include "views/common/panes/pane_tabs.h"
#include "views/common/selection/by_name.h"
#include "views/editor/code_edit.h"

#include <QElapsedTimer>
#include <QEvent>

namespace lw {
namespace {

/// While it plays, stages can take turns faster than the eye follows a pane that scrolls.
constexpr qint64 least_ms_between_scrolls = 600;

RunPoint run_point_of(const Playback& playback, EventId event) {
    const Trace& trace = playback.replay->trace();
    const Ir& ir = *playback.lowered->pipeline->ir;
    const Trace::Event& store = trace[event];
    RunPoint point{.stage = store.stage, .place = ir[store.stmt].site.place, .stmt = store.stmt};
    for (const LoopPosition& position : loop_position(trace, event)) {
        const Place& loop = playback.lowered->lowered->tree[position.loop];
        QString label = QString("%1 = %2").arg(QString::fromStdString(ir[loop.name].name)).arg(position.value);
        if (loop.loop_kind == LoopKind::Vector && store.lanes > 1 && position.turn == store.turn) {
            label += QString("…%1").arg(position.value + store.lanes - 1);
        }
        point.loops.push_back({position.loop, label, position.number, position.trips});
    }
    return point;
}

StandIn::Version stand_in_for(const Playback& playback) {
    const QString size = QString::fromStdString(to_string(playback.size));
    if (playback.scaled.empty()) {
        return {playback.lowered, "As played, at " + size, StandIn::Likeness::SameLoops};
    }
    return {playback.lowered, "Scaled down, at " + size, StandIn::Likeness::OtherFactors};
}

class PlaybackFollower : public QObject {
public:
    explicit PlaybackFollower(MainWindow& window)
        : QObject(&window.workbench()), window_(window), bench_(window.workbench()),
          playhead_(window.player().playhead()) {
        connect(&playhead_, &Playhead::runners_changed, this, [this] {
            const std::vector<Runner>& runners = playhead_.state().runners;
            window_.stand_in().set(PaneKind::Playback,
                                   runners.empty() ? StandIn::Version() : stand_in_for(*runners.front().playback));
            shown_ = {};
        });
        connect(&playhead_, &Playhead::changed, this, &PlaybackFollower::follow);
        connect(&playhead_, &Playhead::playing_changed, this, &PlaybackFollower::follow_anew);
        connect(&bench_, &Workbench::sight_changed, this, &PlaybackFollower::follow_anew);
        connect(&window.link(), &LiveLink::lowered, this, &PlaybackFollower::follow_anew);
        bench_.sources().for_all(this, [this](CodeEdit& code) { code.installEventFilter(this); });
        since_scrolling_.start();
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut) {
            // Later, so that nothing is done for a window that is going.
            QTimer::singleShot(0, this, &PlaybackFollower::show_status);
        }
        return false;
    }

private:
    bool is_following() const { return bench_.is_in_front(PaneKind::Playback) && !playhead_.state().runners.empty(); }

    void follow_anew() {
        shown_ = {};
        follow();
    }

    void follow() {
        show_status();
        const EventId event = is_following() ? playhead_.state().followed() : EventId();
        if (event && event == shown_) {
            return;
        }
        shown_ = event;
        const bool scrolls = !playhead_.is_playing() || since_scrolling_.hasExpired(least_ms_between_scrolls);
        if (scrolls) {
            since_scrolling_.start();
        }
        const Playback* playback = event ? playhead_.state().runners.front().playback.get() : nullptr;
        const RunPoint point = playback ? run_point_of(*playback, event) : RunPoint();
        window_.stand_in().set_run_point(PaneKind::Playback, point, scrolls);
        mark_source(playback ? own_stage(*playback, point.stage) : StageId(), scrolls);
    }

    void mark_source(StageId stage, bool scrolls) {
        SourceTabs& sources = bench_.sources();
        for (const SourceTabs::Tab& tab : sources.tabs()) {
            tab.code().set_running(stage, scrolls);
        }
        if (scrolls && !sources.has_keyboard() && !bench_[PaneLayout::Group::Source].underMouse()) {
            sources.reveal(&CodeEdit::running_range);
        }
    }

    /// The source's links may be of a newer text than the playback.
    StageId own_stage(const Playback& playback, StageId played) const {
        return id_by_name(window_.selection().roster().stages, played, playback.lowered->pipeline->name_of(played));
    }

    void show_status() {
        static const QStringList in_source{"F9 plays", "Alt+, and Alt+. step", "Alt+1 leaves the source"};
        static const QStringList elsewhere{"Space plays", "← → step", "with Shift, by loop", "+ − speed", "O overlay"};
        window_.status_bar().set_playback(is_following() ? playhead_.status() : QString(),
                                          bench_.sources().has_keyboard() ? in_source : elsewhere);
    }

    MainWindow& window_;
    Workbench& bench_;
    Playhead& playhead_;
    EventId shown_;
    QElapsedTimer since_scrolling_;
};

} // namespace

void follow_playback(MainWindow& window) {
    new PlaybackFollower(window);
}

} // namespace lw
