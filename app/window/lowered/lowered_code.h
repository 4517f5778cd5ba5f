#pragma once

#include "app/window/legwork.h"
#include "app/window/panes.h"
#include "engine/analysis/listing/heat.h"
#include "views/listing/text_range.h"

#include <map>

namespace lw {

class LoweredView;
class MainWindow;
class Workbench;

/// Keeps the Lowered pane on the chosen pass, explains its symbols, and gives it, LLVM and Asm their heat.
class LoweredCode : public QObject {
public:
    explicit LoweredCode(MainWindow& window);

    void set_diff(bool shows_diff);
    void step_pass(bool forward);
    /// With `next`, the loop that comes after the selected one in order of time.
    void go_to_hottest_loop(bool next);
    /// The next one on the Lowered pane's current line.
    void explain_next_symbol();
    /// Gives whether it was in sight already.
    bool bring_forward();

private:
    /// A listing that a pane shows, and what its ids belong to.
    struct Shown {
        Revision revision = 0;
        std::shared_ptr<const Listing> listing;
        /// Of lowered code.
        StmtId program;
        Legwork heating;
    };

    struct Timed {
        Revision revision = 0;
        std::shared_ptr<const Profile> profile;
        std::shared_ptr<const Samples> samples;
    };

    /// Gives `done` what `work` makes off the window's thread, unless the legwork is cancelled or started again first.
    template <typename Work, typename Done>
    void fetch(Legwork& legwork, const Work& work, const Done& done);
    void take_lowered(const std::shared_ptr<const LoweredResult>& result);
    void take_measured(const MeasuredResult& result);
    void take_listing(const std::shared_ptr<const ListingResult>& result);
    void forget();
    void catch_up();
    int chosen_pass() const;
    void choose_pass(int pass);
    void list_chosen_pass();
    void show_code(std::shared_ptr<const Listing> listing, StmtId program);
    void heat_up(PaneKind kind);
    void explain(TokenPlace symbol);
    void select_loop(const std::vector<int>& loops, bool next);

    MainWindow& window_;
    Workbench& bench_;
    LoweredView& view_;
    std::shared_ptr<const LoweredResult> lowered_;
    Timed timed_;
    std::map<PaneKind, Shown> shown_;
    /// Empty for the last. Passes come and go with the target, so an index would not keep its meaning.
    std::string_view pass_name_;
    bool shows_diff_ = false;
    /// Those for which the slider and the code have been asked for.
    Revision stops_revision_ = 0;
    Revision code_revision_ = 0;
    Legwork finding_stops_;
    Legwork listing_pass_;
    Legwork explaining_;
    Legwork ranking_loops_;
};

} // namespace lw
