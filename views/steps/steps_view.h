#pragma once

#include "engine/live/steps/step_scene.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QPushButton;
class QToolButton;

namespace lw {

class Selection;
class StepCanvas;
class StepSlider;
class StoryPanel;

/// A slider over the calls of a schedule, with what the current one did in words, as loops and as a visiting order.
class StepsView : public QWidget {
    Q_OBJECT

public:
    explicit StepsView(Selection& selection);

    /// The scene on show stays until that of `current` comes.
    void set_steps(std::vector<ScheduleStep> steps, int current);
    void set_scene(std::shared_ptr<const StepScene> scene);
    /// For another document.
    void clear();

    const std::vector<ScheduleStep>& steps() const;
    int step() const;
    /// Null until the current step's has come.
    std::shared_ptr<const StepScene> scene() const { return is_waiting_ ? nullptr : scene_; }
    void go_to(int step);
    /// Through the steps that are left, or from the first if none is.
    void play_or_pause();
    bool is_playing() const { return is_playing_; }

    StepSlider& slider() const { return *slider_; }
    StoryPanel& story() const { return *story_; }
    StepCanvas& canvas() const { return *canvas_; }

signals:
    /// Its scene is wanted.
    void step_chosen(int step);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QToolButton* make_button(const QString& icon_name, const QString& name, int by);
    void follow_slider();
    void set_playing(bool playing);
    void play_on();
    void show_controls();

    StepSlider* slider_;
    StoryPanel* story_;
    StepCanvas* canvas_;
    QToolButton* back_;
    QPushButton* play_;
    QToolButton* forward_;
    QLabel* position_;
    std::shared_ptr<const StepScene> scene_;
    bool is_waiting_ = false;
    /// The scene that is awaited was asked for with the slider, and not by an edit.
    bool has_stepped_ = false;
    bool is_playing_ = false;
    /// Runs while a step of a play-through is on show.
    QTimer dwell_;
};

} // namespace lw
