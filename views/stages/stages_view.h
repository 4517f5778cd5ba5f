#pragma once

#include "views/common/selection/kept_selection.h"
#include "views/stages/graph_geometry.h"
#include "views/stages/graph_painter.h"

#include <QWidget>

#include <map>
#include <memory>

namespace lw {

/// The graph of stages, coloured by time, that the user can zoom, pan and click.
class StagesView : public QWidget {
    Q_OBJECT

public:
    explicit StagesView(Selection& selection);

    /// It is of the revision that the Selection is of now. Each Func keeps its time until the next profile.
    void set_graph(std::shared_ptr<const StageGraph> graph);
    /// Of the graph's revision, or null.
    void set_profile(const Profile* profile);
    void clear();

    const StageGraph* graph() const { return graph_.get(); }
    /// In the widget.
    QRectF box_of(int node) const;
    /// The tooltip of a node.
    QString details_of(int node) const;

    QSize sizeHint() const override { return {360, 280}; }

signals:
    /// Of a Func, or of an input.
    void image_wanted(const std::string& name);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void add_actions();
    GraphCamera camera() const;
    void move_camera(const GraphCamera& camera);
    void zoom_by(double factor, QPointF about);
    QPointF in_graph(QPointF point) const;
    void hover(std::optional<QPointF> point);
    /// Gives -1 for none.
    int current_node() const;
    void choose(int node);
    void reveal(int node);
    void ask_for_image(int node);

    KeptSelection selection_;
    std::shared_ptr<const StageGraph> graph_;
    /// By the name of a Func.
    std::map<std::string, NodeTime> times_;
    /// Until the user zooms or pans, the graph is fitted.
    std::optional<GraphCamera> camera_;
    /// A buffer is no part of the Selection, but the keyboard can rest on one.
    int chosen_buffer_ = -1;
    int hovered_ = -1;
    int hovered_edge_ = -1;
    /// Where the button went down, or where the drag has got to.
    std::optional<QPointF> held_;
    bool is_dragging_ = false;
};

} // namespace lw
