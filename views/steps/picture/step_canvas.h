#pragma once

#include "views/canvas/canvas.h"
#include "views/steps/picture/step_marks.h"

#include <QVariantAnimation>

namespace lw {

class Selection;

/// The loops and the visiting order of a step. It moves to each new one from what it showed before.
class StepCanvas : public Canvas {
public:
    explicit StepCanvas(Selection& selection);

    /// Without `shows_change`, as after an edit, it does not first go back to the version before the step.
    void set_scene(std::shared_ptr<const StepScene> scene, bool shows_change);
    /// From the version before the step.
    void show_change_again();
    bool is_moving() const { return motion_.state() == QAbstractAnimation::Running; }
    /// What it draws now.
    StepMarks marks() const;

protected:
    void draw(Drawing& drawing) override;
    QColor background() const override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void move_from(std::shared_ptr<const StepFrame> frame);

    Selection& selection_;
    std::shared_ptr<const StepScene> scene_;
    std::shared_ptr<const StepFrame> from_;
    QVariantAnimation motion_;
};

} // namespace lw
