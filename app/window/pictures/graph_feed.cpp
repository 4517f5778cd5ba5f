#include "app/window/pictures/graph_feed.h"

#include "app/window/workbench.h"
#include "engine/base/cancel.h"
#include "engine/live/stage_graph_of.h"
#include "views/stages/stages_view.h"

namespace lw {

GraphFeed::GraphFeed(LiveLink& link, Workbench& bench) : QObject(&bench), link_(link), bench_(bench) {
    thread_.setMaxThreadCount(1);
    connect(&link, &LiveLink::submitted, this, [this] {
        std::exchange(stop_, {}).request_stop();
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

GraphFeed::~GraphFeed() {
    stop_.request_stop();
}

void GraphFeed::start_if_in_sight() {
    if (!waiting_ || !bench_.is_in_sight(PaneKind::Stages)) {
        return;
    }
    bench_.announce(PaneKind::Stages, "Laying out the stages…");
    thread_.start([this, lowered = std::exchange(waiting_, nullptr), stop = stop_.get_token()] {
        std::shared_ptr<const StageGraph> graph;
        QString fault;
        try {
            graph = std::make_shared<const StageGraph>(stage_graph_of(*lowered, stop));
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception& error) {
            fault = error.what();
        }
        QMetaObject::invokeMethod(this, [=, this] { finish(lowered->revision, graph, fault); }, Qt::QueuedConnection);
    });
}

void GraphFeed::finish(Revision revision, const std::shared_ptr<const StageGraph>& graph, const QString& fault) {
    if (revision != link_.revision()) {
        return;
    }
    if (!graph) {
        bench_.excuse(PaneKind::Stages, {"The stages could not be laid out", fault});
        return;
    }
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
