#include "app/window/pictures/time_feed.h"

#include "app/window/workbench.h"
#include "views/flame/flame_view.h"
#include "views/threads/threads_view.h"

namespace lw {

TimeFeed::TimeFeed(LiveLink& link, Workbench& bench) : QObject(&bench), link_(link), bench_(bench) {
    connect(&link, &LiveLink::submitted, this, [this] {
        profile_.reset();
        has_asked_ = false;
    });
    connect(&link, &LiveLink::measured, this, [this](const auto& result) { take_measured(*result); });
    connect(&link, &LiveLink::recorded, this, [this](const auto& result) { take_recorded(*result); });
    connect(&bench, &Workbench::sight_changed, this, &TimeFeed::ask_for_recording);
    connect(&bench, &Workbench::results_forgotten, this, [&bench] {
        bench.view<FlameView>(PaneKind::Flame).clear();
        bench.view<ThreadsView>(PaneKind::Threads).clear();
    });
    connect(&bench.view<ThreadsView>(PaneKind::Threads), &ThreadsView::another_run_wanted, this, [this] {
        has_asked_ = false;
        ask_for_recording();
    });
}

void TimeFeed::take_measured(const MeasuredResult& result) {
    // The Workbench has decided whether these figures are enough to show.
    if (bench_.is_fresh(PaneKind::Profile)) {
        bench_.view<FlameView>(PaneKind::Flame).set_flame(make_flame(result.lowered->nest, result.profile));
        bench_.refresh(PaneKind::Flame);
    }
    bench_.announce(PaneKind::Threads, "Measuring…", "A run is recorded once the time is settled.");
    if (result.settled) {
        profile_ = result.profile;
        ask_for_recording();
    }
}

void TimeFeed::ask_for_recording() {
    if (profile_ && !has_asked_ && bench_.is_in_sight(PaneKind::Threads)) {
        has_asked_ = true;
        bench_.announce(PaneKind::Threads, "Recording a run…");
        link_.request_probe({Probe::Kind::Timeline});
    }
}

void TimeFeed::take_recorded(const TimelineResult& result) {
    if (!result.timeline) {
        bench_.excuse(PaneKind::Threads, {"The run could not be recorded", QString::fromStdString(result.problem)});
    } else if (profile_) {
        bench_.view<ThreadsView>(PaneKind::Threads).set_timeline(result.timeline, *profile_);
        bench_.refresh(PaneKind::Threads);
    }
}

} // namespace lw
