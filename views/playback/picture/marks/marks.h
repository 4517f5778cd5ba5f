#pragma once

#include "views/playback/picture/layout/legend.h"
#include "views/playback/picture/marks/draw_list.h"
#include "views/playback/picture/marks/sight.h"

namespace lw::board {

// Each adds one kind of mark to a frame.

/// The name, the slices, the remark and the axes.
void add_heading(const Sight& sight, GridId grid, bool is_selected, Layer& layer, std::vector<Hotspot>& hotspots);
/// A window's brackets and its ring.
void add_window(const Sight& sight, GridId grid, Layer& layer);
/// The outlines of allocations and of what was asked for.
void add_regions(const Sight& sight, GridId grid, Layer& layer);
/// The path of the Order overlay through those of the layer's cells that start at `first`.
void add_path(const Sight& sight, size_t first, Layer& layer);
/// The stores of the tick and what they read, and blocks, barriers and copies.
void add_activity(const Sight& sight, Layer& layer);
/// The chosen cell, what it read and who reads it.
void add_chosen(const Sight& sight, Layer& layer);
/// The arrows from what is read to what is stored.
void add_arrows(const Sight& sight, Layer& layer);
/// The card in `layer`, or else the line in `frame`.
void add_story(const Sight& sight, Layer& layer, Layer& frame);
/// A race's title and progress, and the label of scaled factors.
void add_banners(const Sight& sight, Layer& frame, std::vector<Hotspot>& hotspots);
void add_legend(std::span<const Key> keys, const QColor& hue, bool as_shades, Layer& frame);

/// Words in a small box of their own, with `anchor` at the middle of the box's left side, or at its centre.
Label tag(const QString& text, QPointF anchor, Qt::Alignment side, const QColor& fill, const QColor& edge = {});

} // namespace lw::board
