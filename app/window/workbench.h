#pragma once

#include "app/window/excuses.h"
#include "app/window/live_link.h"
#include "app/window/sources/source_tabs.h"
#include "views/common/panes/pane.h"
#include "views/common/selection/selection.h"

#include <set>

namespace lw {

class ListingView;
struct Theme;

/// All the views, kept up with the results of the live loop. Each keeps its last good result, dimmed once it is stale.
class Workbench : public PaneLayout {
    Q_OBJECT

public:
    Workbench(LiveLink& link, Selection& selection);

    Pane& pane(PaneKind kind) const { return *panes_.at(static_cast<size_t>(kind)); }
    template <typename View>
    View& view(PaneKind kind) const {
        return static_cast<View&>(*pane(kind).view());
    }
    /// These two are of the document's own file.
    Editor& editor() const;
    CodeEdit& code() const;
    SourceTabs& sources() const { return *sources_; }
    /// Gives the keyboard to the file that is in front.
    void focus_source() { focus(sources_->front().page); }

    // A feature fills its own pane and then calls one of these. The rest follows from the pane's row in `pane_infos`:
    // it says why it is empty while the text is broken or the target cannot run, and is dimmed once it is behind.
    // The Workbench hears each of LiveLink's signals before any feature does.

    /// The pane now shows the latest revision.
    void refresh(PaneKind kind);
    /// The pane gets no result in this revision, says why, and drops the one that it had.
    void excuse(PaneKind kind, const Excuse& excuse);
    /// Says what the pane is waiting for, unless it has an older result to show meanwhile, or an excuse.
    void announce(PaneKind kind, const QString& heading, const QString& detail = {});
    bool is_fresh(PaneKind kind) const;
    bool is_excused(PaneKind kind) const { return excused_.contains(kind); }
    /// For work that is done only while someone looks. `sight_changed` says when to ask again.
    bool is_in_sight(PaneKind kind) const { return pane(kind).isVisibleTo(this); }
    /// In its group, which may itself be out of sight.
    bool is_in_front(PaneKind kind) const;
    /// It leaves the keyboard where it is. The arrangement follows, if the pane belongs to the other one.
    void bring_forward(PaneKind kind);
    /// A count beside the pane's title, or none for 0.
    void set_badge(PaneKind kind, int count, QColor Theme::* color);
    /// Controls that stand in the tab strip while the pane is in front.
    void set_tools(PaneKind kind, QWidget* tools);

    /// Puts a button for it under the message of the main panes, while it is visible.
    void add_offer(QAction* action);
    /// For another document.
    void forget_results();
    /// These act on the listing that has the keyboard, else on the source.
    void show_find();
    void find_next(bool forward);
    void go_to_next_problem();
    /// That of the Problems pane's current row if it has the keyboard, else the one that the source shows.
    void apply_current_fix();

signals:
    /// Another document is open: drop whatever was kept of the last one.
    void results_forgotten();
    /// Comes before the editors hear what a result says of the files. `is_whole` is false if reading ended early.
    void files_read(const lw::Sources& sources, bool is_whole);
    void binding_changed(const QString& name, const QString& value);

private:
    void add_panes();
    void show_links(const LoweredResult& result);
    void show_heat(const Sources& sources, const std::vector<LineHeat>& heat);
    void show_lowered(const std::shared_ptr<const LoweredResult>& result);
    void take_times_away();
    void show_measured(const std::shared_ptr<const MeasuredResult>& result);
    void show_verdict(const std::shared_ptr<const VerifiedResult>& result);
    void show_listing(const std::shared_ptr<const ListingResult>& result);
    void show_failure(const std::shared_ptr<const FailedResult>& result);
    void show_parameters(const Parameters& parameters);
    void show_problems(const std::vector<Diagnostic>& problems, const Sources& sources);
    void ask_for_listings();

    void dim_what_is_behind();
    /// Puts a message in each pane that has had no result, and has no excuse.
    void explain_empty_panes(const QString& heading, const QString& detail);
    ListingView* listing_with_focus() const;
    void go_to_problem(Span span);
    void mark_problems(const std::vector<Diagnostic>& problems, const Sources& sources);
    void apply_fix(const Diagnostic::Fix& fix);

    LiveLink& link_;
    Selection& selection_;
    std::vector<Pane*> panes_;
    SourceTabs* sources_ = nullptr;

    /// The revision that each pane shows, and for which each listing was asked for.
    std::map<PaneKind, Revision> shown_;
    std::map<PaneKind, Revision> asked_;
    std::set<PaneKind> excused_;
    /// The last good one.
    std::shared_ptr<const LoweredResult> lowered_;
    /// Runs out when a revision takes long enough for its predecessor's results to need dimming.
    QTimer patience_;
    /// Set if the Problems pane came forward by itself: the page that it gives way to when the errors are gone.
    QWidget* under_problems_ = nullptr;
};

} // namespace lw
