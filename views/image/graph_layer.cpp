#include "views/image/graph_layer.h"

#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"

namespace lw::image {
namespace {

class GraphDrawer {
public:
    GraphDrawer(Drawing& drawing, const Picture& picture, const Viewport& viewport, const QColor& colour)
        : drawing_(drawing), picture_(picture), viewport_(viewport), area_(viewport.area()), colour_(colour) {}

    void draw_value_scale(Qt::AlignmentFlag side) {
        const Levels& levels = picture_.levels;
        const double least = (levels.high / 2 - levels.low / 2) / std::max(1.0, area_.height() / 64);
        const double step = round_step(picture_.plane.array->type().is_float() ? least : std::max(least, 1.0));
        const double first = std::ceil(levels.low / step - 1e-9);
        for (int tick = 0; tick < 64 && (first + tick) * step <= levels.high + step * 1e-9; ++tick) {
            const double value = (first + tick) * step + 0.0;
            const double y = height_of(value);
            drawing_.fill({area_.left(), y, area_.width(), 1}, value == 0 ? theme().edge : theme().line);
            const bool left = side == Qt::AlignLeft;
            drawing_.text({left ? area_.left() - 6 : area_.right() + 6, y},
                          Qt::AlignVCenter | (left ? Qt::AlignRight : Qt::AlignLeft), format_number(value, 4),
                          ui_font(10), theme().faint);
        }
    }

    void draw_coordinates() {
        const auto step = int64_t(round_step(std::max(1.0, 56 / viewport_.zoom())));
        const double origin = picture_.plane.bounds().left();
        const auto begin = int64_t(std::ceil((origin + double(column_at(area_.left()))) / double(step))) * step;
        for (int64_t x = begin; double(x) < picture_.plane.bounds().right(); x += step) {
            const double at = viewport_.to_screen(QPointF(double(x) + 0.5, 0)).x();
            if (at > area_.right()) {
                break;
            }
            if (at >= area_.left()) {
                drawing_.fill({at, area_.bottom() + 1, 1, 4}, theme().edge);
                drawing_.text({at, area_.bottom() + 7}, Qt::AlignHCenter, format_number(double(x), 6), ui_font(10),
                              theme().faint);
            }
        }
    }

    void draw_bars() {
        const double gap = viewport_.zoom() >= 6 ? 1 : 0;
        const int64_t end = std::min(column_at(area_.right()) + 1, picture_.plane.width());
        for (int64_t column = column_at(area_.left()); column < end; ++column) {
            const double left = viewport_.to_screen(QPointF(picture_.plane.bounds().left() + double(column), 0)).x();
            draw_column(left + gap, viewport_.zoom() - gap, picture_.envelope(column, column + 1));
        }
    }

    void draw_outline() {
        const double pixel = 1 / drawing_.scale();
        for (int index = 0; index * pixel < area_.width(); ++index) {
            const double left = area_.left() + index * pixel;
            const int64_t end = column_at(left + pixel);
            if (column_at(left) < picture_.plane.width() && end > 0) {
                // Neighbours share a value, which joins them up.
                const int64_t past = std::min(end + 1, picture_.plane.width());
                draw_column(left, pixel, picture_.envelope(column_at(left), past));
            }
        }
    }

private:
    double height_of(double value) const { return area_.bottom() - picture_.levels.position(value) * area_.height(); }

    int64_t column_at(double x) const {
        const double column = viewport_.to_data(QPointF(x, 0)).x() - picture_.plane.bounds().left();
        return int64_t(std::clamp(column, 0.0, double(picture_.plane.width())));
    }

    void draw_column(double left, double width, const Envelope& values) {
        const auto fill = [&](double from, double to, const QColor& colour) {
            drawing_.fill(QRectF(left, from, width, to - from), colour);
        };
        if (values.min <= values.max) {
            const double top = height_of(values.max);
            const double bottom = height_of(values.min);
            fill(std::min(top, height_of(0)), std::max(bottom, height_of(0)), theme().tint(colour_, 0.28));
            fill(top - 0.75, bottom + 0.75, colour_);
        }
        for (size_t mark = 0; mark < marks.size(); ++mark) {
            if (values.marks >> mark & 1) {
                fill(area_.top(), area_.bottom(), marks[mark].colour);
            }
        }
    }

    Drawing& drawing_;
    const Picture& picture_;
    const Viewport& viewport_;
    QRectF area_;
    QColor colour_;
};

} // namespace

void draw_graph(Drawing& drawing, const Picture& picture, const Viewport& viewport, Qt::AlignmentFlag scale_side,
                const QColor& colour) {
    GraphDrawer graph(drawing, picture, viewport, colour);
    graph.draw_value_scale(scale_side);
    graph.draw_coordinates();
    drawing.push_clip(viewport.area().adjusted(0, -2, 0, 2));
    if (viewport.zoom() >= 3) {
        graph.draw_bars();
    } else {
        graph.draw_outline();
    }
    drawing.pop_clip();
}

} // namespace lw::image
