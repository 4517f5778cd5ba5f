#pragma once

#include "engine/analysis/pictures/stage_graph.h"

class QPainter;

namespace lw {

struct Roster;

/// All that one picture of the Stages pane shows. Indices are -1 for none.
struct GraphScene {
    const StageGraph& graph;
    /// Each node's share of the run, where it has one.
    const std::vector<std::optional<double>>& shares;
    const Roster& roster;
    int selected = -1;
    int hovered = -1;
    int hovered_edge = -1;
};

/// In the graph's own coordinates.
void paint_stage_graph(QPainter& painter, const GraphScene& scene);

} // namespace lw
