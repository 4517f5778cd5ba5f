#pragma once

#include "engine/analysis/pictures/stage_graph.h"
#include "engine/export/slides/sheet.h"

namespace lw::svg {

Sheet draw_nest(const LoweredResult& version, const Palette& palette);
Sheet draw_graph(const LoweredResult& version, const StageGraph& graph, const Palette& palette);
/// A grid for each stage that runs.
Sheet draw_orders(const Playback& playback, const Palette& palette);

/// The data of a `path` for the curve of an edge, without its arrow.
std::string curve_path(const StageGraph::Edge& edge);

} // namespace lw::svg
