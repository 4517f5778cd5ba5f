#include "app/window/steps/steps.h"

#include "app/window/main_window.h"
#include "app/window/playback/player.h"
#include "app/window/playback/stand_in.h"
#include "app/window/workbench.h"
#include "engine/live/project/request_files.h"
#include "engine/live/steps/walkthrough.h"
#include "views/common/panes/actions.h"
#include "views/editor/code_edit.h"
#include "views/problems/problems_view.h"
#include "views/steps/steps_view.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

namespace lw {
namespace {

constexpr const char* steps_feed_name = "steps_feed";

bool is_explained(const Diagnostic& error) {
    return explains_refusal(error.message);
}

/// Keeps the Steps pane up with the text while it is in sight, and the source and the nest with its step.
class StepsFeed : public QObject {
public:
    StepsFeed(QMenu& menu, MainWindow& window)
        : QObject(&window.workbench()), window_(window), bench_(window.workbench()),
          view_(bench_.view<StepsView>(PaneKind::Steps)), rescale_(new QAction(this)) {
        setObjectName(steps_feed_name);
        add_actions(menu);
        connect(&bench_, &Workbench::results_forgotten, this, &StepsFeed::forget);
        connect(&bench_, &Workbench::sight_changed, this, &StepsFeed::follow_sight);
        connect(&window.player(), &Player::outdated, this, &StepsFeed::outdate);
        connect(&window.link(), &LiveLink::submitted, this, &StepsFeed::follow_request);
        connect(&window.link(), &LiveLink::failed, this, &StepsFeed::follow_failure);
        connect(&view_, &StepsView::step_chosen, this, &StepsFeed::make_scene);
        auto& problems = bench_.view<ProblemsView>(PaneKind::Problems);
        problems.can_show_why = is_explained;
        connect(&problems, &ProblemsView::why_chosen, this, [this] { show_why({}); });
    }

    void offer_why(std::shared_ptr<const Request> refused) {
        offered_ = std::move(refused);
        why_->setEnabled(true);
    }

private:
    /// Goes to the illegal step of the document's schedule or, if one is given, of another text of the document.
    void show_why(std::shared_ptr<const Request> trial) {
        trial_ = std::move(trial);
        goes_to_end_ = true;
        bench_.bring_forward(PaneKind::Steps);
        bench_.pane(PaneKind::Steps).setFocus();
        outdate();
    }

    void add_actions(QMenu& menu) {
        const auto add = [&](const QString& title, const QString& keys, const std::function<void()>& run) {
            QAction* action = menu.addAction(title, QKeySequence(keys), this, run);
            window_.addAction(action);
            return action;
        };
        menu.addSeparator();
        add("Ne&xt Step of the Schedule", "Ctrl+PgDown", [this] { step_by(1); });
        add("Pre&vious Step of the Schedule", "Ctrl+PgUp", [this] { step_by(-1); });
        why_ = add("Show Wh&y It Is Illegal", "Ctrl+Shift+Y", [this] { show_why(offered_); });
        why_->setObjectName("show_why");
        why_->setEnabled(false);

        back_ = add_view_action(view_, "Back to the source's steps", {Qt::Key_Escape}, [this] {
            trial_.reset();
            outdate();
        });
        connect(rescale_, &QAction::triggered, this,
                [this] { window_.player().choose_scaling(walkthrough_->scaling() == Walkthrough::Scaling::Offered); });
        auto* tools = new QWidget;
        auto* row = new QHBoxLayout(tools);
        row->setContentsMargins({});
        notice_ = new QLabel;
        notice_->setProperty("role", "muted");
        row->addWidget(notice_);
        row->addWidget(make_action_button(rescale_, tools));
        row->addWidget(make_action_button(back_, tools));
        bench_.set_tools(PaneKind::Steps, tools);
        show_tools();
    }

    void step_by(int count) {
        if (bench_.is_in_sight(PaneKind::Steps)) {
            view_.go_to(view_.step() + count);
        } else {
            bench_.bring_forward(PaneKind::Steps);
        }
    }

    void forget() {
        planning_.cancel();
        staging_.cancel();
        walkthrough_.reset();
        trial_.reset();
        own_steps_.clear();
        view_.clear();
        window_.stand_in().set(PaneKind::Steps, {});
        show_tools();
    }

    void follow_request() {
        const Request before = std::exchange(submitted_, window_.request());
        if (!has_same_source(before, submitted_)) {
            trial_.reset();
            offered_.reset();
            why_->setEnabled(false);
        }
        // The Player says if anything has changed that the steps depend on.
        if (!is_due_ && !planning_.is_running()) {
            show_state();
        }
    }

    void follow_failure(const std::shared_ptr<const FailedResult>& result) {
        if (std::ranges::any_of(result->diagnostics, is_explained)) {
            why_->setEnabled(true);
        }
    }

    void outdate() {
        planning_.cancel();
        is_due_ = true;
        // Later, so that several changes in a row start one piece of work.
        QTimer::singleShot(0, this, &StepsFeed::follow_sight);
    }

    void follow_sight() {
        mark_source();
        if (!is_due_ || !bench_.is_in_sight(PaneKind::Steps)) {
            return;
        }
        is_due_ = false;
        Request request = window_.request();
        const bool is_trial = trial_ != nullptr;
        if (is_trial) {
            request.text = trial_->text;
            request.files = trial_->files;
        }
        bench_.announce(PaneKind::Steps, "Working out the steps…");
        const auto made = std::make_shared<std::shared_ptr<const Walkthrough>>();
        planning_.start(
            [made, request, options = window_.player().options()](const std::stop_token& stop, const auto&) {
                *made = std::make_shared<const Walkthrough>(request, options, stop);
            },
            [this, made, is_trial](const QString& fault) {
                if (fault.isEmpty()) {
                    take(*made, is_trial);
                } else {
                    bench_.excuse(PaneKind::Steps, {"The steps cannot be worked out", fault});
                }
            });
    }

    void take(std::shared_ptr<const Walkthrough> made, bool is_trial) {
        // While the text is broken the last good steps stay, dimmed.
        is_behind_ = made->is_broken() && walkthrough_ && walkthrough_->problem().empty();
        if (is_behind_) {
            show_state();
            return;
        }
        staging_.cancel();
        if (!is_trial_ && !view_.steps().empty()) {
            own_steps_ = view_.steps();
            own_step_ = view_.step();
        }
        walkthrough_ = std::move(made);
        is_trial_ = is_trial;
        show_tools();
        const std::vector<ScheduleStep>& steps = walkthrough_->steps();
        if (steps.empty()) {
            window_.stand_in().set(PaneKind::Steps, {});
            view_.clear();
            show_state();
            mark_source();
            return;
        }
        const bool is_newly_illegal = steps.back().is_illegal && (own_steps_.empty() || !own_steps_.back().is_illegal);
        const int last = static_cast<int>(steps.size()) - 1;
        view_.set_steps(steps, std::exchange(goes_to_end_, false) || is_newly_illegal ? last
                               : own_steps_.empty()                                   ? 0
                                                    : matching_step(own_steps_, own_step_, steps));
        make_scene(view_.step());
    }

    void make_scene(int step) {
        mark_source();
        const int count = static_cast<int>(walkthrough_->steps().size());
        staging_.start(
            [this, step, count, walkthrough = walkthrough_](const std::stop_token& stop, const Legwork::Post& post) {
                post([this, scene = std::make_shared<const StepScene>(walkthrough->scene(step, stop))] {
                    show_scene(scene);
                });
                // It is the likeliest to be asked for next.
                if (step + 1 < count) {
                    walkthrough->version(step + 1, stop);
                }
            },
            [this](const QString& fault) {
                if (!fault.isEmpty() && !view_.scene()) {
                    bench_.excuse(PaneKind::Steps, {"This step cannot be shown", fault});
                }
            });
    }

    void show_scene(const std::shared_ptr<const StepScene>& scene) {
        view_.set_scene(scene);
        show_state();
        const std::vector<ScheduleStep>& steps = walkthrough_->steps();
        const int last = static_cast<int>(steps.size()) - 1;
        const QString which = steps[scene->step].is_illegal ? QString("Before the illegal step")
                              : scene->step == 0            ? QString("With no schedule")
                                                            : QString("After step %1 of %2").arg(scene->step).arg(last);
        const bool is_own = scene->step == last && !steps.back().is_illegal && !is_trial_;
        const bool is_scaled = walkthrough_->scaling() == Walkthrough::Scaling::Scaled;
        const auto likeness = !is_own     ? StandIn::Likeness::OtherLoops
                              : is_scaled ? StandIn::Likeness::OtherFactors
                                          : StandIn::Likeness::SameLoops;
        window_.stand_in().set(PaneKind::Steps,
                               {scene->lowered, which + ", at " + QString::fromStdString(scene->size), likeness});
    }

    void show_state() {
        if (!walkthrough_) {
            return;
        }
        if (!walkthrough_->problem().empty()) {
            bench_.excuse(PaneKind::Steps,
                          {"There are no steps to show", QString::fromStdString(walkthrough_->problem())});
        } else if (is_behind_) {
            bench_.pane(PaneKind::Steps).set_stale(true);
        } else if (view_.scene()) {
            bench_.refresh(PaneKind::Steps);
        }
    }

    void show_tools() {
        const Walkthrough::Scaling scaling = walkthrough_ ? walkthrough_->scaling() : Walkthrough::Scaling::None;
        const bool is_trial = walkthrough_ && is_trial_;
        const bool is_scaled = scaling == Walkthrough::Scaling::Scaled;
        back_->setVisible(is_trial);
        rescale_->setText(is_scaled ? "Show as written" : "Scale them down");
        rescale_->setVisible(scaling != Walkthrough::Scaling::None && !is_trial);
        notice_->setText(is_trial                 ? "This move is not in the source"
                         : !rescale_->isVisible() ? ""
                         : is_scaled              ? "Factors are scaled down"
                                                  : "Factors are too large to be seen well");
    }

    void mark_source() {
        const bool has_call = !is_trial_ && !view_.steps().empty() && bench_.is_in_sight(PaneKind::Steps);
        const Span call = has_call ? view_.steps()[view_.step()].span : Span();
        const Sources none;
        SourceTabs& sources = bench_.sources();
        sources.annotate(call ? walkthrough_->sources() : none,
                         [&](CodeEdit& code, const ReadText& read) { code.set_step_call(read, call); });
        // Only on a new step, so that the user can look at another file meanwhile.
        if (std::exchange(marked_, call) != call && !sources.has_keyboard()) {
            sources.reveal([](const CodeEdit& code) { return code.annotations().step_call(); });
        }
    }

    MainWindow& window_;
    Workbench& bench_;
    StepsView& view_;
    QAction* rescale_;
    QAction* why_ = nullptr;
    QAction* back_ = nullptr;
    QLabel* notice_ = nullptr;

    /// The document's latest text, a refused one that is to be shown in its place, and one that may be asked for.
    Request submitted_;
    std::shared_ptr<const Request> trial_;
    std::shared_ptr<const Request> offered_;
    bool is_due_ = true;
    bool goes_to_end_ = false;

    /// What is on show, and the call that is marked in the source.
    std::shared_ptr<const Walkthrough> walkthrough_;
    Span marked_;
    bool is_trial_ = false;
    bool is_behind_ = false;
    /// Where the slider last stood among the document's own steps.
    std::vector<ScheduleStep> own_steps_;
    int own_step_ = 0;

    Legwork planning_;
    Legwork staging_;
};

StepsFeed& steps_feed_of(MainWindow& window) {
    return *static_cast<StepsFeed*>(window.workbench().findChild<QObject*>(steps_feed_name));
}

} // namespace

void add_steps(QMenu& menu, MainWindow& window) {
    new StepsFeed(menu, window);
}

void offer_why(MainWindow& window, std::shared_ptr<const Request> refused) {
    steps_feed_of(window).offer_why(std::move(refused));
}

} // namespace lw
