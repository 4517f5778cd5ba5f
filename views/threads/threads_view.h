#pragma once

#include "views/canvas/canvas.h"
#include "views/common/selection/kept_selection.h"
#include "views/threads/threads_layout.h"

#include <memory>

namespace lw {

/// One recorded run, with a lane for each thread, that the user can zoom, pan and point at.
class ThreadsView : public Canvas {
    Q_OBJECT

public:
    explicit ThreadsView(Selection& selection);

    /// Both are of the revision that the Selection is of now. The zoom stays.
    void set_timeline(std::shared_ptr<const Timeline> timeline, const Profile& profile);
    void clear();

    const Timeline* timeline() const { return timeline_.get(); }
    const ThreadsLayout& plan() const { return layout_; }
    TimeWindow time_window() const { return window_; }
    /// The tooltip of a block.
    QString details_of(const ThreadsLayout::Block& block) const;

    QSize sizeHint() const override { return {360, 280}; }

signals:
    void another_run_wanted();

protected:
    void draw(Drawing& drawing) override;
    QColor background() const override;

    bool event(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void add_actions();
    void show_window(TimeWindow window);
    void zoom_by(double factor);
    void zoom_to(const ThreadsLayout::Block& block);
    void point_at(const std::optional<ThreadsLayout::Block>& block);
    /// Points at a bar, and brings it into sight.
    void go_to(int lane, int bar);
    void step_along(int direction);
    void step_across(int direction);
    void choose(const ThreadsLayout::Block& block);

    KeptSelection selection_;
    std::shared_ptr<const Timeline> timeline_;
    std::vector<std::vector<StageShare>> shares_;
    TimeWindow window_;
    ThreadsLayout layout_;
    std::optional<ThreadsLayout::Block> pointed_;
    /// Where the button went down, or where the drag has got to.
    std::optional<QPointF> held_;
    bool is_dragging_ = false;
};

} // namespace lw
