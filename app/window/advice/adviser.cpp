#include "app/window/advice/adviser.h"

#include "app/window/bars/top_bar.h"
#include "app/window/legwork.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/workbench.h"
#include "engine/live/advice/advise.h"
#include "views/advice/advice_view.h"
#include "views/common/panes/pane_tabs.h"
#include "views/editor/code_edit.h"
#include "views/loops/loops_view.h"

#include <QLabel>
#include <QMenu>
#include <QMenuBar>

#include <algorithm>

namespace lw {
namespace {

/// A schedule that has given no figure by then needs advice most, and is too slow for one more thread to disturb.
constexpr std::chrono::seconds longest_wait{3};

/// Other faults cost a few times the best time. Only this one has no limit.
bool explains_a_wait(const Advice& advice) {
    return advice.kind == AdviceKind::Recomputation && advice.share >= 0.9 && advice.fix;
}

class Adviser : public QObject {
public:
    Adviser(MainWindow& window, QMenu& menu)
        : QObject(&window.workbench()), link_(window.link()), bench_(window.workbench()),
          selection_(window.selection()), view_(bench_.view<AdviceView>(PaneKind::Advice)), order_(new QLabel) {
        patience_.setSingleShot(true);
        order_->setProperty("role", "faint");
        bench_.set_tools(PaneKind::Advice, order_);
        menu.addSeparator();
        next_ = add_item(menu, "Go to Next Ad&vice", "F7", [this] { visit_next(); });
        apply_ = add_item(menu, "Appl&y the Advice's Fix", "Shift+F7", [this] { apply(); });
        follow_results();
        follow_views();
        enable_actions();
    }

private:
    void follow_results() {
        connect(&link_, &LiveLink::submitted, this, &Adviser::drop_revision);
        connect(&link_, &LiveLink::lowered, this, [this](const auto& result) {
            if (!link_.is_timed()) {
                set_list(std::make_shared<AdviceList>());
                bench_.excuse(PaneKind::Advice,
                              {"No advice while it plays", "Pause the playback, and it is measured."});
                return;
            }
            lowered_ = result;
            bench_.announce(PaneKind::Advice, "Waiting for the run", "Advice is weighed by where the time goes.");
            patience_.start(longest_wait);
        });
        connect(&link_, &LiveLink::measured, this, [this](const auto& result) {
            measured_ = result;
            is_overdue_ = false;
            patience_.stop();
            if (result->settled && !link_.has_baseline()) {
                work();
            }
        });
        connect(&link_, &LiveLink::compared, this, [this](const auto& result) {
            if ((result->settled || result->failure) && !is_final_) {
                work();
            }
        });
        connect(&link_, &LiveLink::baseline_changed, this, [this] {
            if (measured_ && measured_->settled && !link_.has_baseline() && !is_final_) {
                work();
            }
        });
        connect(&link_, &LiveLink::not_run, this, &Adviser::stop_waiting);
        connect(&link_, &LiveLink::failed, this, &Adviser::stop_waiting);
        connect(&patience_, &QTimer::timeout, this, [this] {
            is_overdue_ = true;
            work();
        });
        connect(&bench_, &Workbench::results_forgotten, this, [this] {
            drop_revision();
            set_list(std::make_shared<AdviceList>());
        });
    }

    void follow_views() {
        const auto reveal = [this](int index) {
            bench_.bring_forward(PaneKind::Advice);
            view_.set_current(index);
            enable_actions();
        };
        bench_.sources().for_all(
            this, [this, reveal](CodeEdit& code) { connect(&code, &CodeEdit::advice_clicked, this, reveal); });
        connect(&bench_.view<LoopsView>(PaneKind::Loops), &LoopsView::advice_clicked, this, reveal);
        connect(&bench_.sources(), &SourceTabs::edited, this, [this] {
            is_applicable_ = false;
            enable_actions();
        });
        connect(&view_, &AdviceView::chosen, this, &Adviser::point_at);
        connect(&view_, &AdviceView::fix_asked, this, &Adviser::apply);
        connect(&view_, &AdviceView::sweep_asked, this, [this] {
            // A sweep opens on the factor that is selected.
            point_at(view_.current());
            bench_.window()->findChild<QAction*>("sweep")->trigger();
        });
    }

    void drop_revision() {
        legwork_.cancel();
        patience_.stop();
        lowered_.reset();
        measured_.reset();
        is_overdue_ = false;
        is_final_ = false;
        is_applicable_ = false;
        enable_actions();
    }

    void stop_waiting() {
        is_overdue_ = false;
        work();
    }

    void work() {
        if (!lowered_) {
            return;
        }
        patience_.stop();
        is_final_ = measured_ != nullptr;
        bench_.announce(PaneKind::Advice, "Trying fixes…");
        const auto list = std::make_shared<AdviceList>(AdviceList{lowered_->sources});
        legwork_.start(
            [list, lowered = lowered_, measured = measured_](const std::stop_token& stop, const Legwork::Post&) {
                list->advice = measured ? advise(*measured, {.stop = stop}) : advise(*lowered, {.stop = stop});
            },
            [this, list](const QString& fault) { show(list, fault); });
    }

    void show(const std::shared_ptr<const AdviceList>& list, const QString& fault) {
        is_applicable_ = lowered_ && bench_.sources().hold(lowered_->request);
        set_list(list);
        bench_.refresh(PaneKind::Advice);
        if (!fault.isEmpty()) {
            bench_.excuse(PaneKind::Advice, {"No advice could be made", fault});
        } else if (list->advice.empty()) {
            bench_.pane(PaneKind::Advice)
                .show_message("check-circle", "No advice",
                              "Nothing was found that costs much time and that an edit would mend.");
        } else if (is_overdue_ && explains_a_wait(list->advice.front())) {
            explain_wait();
        }
    }

    /// Someone who has no figure yet may wait for minutes, unless they are shown the way out.
    void explain_wait() {
        for (const PaneKind kind : {PaneKind::Image, PaneKind::Profile}) {
            bench_.announce(kind, "This schedule is slow", "The Advice pane has the likely cause, and a fix.");
        }
        if (!bench_.pane(PaneKind::Inputs).isAncestorOf(bench_.window()->focusWidget())) {
            bench_.bring_forward(PaneKind::Advice);
        }
    }

    void set_list(const std::shared_ptr<const AdviceList>& list) {
        std::vector<SourceAdvice> in_source;
        std::vector<NestAdvice> in_nest;
        for (const Advice& advice : list->advice) {
            const QString title = QString::fromStdString(std::string(title_of(advice.kind)));
            in_source.push_back({advice.span, title + ". " + advice_tooltip(advice)});
            in_nest.push_back({advice.place, advice.stage, title, advice_tooltip(advice)});
        }
        const Sources none;
        bench_.sources().annotate(list->sources ? *list->sources : none,
                                  [&](CodeEdit& code, const ReadText& read) { code.set_advice(read, in_source); });
        bench_.view<LoopsView>(PaneKind::Loops).set_advice(std::move(in_nest));
        bench_.set_badge(PaneKind::Advice, static_cast<int>(list->advice.size()), &Theme::warn);
        order_->setText(list->advice.size() < 2   ? ""
                        : list->advice.front().ms ? "by time at stake"
                                                  : "by estimated stake");
        view_.set_advice(list);
        has_visited_ = false;
        enable_actions();
    }

    const Advice* current() const { return view_.current() < 0 ? nullptr : &view_.list().advice[view_.current()]; }

    void enable_actions() {
        view_.set_applicable(is_applicable_);
        next_->setEnabled(current() != nullptr);
        apply_->setEnabled(is_applicable_ && current() && current()->fix);
    }

    void point_at(int index) {
        const Advice& advice = view_.list().advice[index];
        for (const SourceTabs::Tab& tab : bench_.sources().tabs()) {
            CodeEdit& code = tab.code();
            for (const auto& placed : code.annotations().advice({0, static_cast<int>(code.text().size())})) {
                if (placed.what == index) {
                    bench_.sources().bring_forward(code);
                    code.go_to({placed.range.begin, placed.range.begin});
                }
            }
        }
        // Its ids are those of the nest on show only while the pane is fresh.
        if (bench_.is_fresh(PaneKind::Advice)) {
            const bool is_own = selection_.roster().func_of(advice.stage) == advice.func;
            selection_.select(
                {advice.func, is_own ? advice.stage : StageId(), is_own ? advice.place : PlaceId(), advice.span},
                &view_);
        }
        has_visited_ = true;
        enable_actions();
    }

    void visit_next() {
        bench_.bring_forward(PaneKind::Advice);
        view_.set_current((view_.current() + (has_visited_ ? 1 : 0)) % static_cast<int>(view_.list().advice.size()));
        point_at(view_.current());
    }

    void apply() {
        if (apply_->isEnabled()) {
            bench_.sources().apply(*view_.list().sources, current()->fix->edit);
        }
    }

    LiveLink& link_;
    Workbench& bench_;
    Selection& selection_;
    AdviceView& view_;
    QLabel* order_;
    QAction* next_ = nullptr;
    QAction* apply_ = nullptr;

    /// Of the latest revision.
    std::shared_ptr<const LoweredResult> lowered_;
    std::shared_ptr<const MeasuredResult> measured_;
    /// It is still being compiled or run, and has given no figure in the time that one should take.
    bool is_overdue_ = false;
    /// Its advice is made, or under way, with a profile.
    bool is_final_ = false;
    bool is_applicable_ = false;
    bool has_visited_ = false;
    QTimer patience_;
    /// Last, so that its work ends before the rest goes.
    Legwork legwork_;
};

} // namespace

void add_advice(MainWindow& window) {
    new Adviser(window, window.top_bar().menu("&Pipeline"));
}

} // namespace lw
