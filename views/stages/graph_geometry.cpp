#include "views/stages/graph_geometry.h"

#include <QPainterPathStroker>

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

constexpr double graph_margin = 8;
constexpr double largest_fit = 1.4;
constexpr double label_character = 6;

QPointF to_point(const StageGraph::Point& point) {
    return {point.x, point.y};
}

bool are_joined(const StageGraph& graph, int producer, int consumer) {
    return std::ranges::any_of(graph.edges, [&](const StageGraph::Edge& edge) {
        return edge.producer == producer && edge.consumer == consumer;
    });
}

bool lies_that_way(const StageGraph& graph, int from, int to, Qt::Key arrow) {
    if (arrow == Qt::Key_Up || arrow == Qt::Key_Down) {
        return arrow == Qt::Key_Up ? are_joined(graph, to, from) : are_joined(graph, from, to);
    }
    const QPointF way = to_point(graph.nodes[to].box.centre()) - to_point(graph.nodes[from].box.centre());
    return (arrow == Qt::Key_Right ? way.x() : -way.x()) > std::abs(way.y());
}

} // namespace

QRectF to_rect(const StageGraph::Rectangle& box) {
    return {std::round(box.left), std::round(box.top), std::round(box.width), std::round(box.height)};
}

QPainterPath path_of(const StageGraph::Edge& edge) {
    QPainterPath path(to_point(edge.curve.front()));
    for (size_t next = 1; next + 2 < edge.curve.size(); next += 3) {
        path.cubicTo(to_point(edge.curve[next]), to_point(edge.curve[next + 1]), to_point(edge.curve[next + 2]));
    }
    return path;
}

QRectF label_box_of(const StageGraph::Edge& edge) {
    QRectF box(0, 0, label_character * static_cast<double>(QString::fromStdString(edge.reads.text()).size() + 1), 12);
    box.moveCenter(to_point(edge.label));
    return box;
}

int node_at(const StageGraph& graph, QPointF point) {
    const auto found = std::ranges::find_if(
        graph.nodes, [&](const StageGraph::Node& node) { return to_rect(node.box).contains(point); });
    return found == graph.nodes.end() ? -1 : static_cast<int>(found - graph.nodes.begin());
}

int edge_at(const StageGraph& graph, QPointF point) {
    constexpr double reach = 4;
    QPainterPathStroker stroker;
    stroker.setWidth(2 * reach);
    const auto found = std::ranges::find_if(graph.edges, [&](const StageGraph::Edge& edge) {
        const QPainterPath path = path_of(edge);
        const bool is_near = (path.controlPointRect() + (QMarginsF() + reach)).contains(point);
        return label_box_of(edge).contains(point) || (is_near && stroker.createStroke(path).contains(point));
    });
    return found == graph.edges.end() ? -1 : static_cast<int>(found - graph.edges.begin());
}

int neighbour_in_graph(const StageGraph& graph, int from, Qt::Key arrow) {
    const auto distance_to = [&](int node) {
        return QLineF(to_point(graph.nodes[from].box.centre()), to_point(graph.nodes[node].box.centre())).length();
    };
    int found = from;
    for (int node = 0; node < std::ssize(graph.nodes); node++) {
        if ((found == from || distance_to(node) < distance_to(found)) && lies_that_way(graph, from, node, arrow)) {
            found = node;
        }
    }
    return found;
}

GraphCamera GraphCamera::fitted(const StageGraph& graph, QSizeF pane, double least_scale) {
    const double fit =
        std::min((pane.width() - 2 * graph_margin) / graph.width, (pane.height() - 2 * graph_margin) / graph.height);
    return GraphCamera{std::clamp(fit, least_scale, largest_fit), {graph.width / 2, 0}}.kept_on(graph, pane);
}

GraphCamera GraphCamera::kept_on(const StageGraph& graph, QSizeF pane) const {
    const auto kept = [&](double middle, double length, double room) {
        const double half = (room / 2 - graph_margin) / scale;
        return 2 * half >= length ? length / 2 : std::clamp(middle, half, length - half);
    };
    return {scale, {kept(centre.x(), graph.width, pane.width()), kept(centre.y(), graph.height, pane.height())}};
}

QTransform GraphCamera::transform(QSizeF pane) const {
    return {scale,
            0,
            0,
            scale,
            std::round(pane.width() / 2 - scale * centre.x()),
            std::round(pane.height() / 2 - scale * centre.y())};
}

} // namespace lw
