#include "app/window/history/history_feature.h"

#include "app/window/bars/top_bar.h"
#include "app/window/dialogs.h"
#include "app/window/documents/document.h"
#include "app/window/history/baseline_bar.h"
#include "app/window/history/comparison_window.h"
#include "app/window/history/recorder.h"
#include "app/window/history/sweep_window.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/workbench.h"
#include "views/common/text/format.h"
#include "views/history/history_view.h"

#include <QMenu>

namespace lw {
namespace {

/// The current version, or else the latest.
int present_number(const VersionList& list) {
    return list.find(list.current) ? list.current : list.entries.back().version->number;
}

/// What a version is compared with unless the user says: the baseline, else its neighbour.
int natural_rival(const VersionList& list, int number) {
    if (list.baseline != number && list.find(list.baseline)) {
        return list.baseline;
    }
    const int index = list.index_of(number);
    return list.entries[index > 0 ? index - 1 : 1].version->number;
}

class HistoryFeature : public QObject {
public:
    HistoryFeature(MainWindow& window, QMenu& menu)
        : QObject(&window), window_(window), view_(window.workbench().view<HistoryView>(PaneKind::History)),
          recorder_(window, keeper_), side_work_(window.link()) {
        add_actions(menu);
        connect(&keeper_, &VersionKeeper::changed, this, &HistoryFeature::show_versions);
        connect(&view_, &HistoryView::restore_wanted, this, &HistoryFeature::restore);
        connect(&view_, &HistoryView::pin_wanted, &keeper_, &VersionKeeper::pin);
        connect(&view_, &HistoryView::comparison_wanted, this, &HistoryFeature::compare_with_present);
        LiveLink* link = &window.link();
        connect(link, &LiveLink::lowered, this, &HistoryFeature::set_runnable);
        connect(link, &LiveLink::compared, this, [this] {
            if (comparison_window_ && bar_->result()) {
                comparison_window_->offer(list().baseline, list().current, bar_->result());
            }
        });
        connect(link, &LiveLink::failed, this, [this] { set_runnable(nullptr); });
        connect(link, &LiveLink::not_run, this, [this] { set_runnable(nullptr); });
        connect(&window.workbench(), &Workbench::results_forgotten, this, &HistoryFeature::close_windows);
        show_versions();
    }

private:
    const VersionList& list() const { return keeper_.list(); }

    void add_actions(QMenu& menu) {
        pin_ = add_item(menu, "&Pin This Version as the Baseline", "Ctrl+B", [this] { recorder_.pin_present(); });
        unpin_ = add_item(menu, "&Unpin the Baseline", "Ctrl+Shift+B", [this] { keeper_.pin(0); });
        menu.addSeparator();
        compare_ =
            add_item(menu, "&Compare Versions…", "Ctrl+D", [this] { compare_with_present(present_number(list())); });
        sweep_ = add_item(menu, "&Sweep a Factor or the Size…", "Ctrl+Shift+W", [this] { open_sweep(); });
        sweep_->setObjectName("sweep");
        menu.addSeparator();
        to_best_ =
            add_item(menu, "Restore the &Best Version", {}, [this] { restore(list().best()->version->number, false); });
        to_baseline_ = add_item(menu, "&Restore the Baseline", {}, [this] { restore(list().baseline, false); });
        menu.addSeparator();
        clear_ = add_item(menu, "C&lear the History…", {}, [this] { clear(); });

        auto* baseline_menu = new QMenu(&window_);
        baseline_menu->addActions({compare_, pin_, to_baseline_, unpin_});
        bar_.emplace(window_.top_bar(), window_.link(), pin_, compare_, baseline_menu);
    }

    void set_runnable(const std::shared_ptr<const LoweredResult>& version) {
        runnable_ = version;
        if (sweep_window_ && version) {
            sweep_window_->set_version(version);
        }
        enable_actions();
    }

    void enable_actions() {
        const auto is_elsewhere = [this](const VersionEntry* entry) {
            return entry && entry->version->number != list().current;
        };
        const VersionEntry* baseline = list().find(list().baseline);
        pin_->setEnabled(runnable_ && (!baseline || is_elsewhere(baseline)));
        unpin_->setEnabled(baseline != nullptr);
        compare_->setEnabled(list().entries.size() > 1);
        sweep_->setEnabled(runnable_ != nullptr);
        to_best_->setEnabled(is_elsewhere(list().best()));
        to_baseline_->setEnabled(is_elsewhere(baseline));
        clear_->setEnabled(!list().entries.empty());
    }

    void show_versions() {
        view_.set_versions(list());
        Pane& pane = window_.workbench().pane(PaneKind::History);
        if (list().entries.empty()) {
            pane.show_message("clock-history", "Nothing has been measured yet",
                              "Each version that runs is kept here, with its time and what it changed.");
        } else {
            pane.show_view();
        }
        follow_baseline();
        bar_->show_versions(list());
        enable_actions();
    }

    void follow_baseline() {
        const VersionEntry* entry = list().find(list().baseline);
        if (const int number = entry ? list().baseline : 0; number != running_baseline_) {
            running_baseline_ = number;
            window_.link().set_baseline(entry ? std::optional(entry->version->request) : std::nullopt);
            side_work_.set_has_baseline(entry != nullptr);
        }
    }

    void restore(int number, bool with_conditions) {
        const VersionEntry* entry = list().find(number);
        if (!entry) {
            return;
        }
        const std::shared_ptr<const Version> version = entry->version;
        // The project comes with the texts, so that undo takes it back too.
        Request conditions = version->request;
        conditions.project = window_.request().project;
        const bool has_other_choices = with_conditions && window_.set_choices(conditions);
        if (!window_.take_source(version->request) && has_other_choices) {
            window_.submit();
        }
        if (with_conditions) {
            keeper_.set_current(number);
        }
    }

    /// The present version is the later of the two. Given itself, it gets its natural rival.
    void compare_with_present(int number) {
        if (list().entries.size() < 2) {
            return;
        }
        const int after = present_number(list());
        const int before = number == after ? natural_rival(list(), after) : number;
        const std::shared_ptr<const ComparedResult>& live = bar_->result();
        const bool is_known = before == list().baseline && after == list().current && live && live->settled;
        if (!comparison_window_) {
            comparison_window_ = new ComparisonWindow(&window_, window_.options(), side_work_);
        }
        comparison_window_->compare(list(), before, after, is_known ? live : nullptr);
    }

    void open_sweep() {
        if (!sweep_window_) {
            sweep_window_ = new SweepWindow(window_, side_work_);
        }
        sweep_window_->open_on(runnable_);
    }

    void close_windows() {
        for (QDialog* dialog : std::initializer_list<QDialog*>{comparison_window_, sweep_window_}) {
            if (dialog) {
                dialog->reject();
            }
        }
        set_runnable(nullptr);
    }

    void clear() {
        const QString count = format_count(std::ssize(list().entries), "version");
        if (confirm_clearing_history(&window_, window_.document().name(), count)) {
            keeper_.clear();
            recorder_.record_present();
        }
    }

    MainWindow& window_;
    HistoryView& view_;
    VersionKeeper keeper_;
    VersionRecorder recorder_;
    SideWork side_work_;
    std::optional<BaselineBar> bar_;
    /// The last revision that was lowered, unless it then proved not to run.
    std::shared_ptr<const LoweredResult> runnable_;
    /// The version that the live loop runs in turns with each revision.
    int running_baseline_ = 0;
    /// Each is made when it is first wanted.
    ComparisonWindow* comparison_window_ = nullptr;
    SweepWindow* sweep_window_ = nullptr;

    QAction* pin_ = nullptr;
    QAction* unpin_ = nullptr;
    QAction* compare_ = nullptr;
    QAction* sweep_ = nullptr;
    QAction* to_best_ = nullptr;
    QAction* to_baseline_ = nullptr;
    QAction* clear_ = nullptr;
};

} // namespace

void add_history(MainWindow& window, QMenu& menu) {
    new HistoryFeature(window, menu);
}

} // namespace lw
