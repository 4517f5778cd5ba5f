#pragma once

#include "views/canvas/canvas.h"

#include <optional>

namespace lw {

class Playhead;
class Selection;
struct ChosenCell;

namespace board {
struct BoardLayout;
struct Camera;
struct DrawList;
struct Hotspot;
} // namespace board

/// The picture of playback. It leaves Space and the plain arrow keys to its parent.
class PlaybackCanvas : public Canvas {
public:
    PlaybackCanvas(Playhead& playhead, Selection& selection);
    ~PlaybackCanvas() override;

    /// What it shows now, in the units of the drawing. It is empty while there is nothing to play.
    const board::DrawList& draw_list();
    /// Where a cell is in the widget, whether or not its slice is shown.
    QRectF box_of(const ChosenCell& cell);

protected:
    void draw(Drawing& drawing) override;
    QColor background() const override;
    double magnification() override;

    bool event(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    struct Parts;

    void add_actions();
    void renew();
    bool is_empty() const;
    const board::BoardLayout& board_layout();

    ChosenCell cell_at(QPointF position);
    std::optional<board::Hotspot> hotspot_at(QPointF position);
    void click(QPointF position);

    void look_through(const board::Camera& camera);
    void zoom_by(double factor, QPointF position);
    void zoom_by_key(double factor);

    ChosenCell starting_cell();
    void go_to(const ChosenCell& cell);
    void move_choice(QPoint by);
    void move_to_grid(int by);
    /// With 0 it pins the slice, or lets it follow again.
    void step_slice(const board::Hotspot& control, int by);
    void step_slice_by_key(int by, bool is_last);
    void select_stage(const board::Hotspot& heading);

    Playhead& playhead_;
    Selection& selection_;
    std::unique_ptr<Parts> parts_;
};

} // namespace lw
