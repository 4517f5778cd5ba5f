#pragma once

// The picture of a step, or of a moment on the way from one step to another, as a list of marks.

#include "engine/live/steps/step_scene.h"

#include <QColor>
#include <QRectF>
#include <QString>

namespace lw {

struct StepMarks {
    struct Heading {
        QRectF box;
        QString name;
        QString caption;
        FuncId func;
        double opacity = 1;
    };

    /// A coordinate, or the name of an axis.
    struct AxisLabel {
        QPointF centre;
        QString text;
        bool is_name = false;
        double opacity = 1;
    };

    struct Cell {
        QRectF box;
        /// Transparent for a point that is not visited.
        QColor fill;
        /// Its place in the order, from 1, or 0 for none.
        int number = 0;
        /// The size of its figures. They are left out at 0.
        int pixels = 0;
        /// Such as "T2", where a thread begins.
        QString worker;
        int repeats = 0;
        Trace::Tail tail = Trace::Tail::None;
        double opacity = 1;
    };

    /// From one store of a thread to its next.
    struct Link {
        QPointF from;
        QPointF to;
        QColor colour;
        /// The two are not neighbours.
        bool is_jump = false;
    };

    struct Outline {
        enum class Kind : uint8_t { Turn, Vector, Typical, Told };

        Kind kind = Kind::Turn;
        QRectF box;
        double opacity = 1;
    };

    /// A dependence. Its head is at the last point.
    struct Arrow {
        std::vector<QPointF> points;
        bool is_told = false;
    };

    struct Row {
        /// Round all that is inside it.
        QRectF box;
        double line_height = 0;
        int pixels = 12;
        SketchRow row;
        double opacity = 1;
    };

    struct Key {
        enum class Kind : uint8_t {
            Ramp,
            Workers,
            Turn,
            Vector,
            Typical,
            Repeat,
            Guarded,
            Shifted,
            RoundedUp,
            Dependence
        };

        Kind kind = Kind::Ramp;
        QString text;
        /// The sample; the text follows it.
        QRectF box;
    };

    std::vector<Heading> headings;
    std::vector<AxisLabel> labels;
    std::vector<Cell> cells;
    std::vector<Link> links;
    std::vector<Outline> outlines;
    std::vector<Arrow> arrows;
    std::vector<Row> rows;
    /// Says how many rows have no room, if some have none.
    QString rows_left_out;
    QRectF sketch;
    std::vector<Key> legend;
    /// Where the grids are, or the excuse for none.
    QRectF grids;
};

/// At `progress` 0 the marks are those of `from`, and at 1 those of `to`. The arrows belong to `to`.
StepMarks lay_out_step(const StepFrame& from, const StepFrame& to, const std::vector<BrokenArrow>& arrows,
                       double progress, QSizeF size);

/// "for", "parallel" and so on; "store" for storage; nothing for a stage.
QString sketch_keyword(const SketchRow& row);

} // namespace lw
