#include "app/window/playback/stand_in.h"

#include "app/window/links.h"
#include "app/window/main_window.h"
#include "app/window/playback/plain_loops_feed.h"
#include "app/window/workbench.h"
#include "views/listing/listing_area.h"
#include "views/listing/listing_view.h"
#include "views/loops/loops_view.h"

namespace lw {

StandIn::StandIn(MainWindow& window)
    : bench_(window.workbench()), selection_(window.selection()), loops_(new LoopsView(selection_.own())),
      plain_loops_(new ListingView(selection_.own())), lowered_(new ListingView(selection_.own())) {
    // The panes take the views over.
    for (const auto& [kind, view] : std::initializer_list<std::pair<PaneKind, QWidget*>>{
             {PaneKind::Loops, loops_}, {PaneKind::PlainLoops, plain_loops_}, {PaneKind::Lowered, lowered_}}) {
        bench_.pane(kind).set_cover(view);
        bench_.pane(kind).set_cover(nullptr);
    }
    connect(&bench_, &Workbench::sight_changed, this, &StandIn::follow_sight);
    connect(&bench_, &Workbench::results_forgotten, this, [this] {
        versions_.clear();
        follow_sight();
    });
    // The colours are the document's, which may come later than the stand-in.
    connect(&window.link(), &LiveLink::lowered, this, [this] {
        if (shown_.lowered) {
            selection_.set_roster(roster_of(*shown_.lowered));
        }
    });
}

void StandIn::set(PaneKind owner, Version version) {
    versions_[owner] = std::move(version);
    follow_sight();
}

void StandIn::follow_sight() {
    const auto in_front =
        std::ranges::find_if(versions_, [this](const auto& any) { return bench_.is_in_front(any.first); });
    const Version wanted = in_front == versions_.end() ? Version() : in_front->second;
    if (wanted.lowered != shown_.lowered || wanted.caption != shown_.caption) {
        show(wanted);
    }
    write_plain_loops();
    mark(true);
}

void StandIn::show(const Version& version) {
    shown_ = version;
    point_ = {};
    const std::shared_ptr<const LoweredResult>& result = version.lowered;
    if (result) {
        selection_.set_roster(roster_of(*result));
        loops_->set_caption(version.caption);
        loops_->set_nest({result, &result->nest});
        lowered_->set_caption(version.caption);
        lowered_->set_listing({result, &result->listing});
    }
    bench_.pane(PaneKind::Loops).set_cover(result ? loops_ : nullptr);
    bench_.pane(PaneKind::PlainLoops).set_cover(result ? plain_loops_ : nullptr);
    bench_.pane(PaneKind::Lowered).set_cover(result ? lowered_ : nullptr);
}

void StandIn::write_plain_loops() {
    if (!shown_.lowered || written_ == shown_.lowered || !bench_.is_in_sight(PaneKind::PlainLoops)) {
        return;
    }
    written_ = shown_.lowered;
    if (plain_loops_->listing().lines.empty()) {
        plain_loops_->set_caption("Writing the loops…");
    }
    const auto listing = std::make_shared<Listing>();
    writing_.start([listing, result = written_](const auto&, const auto&) { *listing = plain_loops_of(*result); },
                   [this, listing, caption = shown_.caption](const QString& fault) {
                       plain_loops_->set_caption(fault.isEmpty() ? caption : fault);
                       plain_loops_->set_listing(listing);
                       mark(true);
                   });
}

void StandIn::set_run_point(PaneKind owner, const RunPoint& point, bool scrolls) {
    if (shown_.lowered && bench_.is_in_front(owner)) {
        point_ = point;
        mark(scrolls);
    }
}

void StandIn::mark(bool scrolls) {
    if (loops_->isVisibleTo(&bench_)) {
        loops_->set_run_point(point_, scrolls);
    }
    if (lowered_->isVisibleTo(&bench_)) {
        lowered_->area().set_run_point(point_, scrolls);
    }
    if (plain_loops_->isVisibleTo(&bench_)) {
        // Its statements are those of an earlier pass, so only places count. Those of another version mean nothing.
        RunPoint point = writing_.is_running() ? RunPoint() : point_;
        point.stmt = {};
        plain_loops_->area().set_run_point(point, scrolls);
    }
}

} // namespace lw
