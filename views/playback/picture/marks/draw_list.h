#pragma once

#include "engine/analysis/playback/trace.h"
#include "views/playback/picture/layout/lettering.h"

#include <QColor>
#include <QLineF>
#include <QRectF>

#include <memory>

namespace lw {
struct Texture;
}

namespace lw::board {

struct CellMark {
    enum class Look : uint8_t { NotYet, Allocated, Filled, Spent, Freed, Guarded, Storing };
    enum class Flag : uint8_t { None, LostUpdate, Miss, FirstTouch };

    /// Absent for a sample in the legend.
    CellId cell;
    QRectF box;
    Look look = Look::NotYet;
    QColor fill;
    /// Of a hairline or dashed outline.
    QColor edge;
    QColor ink;
    QString text;
    Face face;
    /// The colour of its outline, if it is being read.
    QColor read;
    Trace::Tail tail = Trace::Tail::None;
    /// How often it has been computed, if more than once.
    int times = 0;
    Flag flag = Flag::None;
    /// The number of the GPU thread that stores it now.
    QString corner;
};

struct Outline {
    enum class Kind : uint8_t {
        Store,
        Read,
        Earlier,
        Room,
        Asked,
        Block,
        Waiting,
        Copied,
        Chosen,
        ReadByChosen,
        ReadsChosen,
    };

    Kind kind = Kind::Store;
    GridId grid;
    /// What it goes round.
    QRectF box;
    QColor colour;
    /// If it is round a set of cells: the sides of that set, level or upright.
    std::vector<QLineF> sides;
};

struct Stroke {
    enum class Kind : uint8_t { Reads, Earlier, Path, Jump, Wrap, Bracket, LiveBracket };

    Kind kind = Kind::Reads;
    std::vector<QPointF> points;
    QColor colour;
};

/// Either colour may be invalid.
struct Plate {
    QRectF box;
    QColor fill;
    QColor edge;
    double radius = 4;
};

struct Label {
    QString text;
    /// The middle of its left or right side, or its centre.
    QPointF anchor;
    Qt::Alignment side = Qt::AlignLeft;
    Face face;
    QColor colour;
    /// What lies under it, if it has a box.
    Plate plate;
};

/// A grid whose cells are too small to be drawn one by one.
struct Raster {
    GridId grid;
    QRectF box;
    std::shared_ptr<Texture> texture;
};

/// Painted in the order of its lists.
struct Layer {
    QRectF clip;
    std::vector<Plate> plates;
    std::vector<Raster> rasters;
    std::vector<CellMark> cells;
    std::vector<CellMark> slots_of_rings;
    std::vector<Outline> outlines;
    std::vector<Stroke> strokes;
    std::vector<Label> labels;
};

/// Something that answers the pointer, other than a cell.
struct Hotspot {
    enum class Kind : uint8_t { Heading, SliceBack, SliceOn, SlicePin, Fit, Tip };

    Kind kind = Kind::Tip;
    QRectF box;
    QString tip;
    int runner = 0;
    GridId grid;
    int dimension = 0;
};

/// One frame, as plain data.
struct DrawList {
    struct OfRunner {
        Layer layer;
        /// The one that is shown of each grid.
        std::vector<CellId> slices;
    };

    std::vector<OfRunner> runners;
    /// Titles and the legend, which the camera does not move.
    Layer frame;
    std::vector<Hotspot> hotspots;
};

} // namespace lw::board
