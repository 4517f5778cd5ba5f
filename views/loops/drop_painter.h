#pragma once

#include "views/loops/nest_layout.h"

#include <map>
#include <optional>

class QPainter;

namespace lw {

/// What it would cost to let go at a place, in few characters.
struct DropFigures {
    QString work;
    QString memory;
};

/// A drag, as it is drawn over the nest.
struct DropScene {
    const NestLayout& layout;
    /// The index of its item.
    int dragged = -1;
    /// The legal places, by the keys of their nodes. That of the root is empty.
    const std::map<std::string, DropFigures>& places;
    /// The one that a release would choose.
    std::optional<std::string> aimed_at;
};

/// Dims all but the legal places, and puts their figures in place of the times. `area` is in the layout's coordinates.
void paint_drop_places(QPainter& painter, const DropScene& scene, const QRect& area);
/// Covers the headings with the root's place, which is thus always in reach. `times` is the column's part of them.
void paint_drop_headings(QPainter& painter, const DropScene& scene, const QRect& headings, const QRect& times);

} // namespace lw
