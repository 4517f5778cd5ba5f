#include "views/stages/stages_view.h"

#include "engine/analysis/profile.h"
#include "views/common/panes/actions.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

/// Below this the names cannot be read, so a larger graph opens on its top.
constexpr double legible_scale = 0.62;
constexpr double smallest_scale = 0.02;
constexpr double largest_scale = 3;

} // namespace

StagesView::StagesView(Selection& selection) : selection_(selection) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName("Stage graph");
    add_actions();
    connect(&selection_, &KeptSelection::changed, this, qOverload<>(&QWidget::update));
    connect(&selection_, &KeptSelection::chosen, this, [this](const QObject* by) {
        if (by != this) {
            chosen_buffer_ = -1;
            reveal(current_node());
        }
    });
}

void StagesView::add_actions() {
    setContextMenuPolicy(Qt::ActionsContextMenu);
    add_view_action(*this, "Show its image", {Qt::Key_Return, Qt::Key_Enter},
                    [this] { ask_for_image(current_node()); });
    add_view_action(*this, "Whole graph", {Qt::Key_F, Qt::Key_0}, [this] {
        const bool fits_anyway = !graph_ || GraphCamera::fitted(*graph_, size(), smallest_scale).scale >= legible_scale;
        camera_ = fits_anyway ? std::nullopt : std::optional(GraphCamera::fitted(*graph_, size(), smallest_scale));
        update();
    });
    add_view_action(*this, "Actual size", {Qt::Key_1}, [this] { zoom_by(1 / camera().scale, rect().center()); });
    add_view_action(*this, "Zoom in", {Qt::Key_Plus, Qt::Key_Equal}, [this] { zoom_by(1.25, rect().center()); });
    add_view_action(*this, "Zoom out", {Qt::Key_Minus}, [this] { zoom_by(0.8, rect().center()); });
}

void StagesView::set_graph(std::shared_ptr<const StageGraph> graph) {
    graph_ = std::move(graph);
    selection_.renew();
    chosen_buffer_ = -1;
    hover(std::nullopt);
    update();
}

void StagesView::set_profile(const Profile* profile) {
    times_.clear();
    for (size_t node = 0; profile && graph_ && node < graph_->nodes.size(); node++) {
        if (const std::optional<double> ms = time_of(graph_->nodes[node], *profile)) {
            times_[graph_->nodes[node].name] = {*ms, profile->share(*ms), warmth_of(*ms, *profile)};
        }
    }
    update();
}

void StagesView::clear() {
    times_.clear();
    camera_.reset();
    set_graph(nullptr);
}

GraphCamera StagesView::camera() const {
    if (!graph_) {
        return {};
    }
    return camera_ ? camera_->kept_on(*graph_, size()) : GraphCamera::fitted(*graph_, size(), legible_scale);
}

void StagesView::move_camera(const GraphCamera& camera) {
    camera_ = camera;
    update();
}

void StagesView::zoom_by(double factor, QPointF about) {
    const double scale = std::clamp(camera().scale * factor, smallest_scale, largest_scale);
    move_camera({scale, in_graph(about) - (about - QRectF(rect()).center()) / scale});
}

QPointF StagesView::in_graph(QPointF point) const {
    return camera().transform(size()).inverted().map(point);
}

QRectF StagesView::box_of(int node) const {
    return camera().transform(size()).mapRect(to_rect(graph_->nodes[node].box));
}

void StagesView::hover(std::optional<QPointF> point) {
    const int node = graph_ && point ? node_at(*graph_, in_graph(*point)) : -1;
    const int edge = graph_ && point && node < 0 ? edge_at(*graph_, in_graph(*point)) : -1;
    if (node != hovered_ || edge != hovered_edge_) {
        hovered_ = node;
        hovered_edge_ = edge;
        update();
    }
    setCursor(node >= 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

int StagesView::current_node() const {
    if (!graph_ || !selection_.current()) {
        return chosen_buffer_;
    }
    const auto found = std::ranges::find(graph_->nodes, selection_.current().func, &StageGraph::Node::func);
    return found == graph_->nodes.end() ? -1 : static_cast<int>(found - graph_->nodes.begin());
}

void StagesView::choose(int node) {
    const bool is_func = node >= 0 && graph_->nodes[node].func;
    chosen_buffer_ = is_func ? -1 : node;
    selection_.select(
        is_func ? Selected{.func = graph_->nodes[node].func, .span = graph_->nodes[node].span} : Selected(), this);
    update();
}

void StagesView::reveal(int node) {
    if (node >= 0 && isVisible() && !QRectF(rect()).contains(box_of(node))) {
        move_camera({camera().scale, to_rect(graph_->nodes[node].box).center()});
    }
}

void StagesView::ask_for_image(int node) {
    if (node >= 0 && graph_->nodes[node].kind != StageGraph::Node::Kind::Constant) {
        emit image_wanted(graph_->nodes[node].name);
    }
}

QString StagesView::details_of(int node) const {
    const StageGraph::Node& shown = graph_->nodes[node];
    QString text = QString::fromStdString(shown.name + ": " + shown.type + ", " + shown.remark);
    if (const auto time = times_.find(shown.name); shown.func && time != times_.end()) {
        text += QString("\n%1 (%2)").arg(format_time(time->second.ms), format_share(time->second.share));
        text += shown.kind == StageGraph::Node::Kind::Inlined ? ", counted in its consumers too" : "";
    }
    for (const StageGraph::Edge& edge : graph_->edges) {
        if (edge.consumer == node) {
            text += QString::fromStdString(
                fmt::format("\nreads {} of {}", edge.reads.text(), graph_->nodes[edge.producer].name));
        }
    }
    return shown.kind == StageGraph::Node::Kind::Constant
               ? text
               : text + "\n\nClick for its image. Ctrl+click only selects it.";
}

bool StagesView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    QString text;
    if (hovered_ >= 0) {
        text = details_of(hovered_);
    } else if (hovered_edge_ >= 0) {
        text = QString::fromStdString(describe(*graph_, graph_->edges[hovered_edge_]));
    }
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plain_tooltip(text), this);
    return true;
}

void StagesView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().pane);
    if (!graph_) {
        return;
    }
    painter.setTransform(camera().transform(size()));
    paint_stage_graph(painter, {*graph_, times_, selection_.roster(), current_node(), hovered_, hovered_edge_});
}

void StagesView::mousePressEvent(QMouseEvent* event) {
    hover(event->position());
    if (event->button() != Qt::RightButton) {
        held_ = event->position();
    } else if (hovered_ >= 0) {
        choose(hovered_);
    }
}

void StagesView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = event->position();
    is_dragging_ = held_ && (is_dragging_ || (point - *held_).manhattanLength() >= QApplication::startDragDistance());
    if (is_dragging_) {
        setCursor(Qt::ClosedHandCursor);
        const GraphCamera now = camera();
        move_camera({now.scale, now.centre - (point - *held_) / now.scale});
        held_ = point;
    } else {
        hover(point);
    }
}

void StagesView::mouseReleaseEvent(QMouseEvent* event) {
    const bool is_click = held_ && !is_dragging_ && event->button() == Qt::LeftButton;
    held_.reset();
    is_dragging_ = false;
    hover(event->position());
    if (const int node = hovered_; is_click && graph_) {
        choose(node);
        ask_for_image(event->modifiers() & Qt::ControlModifier ? -1 : node);
    }
}

/// The wheel scrolls, as a long chain needs, and with Ctrl it zooms.
void StagesView::wheelEvent(QWheelEvent* event) {
    if (event->modifiers() & Qt::ControlModifier) {
        zoom_by(std::exp2(event->angleDelta().y() / 480.0), event->position());
    } else if (graph_) {
        const GraphCamera now = camera();
        const GraphCamera next =
            GraphCamera{now.scale, now.centre - QPointF(event->angleDelta()) / 2 / now.scale}.kept_on(*graph_, size());
        if (next.centre != now.centre) {
            move_camera(next);
        }
    }
    hover(event->position());
}

void StagesView::keyPressEvent(QKeyEvent* event) {
    const auto key = static_cast<Qt::Key>(event->key());
    if (key < Qt::Key_Left || key > Qt::Key_Down || !graph_) {
        QWidget::keyPressEvent(event);
        return;
    }
    hover(std::nullopt);
    choose(current_node() < 0 ? 0 : neighbour_in_graph(*graph_, current_node(), key));
    reveal(current_node());
}

void StagesView::leaveEvent(QEvent*) {
    hover(std::nullopt);
}

} // namespace lw
