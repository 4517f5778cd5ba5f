#include "views/playback/picture/board.h"

#include "engine/live/playback/playback.h"
#include "engine/pipeline/pipeline.h"
#include "views/common/style/theme.h"
#include "views/playback/picture/marks/cell_marks.h"
#include "views/playback/picture/marks/colours.h"
#include "views/playback/picture/marks/marks.h"

#include <algorithm>

namespace lw::board {
namespace {

bool is_selected(const Sight& sight, GridId grid, std::span<const std::string> selected) {
    const FuncId func = sight.trace[grid].func;
    return func && std::ranges::count(selected, sight.facts.playback->lowered->pipeline->funcs[func].name) > 0;
}

/// That of the first stage, as a sample for all.
QColor legend_colour(const RunFacts& run, std::span<const QColor> colours) {
    const auto& grids = run.playback->replay->trace().grids;
    const auto stage = std::ranges::find_if(grids, [](const Trace::Grid& grid) { return bool(grid.func); });
    return stage == grids.end() ? theme().edge : colours[stage - grids.begin()];
}

void add_way_back(const BoardLayout& layout, DrawList& list) {
    const QRectF field = layout.runners.back().field;
    const QString words = QString("%1%, fit (F)").arg(qRound(layout.camera.zoom * 100));
    const Label label =
        tag(words, field.bottomRight() - QPointF(62, 16), Qt::AlignHCenter, theme().raised, theme().edge);
    list.frame.labels.push_back(label);
    list.hotspots.insert(list.hotspots.begin(), {Hotspot::Kind::Fit, label.plate.box, "Fit all grids in the pane"});
}

} // namespace

void Board::learn(const PlayState& state) {
    if (std::ranges::equal(state.runners, runs_, {}, &Runner::playback, &RunFacts::playback)) {
        return;
    }
    std::vector<RunFacts> known = std::exchange(runs_, {});
    for (const Runner& runner : state.runners) {
        const auto kept = std::ranges::find(known, runner.playback, &RunFacts::playback);
        runs_.push_back(kept != known.end() ? std::move(*kept) : facts_of(runner.playback));
    }
    memories_.assign(runs_.size(), {});
    size_ = QSize();
}

const BoardLayout& Board::lay_out(const PlayState& state, QSize size, Camera camera) {
    learn(state);
    if (size != size_ || camera != camera_) {
        layout_ = lay_out_board(runs_, size == size_ ? layout_.arrangement : arrange(runs_, size), camera);
        size_ = size;
        camera_ = camera;
    }
    return layout_;
}

QSize Board::natural_size(const PlayState& state) {
    learn(state);
    return natural_board_size(runs_);
}

const ReuseFacts* Board::reuse_of(const PlayState& state, int runner) {
    const std::shared_ptr<const ReuseDistances>& distances = state.runners[runner].distances;
    if (state.overlay != Overlay::Reuse || !distances || distances->line_bytes != state.cache.line_bytes) {
        return nullptr;
    }
    std::optional<ReuseFacts>& reuse = memories_[runner].reuse;
    if (!reuse || reuse->source() != distances.get()) {
        reuse.emplace(runs_[runner].playback->replay->trace(), distances);
    }
    return &*reuse;
}

void Board::add_grid(const Sight& sight, GridId grid, Layer& layer) {
    const Panel& panel = sight.panel(grid);
    if (panel.pitch < least_drawn_pitch) {
        GridRaster& kept = memories_[sight.runner].rasters[grid];
        if (Raster raster = kept.update(sight, grid); raster.texture) {
            layer.rasters.push_back(std::move(raster));
        }
        samples_made_ += kept.samples_made();
        return;
    }
    const size_t first = layer.cells.size();
    const CellMarker marker(sight, grid);
    const QRect spots = panel.spots_in(sight.layout.field);
    for (int row = spots.top(); row <= spots.bottom(); ++row) {
        for (int column = spots.left(); column <= spots.right(); ++column) {
            if (const CellId cell = sight.facts[grid].plane.cell_at(sight.slices[grid.index], {column, row})) {
                layer.cells.push_back(marker.mark(cell, panel.box_of(QPoint(column, row))));
            }
        }
    }
    constexpr double least_pitch_for_path = 20;
    if (sight.state.overlay == Overlay::Order && panel.pitch >= least_pitch_for_path) {
        add_path(sight, first, layer);
    }
}

DrawList Board::draw_list(const PlayState& state, QSize size, Camera camera, std::span<const std::string> selected) {
    const BoardLayout& layout = lay_out(state, size, camera);
    const std::vector<std::vector<QColor>> colours = grid_colours(runs_);
    samples_made_ = 0;
    DrawList list{.frame = {.clip = QRectF(QPointF(), layout.arrangement.size)}};
    bool lacks_distances = false;
    for (int runner = 0; runner < std::ssize(runs_); ++runner) {
        const Sight sight(state, runner, runs_[runner], layout.runners[runner], layout.arrangement.detail,
                          colours[runner], reuse_of(state, runner));
        Layer layer{.clip = sight.layout.field};
        for (const Panel& panel : sight.layout.panels) {
            if (panel.box.intersects(layer.clip)) {
                add_heading(sight, panel.grid, is_selected(sight, panel.grid, selected), layer, list.hotspots);
                add_grid(sight, panel.grid, layer);
                add_regions(sight, panel.grid, layer);
                add_window(sight, panel.grid, layer);
            }
        }
        add_arrows(sight, layer);
        add_activity(sight, layer);
        add_chosen(sight, layer);
        add_story(sight, layer, list.frame);
        add_banners(sight, list.frame, list.hotspots);
        list.runners.push_back({std::move(layer), sight.slices});
        lacks_distances = lacks_distances || (state.overlay == Overlay::Reuse && !sight.reuse);
    }
    const std::vector<Key> waiting{
        {.words = "Working out the reuse distances…", .box = {layout.legend.topLeft(), QSizeF(0, legend_line)}}};
    const bool as_shades = layout.arrangement.pitch * layout.camera.zoom < least_drawn_pitch;
    add_legend(lacks_distances ? waiting : lay_out_legend(runs_, state.overlay, state.cache, as_shades, layout.legend),
               legend_colour(runs_.front(), colours.front()), as_shades, list.frame);
    if (layout.camera != Camera()) {
        add_way_back(layout, list);
    }
    return list;
}

} // namespace lw::board
