#pragma once

#include "app/window/live_link.h"
#include "app/window/pane_layout.h"
#include "views/common/selection.h"

namespace lw {

class CodeEdit;
class Editor;
class ImageView;
class InputsView;
class ListingView;
class LoopsView;
class Pane;
class ProblemsView;
class ProfileView;

enum class PaneKind : uint8_t { Source, Loops, Lowered, Llvm, Assembly, Image, Profile, Inputs, Problems };

struct PaneInfo {
    PaneKind kind;
    const char* title;
    const char* icon_name;
    PaneLayout::Group group;
};

/// In the order of PaneKind.
const std::array<PaneInfo, 9>& pane_infos();

/// All the views, kept up with the results of the live loop. Each keeps its last good result, dimmed once it is stale.
class Workbench : public PaneLayout {
    Q_OBJECT

public:
    Workbench(LiveLink& link, Selection& selection);

    Pane& pane(PaneKind kind) const { return *panes_.at(static_cast<size_t>(kind)); }
    Editor& editor() const { return *editor_; }
    CodeEdit& code() const;

    /// For another document.
    void forget_results();
    void set_source_title(const QString& title);
    /// These act on the listing that has the keyboard, else on the source.
    void show_find();
    void find_next(bool forward);
    void go_to_next_problem();
    /// That of the Problems pane's current row if it has the keyboard, else the one that the source shows.
    void apply_current_fix();

signals:
    void binding_changed(const QString& name, const QString& value);

private:
    void add_panes();
    void show_lowered(const std::shared_ptr<const LoweredResult>& result);
    void show_measured(const std::shared_ptr<const MeasuredResult>& result);
    void show_verdict(const std::shared_ptr<const VerifiedResult>& result);
    void show_listing(const std::shared_ptr<const ListingResult>& result);
    void show_failure(const std::shared_ptr<const FailedResult>& result);
    void show_parameters(const Parameters& parameters);
    void show_problems(const std::vector<Diagnostic>& problems, const Sources& sources, const std::string& printed);
    void ask_for_listings();

    /// The pane now shows the latest revision.
    void refresh(PaneKind kind);
    bool is_fresh(PaneKind kind) const;
    void dim_what_is_behind();
    /// Puts a message in each pane that has had no result.
    void explain_empty_panes(const QString& heading, const QString& detail);
    ListingView* listing_with_focus() const;
    void go_to_problem(Span span);
    void apply_fix(const Diagnostic::Fix& fix);

    LiveLink& link_;
    Selection& selection_;
    Editor* editor_;
    LoopsView* loops_;
    ListingView* lowered_view_;
    ListingView* llvm_view_;
    ListingView* assembly_view_;
    ImageView* image_;
    ProfileView* profile_;
    InputsView* inputs_;
    ProblemsView* problems_;
    std::array<Pane*, 9> panes_{};

    /// The revision that each pane shows, and for which each listing was asked for.
    std::map<PaneKind, Revision> shown_;
    std::map<PaneKind, Revision> asked_;
    /// The last good one.
    std::shared_ptr<const LoweredResult> lowered_;
    /// Runs out when a revision takes long enough for its predecessor's results to need dimming.
    QTimer patience_;
    /// The Problems pane came forward by itself, and goes back when the errors are gone.
    bool problems_intruded_ = false;
};

} // namespace lw
