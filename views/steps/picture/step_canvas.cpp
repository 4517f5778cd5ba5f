#include "views/steps/picture/step_canvas.h"

#include "views/common/selection/selection.h"
#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"
#include "views/steps/picture/step_painter.h"

#include <QFontMetricsF>
#include <QMouseEvent>

#include <algorithm>

namespace lw {
namespace {

constexpr int motion_ms = 900;

bool shares_a_panel(const StepFrame& a, const StepFrame& b) {
    return std::ranges::find_first_of(a.panels, b.panels, {}, &OrderPanel::key, &OrderPanel::key) != a.panels.end();
}

} // namespace

StepCanvas::StepCanvas(Selection& selection) : selection_(selection) {
    setAccessibleName("Visiting order");
    motion_.setStartValue(0.0);
    motion_.setEndValue(1.0);
    motion_.setDuration(motion_ms);
    motion_.setEasingCurve(QEasingCurve::InOutCubic);
    connect(&motion_, &QVariantAnimation::valueChanged, this, &Canvas::redraw);
    connect(&motion_, &QVariantAnimation::finished, this, &Canvas::redraw);
    connect(&selection, &Selection::changed, this, &Canvas::redraw);
}

void StepCanvas::set_scene(std::shared_ptr<const StepScene> scene, bool shows_change) {
    const std::shared_ptr<const StepScene> shown = std::exchange(scene_, std::move(scene));
    if (!scene_) {
        motion_.stop();
        redraw();
        return;
    }
    // Going forward by one, what was shown is the version before the step, but it may be of other stages.
    const bool goes_on = shown && scene_->step == shown->step + 1;
    const auto keys_match = [&] {
        return std::ranges::equal(shown->after.panels, scene_->before.panels, {}, &OrderPanel::key, &OrderPanel::key);
    };
    const bool continues = shown && shown->arrows.empty() && scene_->arrows.empty() &&
                           (goes_on && shows_change ? keys_match() : shares_a_panel(shown->after, scene_->after));
    if (continues) {
        move_from({shown, &shown->after});
    } else {
        move_from({scene_, shows_change ? &scene_->before : &scene_->after});
    }
}

void StepCanvas::show_change_again() {
    if (scene_) {
        move_from({scene_, &scene_->before});
    }
}

void StepCanvas::move_from(std::shared_ptr<const StepFrame> frame) {
    from_ = std::move(frame);
    motion_.stop();
    if (from_.get() != &scene_->after) {
        motion_.start();
    }
    redraw();
}

StepMarks StepCanvas::marks() const {
    if (!scene_) {
        return {};
    }
    return is_moving() ? lay_out_step(*from_, scene_->after, scene_->arrows, motion_.currentValue().toDouble(), size())
                       : lay_out_step(scene_->after, scene_->after, scene_->arrows, 1, size());
}

void StepCanvas::draw(Drawing& drawing) {
    if (!scene_) {
        return;
    }
    const StepMarks shown = marks();
    draw_step(drawing, shown, selection_.roster(), scene_->story.refusal.has_value());
    if (!scene_->excuse.empty()) {
        const QFont font = ui_font(13);
        const QString excuse = QString::fromStdString(scene_->excuse);
        drawing.text(shown.grids.center(), Qt::AlignCenter,
                     QFontMetricsF(font).elidedText(excuse, Qt::ElideRight, shown.grids.width()), font, theme().muted);
    }
}

QColor StepCanvas::background() const {
    return theme().pane;
}

void StepCanvas::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        show_change_again();
    }
}

} // namespace lw
