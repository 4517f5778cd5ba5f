#include "app/window/playback/timing.h"

#include "app/window/bars/top_bar.h"
#include "app/window/main_window.h"
#include "app/window/playback/player.h"
#include "app/window/workbench.h"

#include <algorithm>

namespace lw {
namespace {

class TimingSwitch : public QObject {
public:
    explicit TimingSwitch(MainWindow& window)
        : QObject(&window.workbench()), window_(window), bench_(window.workbench()), link_(window.link()) {
        connect(&bench_, &Workbench::sight_changed, this, &TimingSwitch::decide);
        connect(&window.player().playhead(), &Playhead::playing_changed, this, &TimingSwitch::decide);
        connect(&link_, &LiveLink::submitted, this, [this] {
            is_timing_ = link_.is_timed();
            has_failed_ = false;
        });
        connect(&link_, &LiveLink::lowered, this, &TimingSwitch::explain);
        connect(&link_, &LiveLink::measured, this,
                [this](const auto& result) { is_timing_ = !result->settled || link_.has_baseline(); });
        connect(&link_, &LiveLink::compared, this,
                [this](const auto& result) { is_timing_ = !result->settled && !result->failure; });
        const auto end = [this] { has_failed_ = true; };
        connect(&link_, &LiveLink::failed, this, end);
        connect(&link_, &LiveLink::not_run, this, end);
    }

private:
    bool wants_times() const {
        const auto shows_times = [this](const PaneInfo& info) {
            const bool needs_times = info.needs == PaneInfo::Needs::Run || info.kind == PaneKind::Cost ||
                                     info.kind == PaneKind::History || info.kind == PaneKind::Advice;
            return needs_times && bench_.is_in_sight(info.kind);
        };
        const bool is_teaching = bench_.is_in_front(PaneKind::Playback) || bench_.is_in_front(PaneKind::Steps);
        return !window_.player().playhead().is_playing() &&
               (!is_teaching || std::ranges::any_of(pane_infos(), shows_times));
    }

    void decide() {
        using Purpose = TopBar::Purpose;
        window_.top_bar().set_purpose(bench_.is_in_front(PaneKind::Playback) ? Purpose::Playing
                                      : bench_.is_in_front(PaneKind::Steps)  ? Purpose::Stepping
                                                                             : Purpose::Timing);
        link_.set_timing(wants_times());
        bench_.sources().change_look([this](SourceTabs::Look& look) { look.is_heat_hidden = !wants_times(); });
        explain();
        // Later, since panes come and go several times as the arrangement changes.
        QTimer::singleShot(0, this, &TimingSwitch::catch_up);
    }

    void catch_up() {
        if (link_.revision() > 0 && !has_failed_ && (wants_times() ? !link_.is_timed() : is_timing_)) {
            window_.submit();
        }
    }

    void explain() {
        for (const PaneInfo& info : pane_infos()) {
            if (info.needs == PaneInfo::Needs::Run && !link_.is_timed() && !has_failed_) {
                bench_.announce(info.kind, "Not timed while it plays", "Pause the playback, and it is measured.");
            }
        }
    }

    MainWindow& window_;
    Workbench& bench_;
    LiveLink& link_;
    /// Of the latest revision: more runs are to come, and it has ended without any.
    bool is_timing_ = false;
    bool has_failed_ = false;
};

} // namespace

void keep_timing_apart(MainWindow& window) {
    new TimingSwitch(window);
}

} // namespace lw
