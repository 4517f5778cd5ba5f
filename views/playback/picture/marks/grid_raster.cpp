#include "views/playback/picture/marks/grid_raster.h"

#include "views/canvas/render/frame.h"
#include "views/playback/picture/marks/cell_marks.h"

#include <algorithm>
#include <cmath>

namespace lw::board {

GridRaster::Ticks GridRaster::unchanged_ticks(const Sight& sight, GridId grid, CellId cell) {
    Ticks ticks{0, INT32_MAX};
    const Overlay overlay = sight.state.overlay;
    if (!sight.trace[grid].func && overlay != Overlay::Reuse) {
        return ticks;
    }
    const auto changes_at = [&](Tick tick) {
        if (tick <= sight.tick) {
            ticks.from = std::max(ticks.from, tick);
        } else {
            ticks.until = std::min(ticks.until, tick);
        }
    };
    // The last few that lie behind the playhead, and the next.
    const auto near = [&](std::span<const EventId> events, ptrdiff_t behind) {
        const auto next =
            std::ranges::upper_bound(events, sight.tick, {}, [&](EventId id) { return sight.trace[id].tick; });
        return std::span(next - std::min(behind, next - events.begin()), next == events.end() ? next : next + 1);
    };
    // Several threads may each hold a value of it.
    for (const EventId store : near(sight.replay.stores_of(cell), 8)) {
        changes_at(sight.trace[store].tick);
        changes_at(sight.trace[store].lost);
    }
    if (overlay == Overlay::State || overlay == Overlay::Reuse) {
        for (const EventId reader : near(sight.replay.readers_of(cell), 1)) {
            changes_at(sight.trace[reader].tick);
            changes_at(sight.trace[reader].tick + 1);
        }
    }
    return ticks;
}

Raster GridRaster::update(const Sight& sight, GridId grid) {
    const Panel& panel = sight.panel(grid);
    const int step = std::max(1, int(std::ceil(1.25 / panel.pitch)));
    QRect spots = panel.spots_in(sight.layout.field);
    samples_made_ = 0;
    if (spots.isEmpty()) {
        return {};
    }
    // Panning then takes the same cells as samples, and the picture does not shimmer.
    spots.setTopLeft({spots.left() / step * step, spots.top() / step * step});
    const QSize size((spots.width() + step - 1) / step, (spots.height() + step - 1) / step);
    const Conditions conditions{spots,
                                step,
                                sight.slices[grid.index],
                                sight.state.overlay,
                                sight.state.cache,
                                sight.reuse != nullptr,
                                sight.colours[grid.index],
                                panel.pitch < 2};
    if (conditions != conditions_) {
        conditions_ = conditions;
        holds_.assign(size_t(size.width()) * size.height(), {});
        texture_ = make_texture(QImage(size, Texture::format), conditions.is_smooth);
    }

    const CellMarker marker(sight, grid);
    Ticks* holds = holds_.data();
    for (int y = 0; y < size.height(); ++y) {
        for (int x = 0; x < size.width(); ++x, ++holds) {
            if (sight.tick >= holds->from && sight.tick < holds->until) {
                continue;
            }
            const CellId cell =
                sight.facts[grid].plane.cell_at(conditions.slice, spots.topLeft() + QPoint(x, y) * step);
            *holds = cell ? unchanged_ticks(sight, grid, cell) : Ticks{0, INT32_MAX};
            texture_->pixels.setPixel(x, y, cell ? marker.shade(cell).rgb() : 0);
            samples_made_++;
        }
    }
    return {grid, panel.box_of(spots), texture_};
}

} // namespace lw::board
