#pragma once

#include "app/window/legwork.h"
#include "app/window/live_link.h"

namespace lw {

class Workbench;
struct StageGraph;

/// Lays the graph of each revision out on a thread of its own, for the Stages pane. It belongs to the Workbench.
class GraphFeed : public QObject {
public:
    GraphFeed(LiveLink& link, Workbench& bench);

private:
    void start_if_in_sight();
    void show_graph(const std::shared_ptr<const StageGraph>& graph);
    void show_times();

    LiveLink& link_;
    Workbench& bench_;
    /// Of the latest revision, until its graph is begun.
    std::shared_ptr<const LoweredResult> waiting_;
    std::optional<Profile> profile_;
    Legwork legwork_;
};

} // namespace lw
