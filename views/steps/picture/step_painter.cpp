#include "views/steps/picture/step_painter.h"

#include "views/canvas/drawing.h"
#include "views/common/style/fonts.h"
#include "views/common/style/order_colours.h"
#include "views/common/style/theme.h"

#include <QFontMetricsF>
#include <QLineF>

#include <array>

namespace lw {
namespace {

constexpr Qt::Alignment from_the_left = Qt::AlignLeft | Qt::AlignVCenter;

QColor faded(QColor colour, double opacity) {
    colour.setAlphaF(float(colour.alphaF() * std::clamp(opacity, 0.0, 1.0)));
    return colour;
}

QRectF grown(const QRectF& box, double by) {
    return box.adjusted(-by, -by, by, by);
}

class StepPainter {
public:
    StepPainter(Drawing& drawing, const Roster& roster, bool is_illegal)
        : drawing_(drawing), roster_(roster), look_(theme()), marked_(is_illegal ? look_.bad : look_.accent) {}

    void draw(const StepMarks& marks) {
        std::ranges::for_each(marks.headings, [&](const auto& heading) { draw_heading(heading); });
        for (const StepMarks::AxisLabel& label : marks.labels) {
            drawing_.text(label.centre, Qt::AlignCenter, label.text,
                          label.is_name ? code_font(11, QFont::Bold) : code_font(10),
                          faded(label.is_name ? look_.muted : look_.faint, label.opacity));
        }
        std::ranges::for_each(marks.cells, [&](const auto& cell) { draw_cell(cell); });
        std::ranges::for_each(marks.links, [&](const auto& link) { draw_link(link); });
        std::ranges::for_each(marks.outlines, [&](const auto& outline) { draw_outline(outline); });
        std::ranges::for_each(marks.cells, [&](const auto& cell) { draw_figures(cell); });
        std::ranges::for_each(marks.arrows, [&](const auto& arrow) { draw_arrow(arrow); });
        std::ranges::for_each(marks.rows, [&](const auto& row) { draw_row_box(row); });
        std::ranges::for_each(marks.rows, [&](const auto& row) { draw_row_words(row); });
        if (!marks.rows_left_out.isEmpty()) {
            drawing_.text(marks.sketch.bottomLeft(), Qt::AlignBottom, marks.rows_left_out, ui_font(11), look_.faint);
        }
        std::ranges::for_each(marks.legend, [&](const auto& key) { draw_key(key); });
    }

private:
    void stroke(QPointF from, QPointF to, const QColor& colour, double width = 1) {
        drawing_.line(std::array{from, to}, colour, width);
    }

    void draw_head(QPointF behind, QPointF tip, double length, const QColor& colour) {
        const double distance = QLineF(behind, tip).length();
        if (distance < 0.01) {
            return;
        }
        const QPointF back = (behind - tip) * (length / distance);
        const QPointF side(back.y() * 0.45, -back.x() * 0.45);
        drawing_.polygon(std::array{tip, tip + back + side, tip + back - side}, colour);
    }

    /// Gives where the next words may begin.
    double write(double x, const QRectF& line, const QString& text, const QFont& font, const QColor& colour) {
        const QFontMetricsF measure(font);
        const QString fitted = measure.elidedText(text, Qt::ElideRight, line.right() - x + 1);
        if (fitted.isEmpty()) {
            return x;
        }
        drawing_.text({x, line.center().y()}, from_the_left, fitted, font, colour);
        return x + measure.horizontalAdvance(fitted) + 0.6 * font.pixelSize();
    }

    void draw_heading(const StepMarks::Heading& heading) {
        const QRectF swatch(heading.box.left() + 2, heading.box.center().y() - 5, 10, 10);
        drawing_.fill(swatch, faded(heading.func ? roster_.color(heading.func) : look_.stages.front(), heading.opacity),
                      2);
        const double x = write(swatch.right() + 7, heading.box, heading.name, code_font(15, QFont::Bold),
                               faded(look_.text, heading.opacity));
        write(x, heading.box, heading.caption, ui_font(12), faded(look_.muted, heading.opacity));
    }

    void draw_cell(const StepMarks::Cell& cell) {
        const double radius = cell.box.width() >= 16 ? 3 : 0;
        if (cell.fill.alpha() < 255 && cell.box.width() >= 5) {
            drawing_.outline(cell.box, faded(look_.line, cell.opacity), radius);
        }
        if (cell.fill.alpha() > 0) {
            drawing_.fill(cell.box, faded(cell.fill, cell.opacity), radius);
        }
    }

    void draw_tail(const StepMarks::Cell& cell, const QColor& ink) {
        const double side = cell.box.width();
        if (cell.tail == Trace::Tail::Guarded) {
            const QRectF cross = grown(cell.box, -side * 0.28);
            stroke(cross.topLeft(), cross.bottomRight(), faded(look_.edge, cell.opacity), 1.5);
            stroke(cross.bottomLeft(), cross.topRight(), faded(look_.edge, cell.opacity), 1.5);
            return;
        }
        const bool is_alone = cell.pixels == 0;
        const double arm = is_alone ? side * 0.3 : std::min(side * 0.13, 4.5);
        const QPointF at = is_alone ? cell.box.center() : cell.box.bottomLeft() + QPointF(arm + 2, -arm - 1.5);
        if (cell.tail == Trace::Tail::Shifted) {
            stroke(at + QPointF(arm, 0), at - QPointF(arm / 2, 0), ink, 1.2);
            draw_head(at, at - QPointF(arm, 0), arm * 1.2, ink);
        } else if (cell.tail == Trace::Tail::RoundedUp) {
            stroke(at - QPointF(arm, 0), at + QPointF(arm, 0), ink, 1.4);
            stroke(at - QPointF(0, arm), at + QPointF(0, arm), ink, 1.4);
        }
    }

    void draw_figures(const StepMarks::Cell& cell) {
        const double side = cell.box.width();
        if (side < 6) {
            return;
        }
        const QColor ink = faded(ink_on(cell.fill), cell.opacity);
        if (cell.number > 0 && cell.pixels > 0) {
            drawing_.text(cell.box.center(), Qt::AlignCenter, QString::number(cell.number),
                          code_font(cell.pixels, QFont::Medium), ink);
        }
        if (!cell.worker.isEmpty()) {
            drawing_.text(cell.box.topLeft() + QPointF(2, 0), Qt::AlignLeft, cell.worker,
                          code_font(side >= 40 ? 10 : 8, QFont::Bold), ink);
        }
        if (cell.repeats > 0) {
            const double notch = std::clamp(side * 0.26, 5.0, 10.0);
            const QPointF corner = cell.box.topRight();
            drawing_.polygon(std::array{corner - QPointF(notch, 0), corner, corner + QPointF(0, notch)}, ink);
            if (side >= 36) {
                drawing_.text(cell.box.bottomRight() - QPointF(2, 0), Qt::AlignRight | Qt::AlignBottom,
                              QString("×%1").arg(cell.repeats + 1), code_font(9), ink);
            }
        }
        draw_tail(cell, ink);
    }

    void draw_link(const StepMarks::Link& link) {
        const double length = QLineF(link.from, link.to).length();
        const QColor colour = faded(link.colour, link.is_jump ? 0.3 : 0.8);
        const double head = std::min(length, 6.0);
        if (length > head) {
            stroke(link.from, link.to + (link.from - link.to) * (head * 0.8 / length), colour, link.is_jump ? 1 : 1.5);
        }
        draw_head(link.from, link.to, head, colour);
    }

    void draw_outline(const StepMarks::Outline& outline) {
        using Kind = StepMarks::Outline::Kind;
        const double shortest = std::min(outline.box.width(), outline.box.height());
        const double weight = shortest >= 20 ? 2 : 1;
        if (outline.kind == Kind::Vector) {
            drawing_.outline(grown(outline.box, -weight), faded(look_.text, outline.opacity * 0.85),
                             std::min(shortest * 0.3, 10.0), 1);
        } else if (outline.kind == Kind::Turn) {
            drawing_.outline(grown(outline.box, weight / 2), faded(look_.text, outline.opacity), 3, weight);
        } else if (outline.kind == Kind::Typical) {
            drawing_.outline(grown(outline.box, 3), faded(look_.pane, outline.opacity), 6, 5);
            drawing_.outline(grown(outline.box, 2), faded(look_.accent, outline.opacity), 5, 3);
        } else {
            drawing_.outline(outline.box, faded(look_.bad, outline.opacity), 4, 2);
        }
    }

    void draw_arrow(const StepMarks::Arrow& arrow) {
        const QColor colour = faded(look_.bad, arrow.is_told ? 1 : 0.5);
        const std::span<const QPointF> points = arrow.points;
        double length = 0;
        for (size_t i = 1; i < points.size(); i++) {
            length += QLineF(points[i - 1], points[i]).length();
        }
        const double head = std::min(arrow.is_told ? 11.0 : 7.0, length * 0.45);
        // The line ends under the head, whose tip then stays sharp.
        size_t neck = points.size() - 2;
        while (neck > 0 && QLineF(points[neck], points.back()).length() < head * 0.7) {
            neck--;
        }
        std::vector<QPointF> shaft(points.begin(), points.begin() + std::ptrdiff_t(neck) + 1);
        const QLineF last(points.back(), points[neck]);
        shaft.push_back(last.pointAt(std::min(head * 0.6 / std::max(last.length(), 0.01), 0.9)));
        drawing_.line(shaft, colour, arrow.is_told ? 2.5 : 1.3);
        draw_head(points[neck], points.back(), head, colour);
    }

    void draw_row_box(const StepMarks::Row& mark) {
        const QColor colour = roster_.color(mark.row.func);
        const bool is_store = mark.row.kind == SketchRow::Kind::Store;
        const QColor fill = mark.row.is_changed && !is_store ? look_.tint(marked_, 0.13)
                            : is_store                       ? look_.tint(colour, 0.16)
                                                             : look_.pane;
        drawing_.fill(mark.box, faded(fill, mark.opacity), metrics::radius);
        if (is_store) {
            drawing_.fill({mark.box.topLeft(), QSizeF(metrics::stripe, mark.box.height())}, faded(colour, mark.opacity),
                          2);
        } else {
            const QColor edge = mark.row.kind == SketchRow::Kind::Storage ? colour : look_.edge;
            drawing_.outline(mark.box, faded(mark.row.is_changed ? marked_ : edge, mark.opacity), metrics::radius,
                             mark.row.is_changed ? 2 : 1);
        }
    }

    void draw_row_words(const StepMarks::Row& mark) {
        const QRectF line(mark.box.topLeft(), QSizeF(mark.box.width() - 4, mark.line_height));
        const bool is_store = mark.row.kind == SketchRow::Kind::Store;
        double x = line.left() + (is_store ? 11 : 7);
        x = write(x, line, sketch_keyword(mark.row), code_font(mark.pixels), faded(look_.keyword, mark.opacity));
        x = write(x, line, QString::fromStdString(mark.row.name), code_font(mark.pixels, QFont::Bold),
                  faded(look_.text, mark.opacity));
        write(x, line, QString::fromStdString(mark.row.figure), code_font(mark.pixels),
              faded(look_.muted, mark.opacity));
    }

    void draw_key(const StepMarks::Key& key) {
        using Kind = StepMarks::Key::Kind;
        using OutlineKind = StepMarks::Outline::Kind;
        const QRectF& box = key.box;
        StepMarks::Cell sample{.box = box, .fill = look_.tint(look_.edge, 0.3)};
        if (key.kind == Kind::Ramp || key.kind == Kind::Workers) {
            const int count = key.kind == Kind::Ramp ? 7 : 3;
            for (int i = 0; i < count; i++) {
                const double share = i / (count - 1.0);
                const QColor ramp =
                    marked_ == look_.bad ? look_.tint(look_.edge, 0.1 + 0.25 * share) : order_colour(share);
                drawing_.fill({box.left() + i * box.width() / count, box.top(), box.width() / count, box.height()},
                              key.kind == Kind::Ramp ? ramp : look_.tint(worker_colour(i), 0.55));
            }
        } else if (key.kind == Kind::Dependence) {
            draw_arrow({{QPointF(box.left(), box.center().y()), QPointF(box.right(), box.center().y())}, true});
        } else if (key.kind == Kind::Turn || key.kind == Kind::Vector) {
            draw_outline({key.kind == Kind::Turn ? OutlineKind::Turn : OutlineKind::Vector, box});
        } else if (key.kind == Kind::Typical) {
            draw_outline({OutlineKind::Typical, grown(box, -2)});
        } else {
            sample.repeats = key.kind == Kind::Repeat ? 1 : 0;
            sample.tail = key.kind == Kind::Guarded     ? Trace::Tail::Guarded
                          : key.kind == Kind::Shifted   ? Trace::Tail::Shifted
                          : key.kind == Kind::RoundedUp ? Trace::Tail::RoundedUp
                                                        : Trace::Tail::None;
            sample.fill = key.kind == Kind::Guarded ? Qt::transparent : sample.fill;
            draw_cell(sample);
            draw_figures(sample);
        }
        drawing_.text({box.right() + 6, box.center().y()}, from_the_left, key.text, ui_font(12), look_.muted);
    }

    Drawing& drawing_;
    const Roster& roster_;
    const Theme& look_;
    QColor marked_;
};

} // namespace

void draw_step(Drawing& drawing, const StepMarks& marks, const Roster& roster, bool is_illegal) {
    StepPainter(drawing, roster, is_illegal).draw(marks);
}

} // namespace lw
