#include "views/stages/graph_painter.h"

#include "views/common/selection/roster.h"
#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/stages/graph_geometry.h"

#include <QPainter>

#include <algorithm>

namespace lw {
namespace {

using NodeKind = StageGraph::Node::Kind;

void paint_group(QPainter& painter, const StageGraph::Group& group) {
    const QRectF box = to_rect(group.box);
    paint_box(painter, box, theme().tint(theme().edge, 0.07), theme().line, 6);
    painter.setFont(ui_font(10));
    painter.setPen(theme().faint);
    painter.drawText(box.adjusted(8, 4, 0, 0), Qt::AlignTop | Qt::TextDontClip, QString::fromStdString(group.title));
}

bool is_lit(const GraphScene& scene, const StageGraph::Edge& edge) {
    const int node = scene.hovered >= 0 ? scene.hovered : scene.selected;
    return scene.hovered_edge >= 0 ? &edge == &scene.graph.edges[scene.hovered_edge]
                                   : edge.producer == node || edge.consumer == node;
}

/// A straight edge still has an area.
QRectF bounds_of(const StageGraph::Edge& edge) {
    return path_of(edge).controlPointRect().adjusted(-1, -1, 1, 1) | label_box_of(edge);
}

/// What is inlined passes through no memory, and gets a dashed line.
void paint_edge(QPainter& painter, const GraphScene& scene, const StageGraph::Edge& edge) {
    const QColor colour = is_lit(scene, edge) ? theme().accent : theme().edge;
    QPen pen(colour, 1.2);
    if (scene.graph.nodes[edge.producer].kind == NodeKind::Inlined) {
        pen.setDashPattern({2.5, 2});
    }
    const QPainterPath path = path_of(edge);
    painter.strokePath(path, pen);
    const QPointF tip(edge.tip.x, edge.tip.y);
    const QPointF back = path.currentPosition() - tip;
    const QPointF side = QPointF(back.y(), -back.x()) * 0.5;
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(QPolygonF({tip, tip + back + side, tip + back - side}));
}

void paint_footprint(QPainter& painter, const GraphScene& scene, const StageGraph::Edge& edge) {
    const bool is_one_point = std::ranges::all_of(edge.reads.dimensions, [](const ReadBox::Dimension& dimension) {
        return dimension.extent == 1 && dimension.step == 1;
    });
    painter.setFont(ui_font(10, is_one_point ? QFont::Normal : QFont::Medium));
    painter.setPen(is_lit(scene, edge) ? theme().accent : is_one_point ? theme().faint : theme().text);
    painter.drawText(label_box_of(edge), Qt::AlignCenter | Qt::TextDontClip, QString::fromStdString(edge.reads.text()));
}

const NodeTime* time_in(const GraphScene& scene, const StageGraph::Node& node) {
    const auto time = scene.times.find(node.name);
    return node.func && time != scene.times.end() ? &time->second : nullptr;
}

/// The larger a Func's share, the warmer its card.
void paint_card(QPainter& painter, const GraphScene& scene, int index) {
    const StageGraph::Node& node = scene.graph.nodes[index];
    const QRectF box = to_rect(node.box);
    const double radius = node.func ? metrics::radius : box.height() / 2;
    const double warmth = time_in(scene, node) ? time_in(scene, node)->warmth : 0;
    const QColor fill = node.func ? theme().tint(theme().heats.back(), warmth) : theme().raised;
    QPen pen(index == scene.hovered ? theme().text : theme().edge);
    if (node.kind == NodeKind::Inlined) {
        pen.setDashPattern({3, 2});
    }
    painter.setPen(index == scene.selected ? QPen(theme().accent, 2) : pen);
    painter.setBrush(fill);
    painter.drawRoundedRect(index == scene.selected ? box : box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    if (node.func && node.kind != NodeKind::Inlined) {
        paint_box(painter, {box.left() + 3, box.top() + 4, 3, box.height() - 8}, scene.roster.color(node.func),
                  Qt::transparent, 1);
    }
}

void paint_node(QPainter& painter, const GraphScene& scene, int index) {
    const StageGraph::Node& node = scene.graph.nodes[index];
    const QRectF box = to_rect(node.box);
    paint_card(painter, scene, index);
    const bool has_loops = node.func && node.kind != NodeKind::Inlined;
    const QRectF room =
        box.adjusted(stage_node::name_left, 0, 4 - (node.func ? stage_node::heat_room : stage_node::name_left), 0);
    QFont font = code_font(12, has_loops ? QFont::Bold : QFont::Normal);
    // Hinted letters would not keep their width as the graph is scaled.
    font.setHintingPreference(QFont::PreferVerticalHinting);
    painter.setFont(font);
    painter.setPen(has_loops ? theme().text : theme().muted);
    painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                     QFontMetricsF(font).elidedText(QString::fromStdString(node.name), Qt::ElideMiddle, room.width()));
    if (const NodeTime* time = time_in(scene, node)) {
        paint_heat_cell(
            painter, QRectF(box.right() - metrics::heat_cell - 4, box.top() + 4, metrics::heat_cell, box.height() - 8),
            time->share);
    }
}

} // namespace

void paint_stage_graph(QPainter& painter, const GraphScene& scene) {
    painter.setRenderHint(QPainter::Antialiasing);
    for (const StageGraph::Group& group : scene.graph.groups) {
        paint_group(painter, group);
    }
    // Most of a large graph is out of sight. The margin is for arrowheads, and for words that overrun their box.
    const QRectF sight = painter.transform().inverted().mapRect(QRectF(painter.window())).adjusted(-40, -40, 40, 40);
    for (const bool lit : {false, true}) {
        for (const StageGraph::Edge& edge : scene.graph.edges) {
            if (is_lit(scene, edge) == lit && sight.intersects(bounds_of(edge))) {
                paint_edge(painter, scene, edge);
                paint_footprint(painter, scene, edge);
            }
        }
    }
    for (int node = 0; node < std::ssize(scene.graph.nodes); node++) {
        if (sight.intersects(to_rect(scene.graph.nodes[node].box))) {
            paint_node(painter, scene, node);
        }
    }
}

} // namespace lw
