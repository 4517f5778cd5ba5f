#include "app/window/playback/plain_loops_feed.h"

#include "app/window/legwork.h"
#include "app/window/workbench.h"
#include "engine/analysis/plain_loops/plain_loops.h"
#include "engine/live/readings/counts_of.h"
#include "views/listing/listing_view.h"

namespace lw {
namespace {

class PlainLoopsFeed : public QObject {
public:
    PlainLoopsFeed(LiveLink& link, Workbench& bench) : QObject(&bench), bench_(bench) {
        connect(&link, &LiveLink::submitted, this, [this] {
            legwork_.cancel();
            waiting_.reset();
        });
        connect(&link, &LiveLink::lowered, this, [this](const auto& result) {
            waiting_ = result;
            start_if_in_sight();
        });
        connect(&bench, &Workbench::sight_changed, this, &PlainLoopsFeed::start_if_in_sight);
    }

private:
    /// Under a stand-in too, since a pane that is not fresh is dimmed.
    void start_if_in_sight() {
        if (!waiting_ || !bench_.is_in_sight(PaneKind::PlainLoops)) {
            return;
        }
        bench_.announce(PaneKind::PlainLoops, "Writing the loops…");
        const auto listing = std::make_shared<Listing>();
        legwork_.start([listing, result = std::exchange(waiting_, nullptr)](
                           const auto&, const auto&) { *listing = plain_loops_of(*result); },
                       [this, listing](const QString& fault) {
                           if (fault.isEmpty()) {
                               bench_.view<ListingView>(PaneKind::PlainLoops).set_listing(listing);
                               bench_.refresh(PaneKind::PlainLoops);
                           } else {
                               bench_.excuse(PaneKind::PlainLoops, {"The loops could not be written as C", fault});
                           }
                       });
    }

    Workbench& bench_;
    std::shared_ptr<const LoweredResult> waiting_;
    Legwork legwork_;
};

} // namespace

Listing plain_loops_of(const LoweredResult& result) {
    Evaluator values = values_of(result);
    return plain_loops(*result.pipeline, *result.lowered, values);
}

void feed_plain_loops(LiveLink& link, Workbench& bench) {
    new PlainLoopsFeed(link, bench);
}

} // namespace lw
