#include "views/playback/picture/board_paint.h"

#include "views/canvas/render/frame.h"
#include "views/common/style/theme.h"
#include "views/playback/picture/stamps.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace lw::board {
namespace {

QRectF grown(const QRectF& box, double by) {
    return box.adjusted(-by, -by, by, by);
}

QColor translucent(QColor colour, double alpha) {
    colour.setAlphaF(float(alpha));
    return colour;
}

std::vector<QLineF> sides_of_box(const QRectF& box) {
    return {{box.topLeft(), box.topRight()},
            {box.bottomLeft(), box.bottomRight()},
            {box.topLeft(), box.bottomLeft()},
            {box.topRight(), box.bottomRight()}};
}

/// The same way, with each corner an arc.
std::vector<QPointF> with_round_corners(std::span<const QPointF> points) {
    std::vector<QPointF> path{points.front()};
    for (size_t i = 1; i + 1 < points.size(); ++i) {
        const QLineF back(points[i], points[i - 1]);
        const QLineF on(points[i], points[i + 1]);
        const double radius = std::min({7.0, back.length() / 2, on.length() / 2});
        constexpr int steps = 5;
        for (int step = 0; radius > 0.5 && step <= steps; ++step) {
            const double share = double(step) / steps;
            const QPointF point = points[i] +
                                  (back.p2() - points[i]) * (radius / back.length() * (1 - share) * (1 - share)) +
                                  (on.p2() - points[i]) * (radius / on.length() * share * share);
            if (QLineF(point, path.back()).length() > 0.1) {
                path.push_back(point);
            }
        }
    }
    path.push_back(points.back());
    return path;
}

class LayerPainter {
public:
    LayerPainter(Drawing& drawing, const Layer& layer) : drawing_(drawing), layer_(layer) {}

    void paint() {
        drawing_.push_clip(layer_.clip);
        for (const Plate& plate : layer_.plates) {
            paint_plate(plate);
        }
        for (const Raster& raster : layer_.rasters) {
            drawing_.image(raster.box, raster.texture, raster.texture->pixels.rect());
        }
        for (const auto* marks : {&layer_.cells, &layer_.slots_of_rings}) {
            for (const CellMark& mark : *marks) {
                paint_cell(mark);
            }
        }
        // The store's ring lies over the arrows, and they over all other outlines.
        const auto is_on_top = [](const Outline& outline) {
            return outline.kind == Outline::Kind::Store || outline.kind == Outline::Kind::Chosen;
        };
        for (const Outline& outline : layer_.outlines) {
            if (!is_on_top(outline)) {
                paint_outline(outline);
            }
        }
        for (const Stroke& stroke : layer_.strokes) {
            paint_stroke(stroke);
        }
        for (const Outline& outline : layer_.outlines) {
            if (is_on_top(outline)) {
                paint_outline(outline);
            }
        }
        for (const Label& label : layer_.labels) {
            paint_plate(label.plate);
            write(label.text, label.anchor, label.side, label.face, label.colour);
        }
        drawing_.pop_clip();
    }

private:
    void write(const QString& text, QPointF anchor, Qt::Alignment side, Face face, const QColor& colour) {
        if (text.isEmpty()) {
            return;
        }
        auto font = fonts_.find(face);
        font = font != fonts_.end() ? font : fonts_.emplace(face, face.font()).first;
        drawing_.text(anchor, side | Qt::AlignVCenter, text, font->second, colour);
    }

    void paint_plate(const Plate& plate) {
        if (plate.fill.isValid()) {
            drawing_.fill(plate.box, plate.fill, plate.radius);
        }
        if (plate.edge.isValid()) {
            drawing_.outline(plate.box, plate.edge, plate.radius);
        }
    }

    void paint_cell(const CellMark& mark) {
        using Look = CellMark::Look;
        const auto put = [&](Stamp shape, const QColor& colour) { stamp(drawing_, shape, mark.box, colour); };
        if (mark.fill.isValid()) {
            put(Stamp::Fill, mark.fill);
        }
        if (mark.look == Look::NotYet || mark.look == Look::Allocated || mark.look == Look::Guarded) {
            put(Stamp::Hairline, mark.edge);
            if (mark.look == Look::Guarded || (mark.text.isEmpty() && mark.box.width() >= 11)) {
                put(mark.look == Look::Guarded ? Stamp::Cross : Stamp::Dot, mark.ink);
            }
        } else if (mark.look == Look::Spent || mark.look == Look::Freed) {
            put(mark.look == Look::Spent ? Stamp::Dashed : Stamp::Hatch, mark.edge);
        }
        paint_corners(mark);
        if (mark.read.isValid()) {
            put(Stamp::Bold, mark.read);
        }
        const bool has_signs = mark.times > 1 || mark.tail != Trace::Tail::None || !mark.corner.isEmpty();
        const double drop =
            has_signs && mark.box.height() < 44 ? std::min(4.0, (mark.box.height() - mark.face.pixels) / 2 - 2) : 0;
        write(mark.text, mark.box.center() + QPointF(0, drop), Qt::AlignHCenter, mark.face, mark.ink);
    }

    void paint_corners(const CellMark& mark) {
        const Theme& t = theme();
        const auto put = [&](Stamp shape, const QColor& colour) { stamp(drawing_, shape, mark.box, colour); };
        const bool is_inverted = mark.look == CellMark::Look::Storing;
        if (mark.tail == Trace::Tail::Shifted || mark.tail == Trace::Tail::RoundedUp) {
            put(mark.tail == Trace::Tail::Shifted ? Stamp::BackArrow : Stamp::Plus,
                is_inverted || mark.look != CellMark::Look::Filled ? mark.ink : t.text);
        } else {
            write(mark.corner, mark.box.topLeft() + QPointF(2, 6), Qt::AlignLeft, {8, true}, mark.ink);
        }
        if (mark.times > 1) {
            put(Stamp::Notch, t.warn);
            if (const double side = mark.box.height(); side >= 20) {
                write(mark.times < 10 ? QString::number(mark.times) : "+",
                      mark.box.topRight() + QPointF(-4, side >= 24 ? 5 : 4), Qt::AlignHCenter,
                      {side >= 24 ? 9 : 8, true, true}, t.on_accent);
            }
        }
        if (mark.flag == CellMark::Flag::LostUpdate) {
            put(Stamp::Bold, t.bad);
            put(Stamp::Wedge, t.bad);
        } else if (mark.flag != CellMark::Flag::None) {
            put(mark.flag == CellMark::Flag::Miss ? Stamp::Wedge : Stamp::HollowWedge, mark.ink);
        }
    }

    /// Along a level or upright line that goes right or down. Without a space it is solid.
    void paint_dashes(const QLineF& line, const QColor& colour, double width, double dash = 0, double space = 0) {
        const bool is_level = line.dy() == 0;
        const double length = line.length() + width;
        const double start = (is_level ? line.x1() : line.y1()) - width / 2;
        const double across = (is_level ? line.y1() : line.x1()) - width / 2;
        const int count = space == 0 ? 1 : std::max(2, qRound((length + space) / (dash + space)));
        dash = space == 0 ? length : dash;
        const double period = count == 1 ? length : (length - dash) / (count - 1);
        const double low = is_level ? layer_.clip.left() : layer_.clip.top();
        const double high = is_level ? layer_.clip.right() : layer_.clip.bottom();
        for (int i = std::max(0, int((low - start) / period)); i < count && start + i * period < high; ++i) {
            const double along = std::round(start + i * period);
            drawing_.fill(is_level ? QRectF(along, across, dash, width) : QRectF(across, along, width, dash), colour);
        }
    }

    void paint_sides(const Outline& outline, double out, double width, double dash = 0, double space = 0) {
        for (const QLineF& side : outline.sides.empty() ? sides_of_box(grown(outline.box, out)) : outline.sides) {
            paint_dashes(side, outline.colour, width, dash, space);
        }
    }

    void paint_outline(const Outline& outline) {
        const Theme& t = theme();
        const bool is_small = outline.box.height() < 14;
        switch (outline.kind) {
        case Outline::Kind::Store:
        case Outline::Kind::Chosen:
            drawing_.outline(grown(outline.box, is_small ? 1 : 2), t.pane, 4, is_small ? 1 : 2);
            return drawing_.outline(grown(outline.box, is_small ? 2 : 3), outline.colour, is_small ? 3 : 5,
                                    outline.kind == Outline::Kind::Chosen ? 3
                                    : is_small                            ? 1
                                                                          : 2);
        case Outline::Kind::Earlier:
            return paint_sides(outline, 1, 2, 2, 2.6);
        case Outline::Kind::Room:
            return paint_sides(outline, 2, 2, 6, 3);
        case Outline::Kind::ReadsChosen:
            return paint_sides(outline, 1, 2, 5, 3);
        case Outline::Kind::Read:
        case Outline::Kind::Asked:
        case Outline::Kind::ReadByChosen:
            return paint_sides(outline, 1, 2);
        case Outline::Kind::Waiting:
        case Outline::Kind::Copied:
            drawing_.fill(outline.box, translucent(outline.colour, 0.22), 3);
            return drawing_.outline(grown(outline.box, 2), outline.colour, 4, 3);
        case Outline::Kind::Block:
            return drawing_.outline(grown(outline.box, 1), outline.colour, 4, 2);
        }
    }

    void paint_head(QPointF from, QPointF tip, double size, const QColor& colour) {
        const QPointF back = (from - tip) * (size / QLineF(from, tip).length());
        const QPointF aside = QPointF(-back.y(), back.x()) * 0.55;
        const QPointF corners[] = {tip, tip + back - aside, tip + back + aside};
        drawing_.polygon(corners, colour);
    }

    void paint_arrow(const Stroke& stroke, double width, double head, bool has_halo) {
        std::vector<QPointF> points = stroke.points;
        const QLineF last(points.back(), points[points.size() - 2]);
        points.back() = last.pointAt(std::min(0.9, (head - 1) / last.length()));
        const std::vector<QPointF> path = with_round_corners(points);
        if (has_halo) {
            drawing_.line(path, translucent(theme().pane, 0.75), width + 3);
        }
        drawing_.line(path, stroke.colour, width);
        paint_head(last.p2(), last.p1(), head, stroke.colour);
    }

    void paint_stroke(const Stroke& stroke) {
        const std::vector<QPointF>& points = stroke.points;
        switch (stroke.kind) {
        case Stroke::Kind::Reads:
            return paint_arrow(stroke, 2, 9, true);
        case Stroke::Kind::Wrap:
            return paint_arrow(stroke, 1.2, 6, false);
        case Stroke::Kind::Path:
            drawing_.line(points, translucent(theme().pane, 0.6), 3.5);
            return paint_arrow(stroke, 1.2, 4.5, false);
        case Stroke::Kind::Jump:
            return drawing_.line(points, translucent(stroke.colour, 0.22), 1);
        case Stroke::Kind::Earlier:
            paint_dashes({points.front(), points.back() - QPointF(9, 0)}, stroke.colour, 2, 2, 3);
            return paint_head(points.front(), points.back(), 7, stroke.colour);
        case Stroke::Kind::Bracket:
        case Stroke::Kind::LiveBracket:
            for (size_t i = 1; i < points.size(); ++i) {
                const QRectF span = QRectF(points[i - 1], points[i]).normalized();
                paint_dashes({span.topLeft(), span.bottomRight()}, stroke.colour,
                             stroke.kind == Stroke::Kind::Bracket ? 1 : 2);
            }
            return;
        }
    }

    Drawing& drawing_;
    const Layer& layer_;
    std::map<Face, QFont> fonts_;
};

} // namespace

void paint_board(Drawing& drawing, const DrawList& list) {
    for (const DrawList::OfRunner& runner : list.runners) {
        LayerPainter(drawing, runner.layer).paint();
    }
    LayerPainter(drawing, list.frame).paint();
}

} // namespace lw::board
