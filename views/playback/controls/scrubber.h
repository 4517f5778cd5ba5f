#pragma once

#include "views/playback/controls/timeline_plan.h"

#include <QPixmap>
#include <QWidget>

namespace lw {

class Selection;

/// The timeline of a playback, which a click or a drag moves through.
class Scrubber : public QWidget {
public:
    Scrubber(Playhead& playhead, Selection& selection);

    const TimelinePlan& plan() const { return plan_; }
    /// The tooltip of a point, as plain text.
    QString describe(QPointF point) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void plan_again();
    void repaint_lanes();
    /// The runner whose track is nearest to a height, and its lane there, if it has one.
    std::pair<int, const TimelinePlan::Lane*> lane_at(double y) const;

    Playhead& playhead_;
    Selection& selection_;
    TimelinePlan plan_;
    /// Null when it is out of date.
    QPixmap lanes_;
    bool is_dragging_ = false;
    bool resumes_after_drag_ = false;
    int wheel_angle_ = 0;
};

} // namespace lw
