#include "app/window/pictures/graph_feed.h"

#include "app/window/workbench.h"
#include "engine/live/readings/stage_graph_of.h"
#include "views/stages/stages_view.h"

namespace lw {

GraphFeed::GraphFeed(LiveLink& link, Workbench& bench) : QObject(&bench), link_(link), bench_(bench) {
    connect(&link, &LiveLink::submitted, this, [this] {
        legwork_.cancel();
        waiting_.reset();
        profile_.reset();
    });
    connect(&link, &LiveLink::lowered, this, [this](const auto& result) {
        waiting_ = result;
        start_if_in_sight();
    });
    connect(&link, &LiveLink::measured, this, [this](const auto& result) {
        if (bench_.is_fresh(PaneKind::Profile)) {
            profile_ = result->profile;
            show_times();
        }
    });
    const auto take_times_away = [this] {
        // Broken text keeps the last graph as it was.
        if (bench_.is_fresh(PaneKind::Loops) && !profile_) {
            bench_.view<StagesView>(PaneKind::Stages).set_profile(nullptr);
        }
    };
    connect(&link, &LiveLink::not_run, this, take_times_away);
    connect(&link, &LiveLink::failed, this, take_times_away);
    connect(&bench, &Workbench::sight_changed, this, &GraphFeed::start_if_in_sight);
    connect(&bench, &Workbench::results_forgotten, this,
            [&bench] { bench.view<StagesView>(PaneKind::Stages).clear(); });
}

void GraphFeed::start_if_in_sight() {
    if (!waiting_ || !bench_.is_in_sight(PaneKind::Stages)) {
        return;
    }
    bench_.announce(PaneKind::Stages, "Laying out the stages…");
    legwork_.start(
        [this, lowered = std::exchange(waiting_, nullptr)](const std::stop_token& stop, const Legwork::Post& post) {
            const auto graph = std::make_shared<const StageGraph>(stage_graph_of(*lowered, stop));
            post([this, graph] { show_graph(graph); });
        },
        [this](const QString& fault) {
            if (!fault.isEmpty()) {
                bench_.excuse(PaneKind::Stages, {"The stages could not be laid out", fault});
            }
        });
}

void GraphFeed::show_graph(const std::shared_ptr<const StageGraph>& graph) {
    bench_.view<StagesView>(PaneKind::Stages).set_graph(graph);
    bench_.refresh(PaneKind::Stages);
    show_times();
}

void GraphFeed::show_times() {
    if (profile_ && bench_.is_fresh(PaneKind::Stages)) {
        bench_.view<StagesView>(PaneKind::Stages).set_profile(&*profile_);
    }
}

} // namespace lw
