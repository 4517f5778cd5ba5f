#pragma once

#include "views/steps/stop_layout.h"

#include <QAbstractSlider>

namespace lw {

class Selection;

/// A slider whose stops are the calls of a schedule.
class StepSlider : public QAbstractSlider {
public:
    explicit StepSlider(Selection& selection);

    /// It sends no signal.
    void set_steps(std::vector<ScheduleStep> steps, int current);
    const std::vector<ScheduleStep>& steps() const { return steps_; }
    StopLayout stops() const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    void paint_stop(QPainter& painter, const StopLayout& layout, int step) const;

    Selection& selection_;
    std::vector<ScheduleStep> steps_;
};

} // namespace lw
