#include "views/playback/picture/playback_canvas.h"

#include "engine/live/playback/playback.h"
#include "engine/pipeline/pipeline.h"
#include "views/common/panes/actions.h"
#include "views/common/selection/selection.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/playback/picture/board.h"
#include "views/playback/picture/board_paint.h"
#include "views/playback/picture/cell_tip.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

using board::Hotspot;

const Trace& trace_of_runner(const PlayState& state, int runner) {
    return state.runners[runner].playback->replay->trace();
}

/// The selected Func, or those that it is inlined in.
std::vector<std::string> selected_names(const Selection& selection) {
    std::vector<std::string> names;
    if (const FuncId func = selection.current().func; func && func.index < selection.roster().funcs.size()) {
        names.push_back(selection.roster().funcs[func].name);
        for (const FuncId host : selection.roster().funcs[func].hosts) {
            names.push_back(selection.roster().funcs[host].name);
        }
    }
    return names;
}

double distance_to(const QRectF& box, QPointF point) {
    return std::max(
        {box.left() - point.x(), point.x() - box.right(), box.top() - point.y(), point.y() - box.bottom(), 0.0});
}

} // namespace

struct PlaybackCanvas::Parts {
    board::Board board;
    board::Camera camera;
    std::optional<board::DrawList> list;
    /// Where the button went down, or the drag last was.
    std::optional<QPointF> held;
    bool is_dragging = false;
    /// The camera is kept across an edit that leaves this alone.
    std::vector<Shape> sizes;
};

PlaybackCanvas::PlaybackCanvas(Playhead& playhead, Selection& selection)
    : playhead_(playhead), selection_(selection), parts_(std::make_unique<Parts>()) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName("Playback");
    setMinimumSize(200, 120);
    connect(&playhead_, &Playhead::changed, this, &PlaybackCanvas::renew);
    connect(&selection_, &Selection::changed, this, &PlaybackCanvas::renew);
    connect(&playhead_, &Playhead::runners_changed, this, [this] {
        std::vector<Shape> sizes;
        sizes.reserve(playhead_.state().runners.size());
        for (const Runner& runner : playhead_.state().runners) {
            sizes.push_back(runner.playback->size);
        }
        if (std::exchange(parts_->sizes, sizes) != sizes) {
            parts_->camera = {};
        }
        if (is_empty()) {
            parts_->board = {};
        }
        renew();
    });
    add_actions();
}

PlaybackCanvas::~PlaybackCanvas() = default;

void PlaybackCanvas::add_actions() {
    setContextMenuPolicy(Qt::ActionsContextMenu);
    const auto add = [this](const QString& title, const QList<QKeySequence>& keys, const std::function<void()>& run) {
        add_view_action(*this, title, keys, [this, run] {
            if (!is_empty()) {
                run();
            }
        });
    };
    add("Fit", {Qt::Key_F, Qt::Key_0}, [this] { look_through({}); });
    add("Zoom in", {Qt::Key_Z}, [this] { zoom_by_key(1.5); });
    add("Zoom out", {Qt::SHIFT | Qt::Key_Z}, [this] { zoom_by_key(1 / 1.5); });
    add("Cell to the left", {Qt::CTRL | Qt::Key_Left}, [this] { move_choice({-1, 0}); });
    add("Cell to the right", {Qt::CTRL | Qt::Key_Right}, [this] { move_choice({1, 0}); });
    add("Cell above", {Qt::CTRL | Qt::Key_Up}, [this] { move_choice({0, -1}); });
    add("Cell below", {Qt::CTRL | Qt::Key_Down}, [this] { move_choice({0, 1}); });
    add("Cell in the previous grid", {Qt::SHIFT | Qt::Key_G}, [this] { move_to_grid(-1); });
    add("Cell in the next grid", {Qt::Key_G}, [this] { move_to_grid(1); });
    add("Select the cell's stage", {Qt::Key_Return, Qt::Key_Enter}, [this] {
        if (const ChosenCell cell = starting_cell(); cell.cell) {
            select_stage(
                {.runner = cell.runner, .grid = trace_of_runner(playhead_.state(), cell.runner).grid_of(cell.cell)});
        }
    });
    add("Choose no cell", {Qt::Key_Backspace}, [this] { playhead_.choose({}); });
    add("Previous slice", {Qt::Key_PageUp}, [this] { step_slice_by_key(-1, false); });
    add("Next slice", {Qt::Key_PageDown}, [this] { step_slice_by_key(1, false); });
    add("Previous slice of the last dimension", {Qt::SHIFT | Qt::Key_PageUp}, [this] { step_slice_by_key(-1, true); });
    add("Next slice of the last dimension", {Qt::SHIFT | Qt::Key_PageDown}, [this] { step_slice_by_key(1, true); });
    add("Pin the slice, or let all follow the stores", {Qt::Key_P}, [this] {
        const auto pins = playhead_.state().slices;
        for (const auto& [pin, coordinate] : pins) {
            playhead_.set_slice(pin.first, pin.second, std::nullopt);
        }
        if (pins.empty()) {
            step_slice_by_key(0, false);
        }
    });
}

void PlaybackCanvas::renew() {
    parts_->list.reset();
    redraw();
}

bool PlaybackCanvas::is_empty() const {
    return playhead_.state().runners.empty();
}

const board::BoardLayout& PlaybackCanvas::board_layout() {
    return parts_->board.lay_out(playhead_.state(), size(), parts_->camera);
}

const board::DrawList& PlaybackCanvas::draw_list() {
    if (!parts_->list) {
        parts_->list =
            is_empty() ? board::DrawList()
                       : parts_->board.draw_list(playhead_.state(), size(), parts_->camera, selected_names(selection_));
    }
    return *parts_->list;
}

void PlaybackCanvas::draw(Drawing& drawing) {
    board::paint_board(drawing, draw_list());
}

QColor PlaybackCanvas::background() const {
    return theme().pane;
}

double PlaybackCanvas::magnification() {
    return is_empty() ? 1 : board_layout().arrangement.magnification;
}

QRectF PlaybackCanvas::box_of(const ChosenCell& cell) {
    const GridId grid = trace_of_runner(playhead_.state(), cell.runner).grid_of(cell.cell);
    const board::Panel& panel = board_layout().runners[cell.runner].panels[grid.index];
    const QRectF box = panel.box_of(parts_->board.facts(cell.runner)[grid].plane.spot_of(cell.cell));
    return {box.topLeft() * magnification(), box.size() * magnification()};
}

ChosenCell PlaybackCanvas::cell_at(QPointF position) {
    const QPointF point = position / magnification();
    for (int runner = 0; runner < std::ssize(draw_list().runners); ++runner) {
        const board::RunnerLayout& layout = board_layout().runners[runner];
        if (!layout.field.contains(point)) {
            continue;
        }
        for (const board::Panel& panel : layout.panels) {
            if (panel.cells.contains(point)) {
                const QPointF spot = panel.to_spots(point);
                const CellId slice = draw_list().runners[runner].slices[panel.grid.index];
                return {runner,
                        parts_->board.facts(runner)[panel.grid].plane.cell_at(slice, {int(spot.x()), int(spot.y())})};
            }
        }
        for (const board::CellMark& slot : draw_list().runners[runner].layer.slots_of_rings) {
            if (slot.box.contains(point)) {
                return {runner, slot.cell};
            }
        }
    }
    return {};
}

std::optional<Hotspot> PlaybackCanvas::hotspot_at(QPointF position) {
    const QPointF point = position / magnification();
    for (const Hotspot& hotspot : draw_list().hotspots) {
        if (hotspot.box.contains(point) &&
            (!hotspot.grid || board_layout().runners[hotspot.runner].field.contains(point))) {
            return hotspot;
        }
    }
    return std::nullopt;
}

void PlaybackCanvas::click(QPointF position) {
    const std::optional<Hotspot> hotspot = hotspot_at(position);
    if (!hotspot) {
        const ChosenCell cell = cell_at(position);
        playhead_.choose(cell.cell && cell != playhead_.state().chosen ? cell : ChosenCell());
    } else if (hotspot->kind == Hotspot::Kind::Heading) {
        select_stage(*hotspot);
    } else if (hotspot->kind == Hotspot::Kind::Fit) {
        look_through({});
    } else if (hotspot->kind != Hotspot::Kind::Tip) {
        step_slice(*hotspot, (hotspot->kind == Hotspot::Kind::SliceOn) - (hotspot->kind == Hotspot::Kind::SliceBack));
    }
}

/// By its name, since a rival's ids are not the document's.
void PlaybackCanvas::select_stage(const Hotspot& heading) {
    const FuncId own = trace_of_runner(playhead_.state(), heading.runner)[heading.grid].func;
    const Pipeline& pipeline = *playhead_.state().runners[heading.runner].playback->lowered->pipeline;
    const Roster& roster = selection_.roster();
    for (FuncId func{0}; own && func.index < roster.funcs.size(); ++func.index) {
        if (roster.funcs[func].name == pipeline.funcs[own].name) {
            selection_.select({.func = func}, this);
            return;
        }
    }
}

void PlaybackCanvas::step_slice(const Hotspot& control, int by) {
    const Trace::Grid& grid = trace_of_runner(playhead_.state(), control.runner)[control.grid];
    const Trace::Dimension& axis = grid.dimensions[control.dimension];
    const int32_t shown =
        grid.point_of(draw_list().runners[control.runner].slices[control.grid.index])[control.dimension];
    const bool lets_go = by == 0 && playhead_.state().slices.contains({grid.name, control.dimension});
    playhead_.set_slice(grid.name, control.dimension,
                        lets_go ? std::nullopt
                                : std::optional(axis.min + int32_t(euclidean_mod(shown + by - axis.min, axis.extent))));
}

/// In the grid of the chosen cell, which goes along, or else in every grid.
void PlaybackCanvas::step_slice_by_key(int by, bool is_last) {
    const ChosenCell chosen = playhead_.state().chosen;
    const Trace& trace = trace_of_runner(playhead_.state(), chosen.runner);
    board_layout();
    const board::RunFacts& facts = parts_->board.facts(chosen.runner);
    GridId only = chosen.cell ? trace.grid_of(chosen.cell) : GridId();
    only = only && facts[only].plane.sliced().empty() ? GridId() : only;
    for (GridId grid{0}; grid.index < std::ssize(trace.grids); ++grid.index) {
        const std::vector<int>& sliced = facts[grid].plane.sliced();
        if (!sliced.empty() && trace[grid].cell_count > 0 && (!only || grid == only)) {
            step_slice({.runner = chosen.runner, .grid = grid, .dimension = is_last ? sliced.back() : sliced.front()},
                       by);
        }
    }
    if (only) {
        const board::Plane& plane = facts[only].plane;
        playhead_.choose({chosen.runner, plane.cell_at(draw_list().runners[chosen.runner].slices[only.index],
                                                       plane.spot_of(chosen.cell))});
    }
}

/// The chosen one, else the one that is being stored, else the output's first.
ChosenCell PlaybackCanvas::starting_cell() {
    const PlayState& state = playhead_.state();
    const Trace& trace = trace_of_runner(state, 0);
    if (state.chosen.cell || trace.cell_count == 0) {
        return state.chosen;
    }
    const EventId store = state.followed();
    return {0, store ? trace[store].cell : trace[trace.grid_of({trace.cell_count - 1})].first};
}

void PlaybackCanvas::go_to(const ChosenCell& cell) {
    if (!cell.cell) {
        return;
    }
    playhead_.choose(cell);
    const QPointF centre = box_of(cell).center() / magnification();
    const QRectF field = board_layout().runners[cell.runner].field;
    if (!field.adjusted(8, 8, -8, -8).contains(centre)) {
        look_through({parts_->camera.zoom, board_layout().camera.pan + field.center() - centre});
    }
}

void PlaybackCanvas::move_choice(QPoint by) {
    const ChosenCell from = starting_cell();
    if (!playhead_.state().chosen.cell) {
        go_to(from);
        return;
    }
    board_layout();
    const GridId grid = trace_of_runner(playhead_.state(), from.runner).grid_of(from.cell);
    const board::Plane& plane = parts_->board.facts(from.runner)[grid].plane;
    go_to({from.runner,
           plane.cell_at(draw_list().runners[from.runner].slices[grid.index], plane.spot_of(from.cell) + by)});
}

/// To about the same spot, and on into the other runner of a race.
void PlaybackCanvas::move_to_grid(int by) {
    const ChosenCell from = starting_cell();
    if (!from.cell) {
        return;
    }
    const board::DrawList& list = draw_list();
    GridId grid = trace_of_runner(playhead_.state(), from.runner).grid_of(from.cell);
    const QPoint spot = parts_->board.facts(from.runner)[grid].plane.spot_of(from.cell);
    int runner = from.runner;
    grid.index += by;
    if (grid.index < 0 || grid.index >= std::ssize(list.runners[runner].slices)) {
        runner = int(euclidean_mod(runner + by, std::ssize(list.runners)));
        grid.index = by > 0 ? 0 : int(list.runners[runner].slices.size()) - 1;
    }
    const board::Plane& plane = parts_->board.facts(runner)[grid].plane;
    const CellId slice = list.runners[runner].slices[grid.index];
    const CellId cell =
        plane.cell_at(slice, {std::min(spot.x(), plane.columns() - 1), std::min(spot.y(), plane.rows() - 1)});
    go_to({runner, cell ? cell : plane.cell_at(slice, {})});
}

void PlaybackCanvas::look_through(const board::Camera& camera) {
    parts_->camera = camera;
    parts_->camera = board_layout().camera;
    renew();
}

/// The spot of the nearest grid that lies at `position` stays there.
void PlaybackCanvas::zoom_by(double factor, QPointF position) {
    const QPointF point = position / magnification();
    const auto& runners = board_layout().runners;
    const auto runner =
        std::ranges::min_element(runners, {}, [&](const auto& one) { return distance_to(one.field, point); });
    const auto nearest =
        std::ranges::min_element(runner->panels, {}, [&](const auto& one) { return distance_to(one.cells, point); });
    if (nearest == runner->panels.end()) {
        return;
    }
    const auto index = runner - runners.begin();
    const GridId grid = nearest->grid;
    const QPointF spot = nearest->to_spots(point);
    look_through({parts_->camera.zoom * factor, parts_->camera.pan});
    const board::Panel& panel = board_layout().runners[index].panels[grid.index];
    look_through({parts_->camera.zoom, parts_->camera.pan + point - (panel.cells.topLeft() + spot * panel.pitch)});
}

void PlaybackCanvas::zoom_by_key(double factor) {
    const ChosenCell cell = starting_cell();
    const QPointF centre = cell.cell ? box_of(cell).center() : QPointF(-1, -1);
    zoom_by(factor, QRectF(rect()).contains(centre) ? centre : QRectF(rect()).center());
}

bool PlaybackCanvas::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return Canvas::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    if (const std::optional<Hotspot> hotspot = hotspot_at(help->pos())) {
        QToolTip::showText(help->globalPos(), plain_tooltip(hotspot->tip), this);
    } else if (const ChosenCell cell = cell_at(help->pos()); cell.cell) {
        const QString tip = board::cell_tip(parts_->board.facts(cell.runner), cell.cell, playhead_.state().tick);
        QToolTip::showText(help->globalPos(), plain_tooltip(tip), this,
                           QRect(help->pos(), QSize(1, 1)).adjusted(-4, -4, 4, 4));
    } else {
        QToolTip::hideText();
    }
    return true;
}

void PlaybackCanvas::resizeEvent(QResizeEvent*) {
    renew();
}

void PlaybackCanvas::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) {
        renew();
    }
    Canvas::changeEvent(event);
}

void PlaybackCanvas::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::RightButton && !is_empty()) {
        parts_->held = event->position();
    }
}

void PlaybackCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = event->position();
    const std::optional<QPointF> held = parts_->held;
    parts_->is_dragging =
        held && !is_empty() &&
        (parts_->is_dragging || (point - *held).manhattanLength() >= QApplication::startDragDistance());
    if (parts_->is_dragging) {
        setCursor(Qt::ClosedHandCursor);
        look_through({parts_->camera.zoom, parts_->camera.pan + (point - *held) / magnification()});
        parts_->held = point;
    } else {
        const std::optional<Hotspot> hotspot = hotspot_at(point);
        setCursor(hotspot && hotspot->kind != Hotspot::Kind::Tip ? Qt::PointingHandCursor : Qt::ArrowCursor);
    }
}

void PlaybackCanvas::mouseReleaseEvent(QMouseEvent* event) {
    if (parts_->held && !parts_->is_dragging && event->button() == Qt::LeftButton && !is_empty()) {
        click(event->position());
    }
    parts_->held.reset();
    parts_->is_dragging = false;
    unsetCursor();
}

void PlaybackCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
    if (hotspot_at(event->position())) {
        mousePressEvent(event);
    } else if (!is_empty() && !cell_at(event->position()).cell) {
        look_through({});
    }
}

void PlaybackCanvas::wheelEvent(QWheelEvent* event) {
    if (is_empty()) {
        return;
    }
    const QPoint turn = event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y())) {
        look_through({parts_->camera.zoom, parts_->camera.pan + QPointF(turn.x() / 2.0, 0)});
    } else {
        // Three notches double it.
        zoom_by(std::exp2(turn.y() / 360.0), event->position());
    }
}

} // namespace lw
