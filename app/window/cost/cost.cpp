#include "app/window/cost/cost.h"

#include "app/window/bars/top_bar.h"
#include "app/window/legwork.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/workbench.h"
#include "engine/live/peaks.h"
#include "engine/live/readings/cost_sheet_of.h"
#include "engine/live/readings/counts_of.h"
#include "views/cost/cost_view.h"
#include "views/loops/loops_view.h"
#include "views/profile/profile_view.h"

#include <QMenu>
#include <QMenuBar>

#include <algorithm>
#include <utility>

namespace lw {
namespace {

class CostKeeper : public QObject {
public:
    CostKeeper(MainWindow& window, SessionOptions options)
        : QObject(&window.workbench()), link_(window.link()), bench_(window.workbench()), options_(std::move(options)) {
        connect(&link_, &LiveLink::submitted, this, &CostKeeper::drop_revision);
        connect(&link_, &LiveLink::lowered, this, [this](const auto& result) { lowered_ = result; });
        // Counting waits for the compiler, and is over before the first run that is timed.
        connect(&link_, &LiveLink::compiled, this, &CostKeeper::make_sheet);
        connect(&link_, &LiveLink::not_run, this, &CostKeeper::end_without_run);
        connect(&link_, &LiveLink::failed, this, &CostKeeper::end_without_run);
        connect(&link_, &LiveLink::measured, this, &CostKeeper::take_measured);
        connect(&link_, &LiveLink::compared, this, &CostKeeper::take_compared);
        connect(&link_, &LiveLink::verified, this, [this] {
            is_verified_ = true;
            look_for_peaks();
        });
        connect(&link_, &LiveLink::baseline_changed, this, &CostKeeper::take_baseline);
        connect(&bench_, &PaneLayout::sight_changed, this, &CostKeeper::look_for_peaks);
        connect(&bench_, &Workbench::results_forgotten, this, [this] { show_changes({}); });
    }

    void measure_peaks_again() {
        peaks_are_due_ = true;
        trusts_stored_peaks_ = false;
        bench_.focus(&bench_.pane(PaneKind::Cost));
        look_for_peaks();
    }

private:
    ProfileView& profile() const { return bench_.view<ProfileView>(PaneKind::Profile); }

    void show_changes(const std::optional<ProfileChanges>& changes) {
        profile().set_changes(changes);
        bench_.view<LoopsView>(PaneKind::Loops).set_changes(changes.value_or(ProfileChanges()));
    }

    void drop_revision() {
        lowered_.reset();
        measured_.reset();
        expects_run_ = true;
        is_verified_ = false;
        is_compared_ = false;
        counter_.cancel();
        put_off_peaks();
        // The column stays, so that the table does not jump with each edit.
        if (profile().changes()) {
            show_changes(ProfileChanges());
        }
    }

    void put_off_peaks() {
        peaks_are_due_ = peaks_are_due_ || measurer_.is_running();
        measurer_.cancel();
    }

    void take_baseline() {
        show_changes({});
        is_compared_ = false;
        put_off_peaks();
        look_for_peaks();
    }

    void end_without_run() {
        expects_run_ = false;
        make_sheet();
    }

    void take_measured(const std::shared_ptr<const MeasuredResult>& result) {
        const bool is_first = !std::exchange(measured_, result);
        if (is_first || result->settled) {
            make_sheet();
        }
    }

    void take_compared(const std::shared_ptr<const ComparedResult>& result) {
        ProfileChanges changes;
        if (!result->failure) {
            for (const ComparedResult::Stage& stage : result->stages) {
                changes.stages[stage.name] = stage.change;
            }
            changes.idle = result->idle;
            changes.total = result->total;
        }
        show_changes(changes);
        is_compared_ = result->settled;
        look_for_peaks();
    }

    void make_sheet() {
        if (!lowered_) {
            return;
        }
        // A sheet without its rates would only flicker past, unless there is none to show meanwhile.
        const bool is_shown = measured_ || !expects_run_ || !bench_.pane(PaneKind::Cost).message().isEmpty();
        counter_.start(
            [this, lowered = lowered_, measured = measured_, peaks = peaks_, is_shown](const std::stop_token&,
                                                                                       const Legwork::Post& post) {
                const auto sheet = std::make_shared<const CostSheet>(cost_sheet_of(*lowered, measured.get(), peaks));
                post([this, sheet, is_shown, counts = counts_of(*lowered)] {
                    profile().set_counts(counts);
                    if (is_shown) {
                        bench_.view<CostView>(PaneKind::Cost).set_sheet(sheet);
                        bench_.refresh(PaneKind::Cost);
                    }
                });
            },
            [this](const QString& fault) {
                if (!fault.isEmpty()) {
                    bench_.excuse(PaneKind::Cost, {"The cost could not be counted", fault});
                }
            });
    }

    /// They are measured only once someone looks, and while no other worker runs. An edit stops that.
    void look_for_peaks() {
        const bool is_quiet = measured_ && is_verified_ && (is_compared_ || !link_.has_baseline());
        if (!peaks_are_due_ || !is_quiet || !bench_.is_in_sight(PaneKind::Cost)) {
            return;
        }
        peaks_are_due_ = false;
        measurer_.start(
            [this, trusts_stored = trusts_stored_peaks_](const std::stop_token& stop, const Legwork::Post& post) {
                post([this, peaks = trusts_stored ? machine_peaks(options_, stop) : measure_peaks(options_, stop)] {
                    peaks_ = peaks ? peaks : peaks_;
                    make_sheet();
                });
            });
    }

    LiveLink& link_;
    Workbench& bench_;
    SessionOptions options_;

    /// Of the latest revision.
    std::shared_ptr<const LoweredResult> lowered_;
    std::shared_ptr<const MeasuredResult> measured_;
    bool expects_run_ = true;
    bool is_verified_ = false;
    bool is_compared_ = false;

    std::optional<MachinePeaks> peaks_;
    bool peaks_are_due_ = true;
    bool trusts_stored_peaks_ = true;

    /// Last, so that their work ends before the rest goes.
    Legwork counter_;
    Legwork measurer_;
};

} // namespace

void add_cost(MainWindow& window, const SessionOptions& options) {
    auto* keeper = new CostKeeper(window, options);
    QMenu& menu = window.top_bar().menu("&Pipeline");
    add_item(menu, "Measure This Machine's Pea&ks", {}, [keeper] { keeper->measure_peaks_again(); });
}

} // namespace lw
