#pragma once

#include "engine/analysis/pictures/stage_graph.h"

#include <map>

class QPainter;

namespace lw {

struct Roster;

struct NodeTime {
    double ms = 0;
    double share = 0;
    double warmth = 0;
};

/// All that one picture of the Stages pane shows. Indices are -1 for none.
struct GraphScene {
    const StageGraph& graph;
    /// By the name of a Func.
    const std::map<std::string, NodeTime>& times;
    const Roster& roster;
    int selected = -1;
    int hovered = -1;
    int hovered_edge = -1;
};

/// In the graph's own coordinates.
void paint_stage_graph(QPainter& painter, const GraphScene& scene);

} // namespace lw
