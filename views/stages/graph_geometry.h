#pragma once

#include "engine/analysis/pictures/stage_graph.h"

#include <QPainterPath>
#include <QTransform>

namespace lw {

QRectF to_rect(const StageGraph::Rectangle& box);
QPainterPath path_of(const StageGraph::Edge& edge);
/// Where its footprint is written.
QRectF label_box_of(const StageGraph::Edge& edge);

/// These take the graph's own coordinates, and give -1 for none.
int node_at(const StageGraph& graph, QPointF point);
int edge_at(const StageGraph& graph, QPointF point);
/// The node that an arrow key leads to, which is `from` if there is none. Up and down follow the edges.
int neighbour_in_graph(const StageGraph& graph, int from, Qt::Key arrow);

/// Which part of a graph a pane shows.
struct GraphCamera {
    double scale = 1;
    /// The point of the graph that is in the middle of the pane.
    QPointF centre;

    /// All of it, but no smaller than `least_scale`, and then from its top.
    static GraphCamera fitted(const StageGraph& graph, QSizeF pane, double least_scale);
    /// Moved as little as keeps the pane filled, and centred along an axis where the graph is the smaller.
    GraphCamera kept_on(const StageGraph& graph, QSizeF pane) const;
    /// From the graph to the pane.
    QTransform transform(QSizeF pane) const;
};

} // namespace lw
