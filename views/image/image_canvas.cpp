#include "views/image/image_canvas.h"

#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"
#include "views/image/graph_layer.h"

#include <QMouseEvent>
#include <QTextLayout>

namespace lw::image {
namespace {

constexpr double handle_size = 20;
/// From this zoom, the probed element is outlined.
constexpr double outline_zoom = 6;

/// Marks on a picture are light on dark in both themes, since they must stand out from any data.
constexpr QRgb overlay_light = 0xFFE4E8F0;
constexpr QRgb overlay_dark = 0xFF101217;

QPointF arrow_direction(int key) {
    return {double((key == Qt::Key_Right) - (key == Qt::Key_Left)),
            double((key == Qt::Key_Down) - (key == Qt::Key_Up))};
}

QPointF within(const QRectF& box, double margin, QPointF point) {
    return {std::max(box.left() + margin, std::min(point.x(), box.right() - margin)),
            std::max(box.top() + margin, std::min(point.y(), box.bottom() - margin))};
}

} // namespace

ImageCanvas::ImageCanvas(QWidget* parent) : Canvas(parent) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName("Image");
    setMinimumSize(160, 90);
}

void ImageCanvas::set_pictures(Pictures pictures) {
    pictures_ = std::move(pictures);
    lay_out();
}

void ImageCanvas::set_message(const QString& message) {
    message_ = message;
    redraw();
}

void ImageCanvas::lay_out() {
    QRectF content;
    for (const auto& picture : pictures_) {
        content |= picture->plane.bounds();
    }
    QRectF area = rect();
    if (shows_graph()) {
        area.adjust(48, 46, pictures_.size() == 2 ? -48 : -20, -28);
    } else if (content.height() <= 64 && height() > 160) {
        // Every element counts here, so none may lie under a button.
        area.adjust(metrics::padding, 38, -metrics::padding, -38);
    }
    viewport_.set_geometry(area, content);
    changed();
}

void ImageCanvas::changed() {
    redraw();
    emit view_changed();
}

size_t ImageCanvas::side_at(QPointF point) const {
    return pictures_.size() == 2 && point.x() >= divider_x() ? 1 : 0;
}

bool ImageCanvas::is_on_divider(QPointF point) const {
    const bool on_handle = std::abs(point.y() - height() / 2.0) <= handle_size;
    return pictures_.size() == 2 && std::abs(point.x() - divider_x()) <= (on_handle ? handle_size / 2 + 2 : 4);
}

std::optional<ImageCanvas::Probe> ImageCanvas::probe() const {
    if (!pointer_ || pictures_.empty()) {
        return std::nullopt;
    }
    const size_t side = side_at(*pointer_);
    const Plane& plane = pictures_[side]->plane;
    const QPointF point = viewport_.to_data(*pointer_) - plane.bounds().topLeft();
    const Probe found{side, int64_t(std::floor(point.x())), plane.is_graph() ? 0 : int64_t(std::floor(point.y()))};
    const bool inside = found.column >= 0 && found.column < plane.width() && found.row >= 0 &&
                        found.row < plane.height() && plane.array->count() > 0;
    return inside ? std::optional(found) : std::nullopt;
}

void ImageCanvas::fit() {
    viewport_.fit();
    changed();
}

void ImageCanvas::set_magnification(double magnification) {
    viewport_.set_zoom(magnification / devicePixelRatio(), pointer_.value_or(viewport_.area().center()));
    changed();
}

void ImageCanvas::zoom_step(bool in) {
    const double power = std::log2(magnification());
    set_magnification(std::exp2(in ? std::floor(power + 0.2) + 1 : std::ceil(power - 0.2) - 1));
}

void ImageCanvas::go_to(const Probe& element) {
    const QPointF corner = pictures_[element.side]->plane.bounds().topLeft();
    viewport_.set_zoom(std::max(viewport_.zoom(), 48.0), viewport_.area().center());
    const QPointF middle =
        corner + QPointF(double(element.column) + 0.5, shows_graph() ? 0 : double(element.row) + 0.5);
    viewport_.centre_on(middle);
    const QPointF on_screen = viewport_.to_screen(middle);
    const double clear_of_it = (on_screen.x() + (element.side == 0 ? 56 : -56)) / width();
    divider_ =
        std::clamp(element.side == 0 ? std::max(divider_, clear_of_it) : std::min(divider_, clear_of_it), 0.0, 1.0);
    setFocus();
    point_at(on_screen, true);
    changed();
}

void ImageCanvas::move_divider(double by) {
    divider_ = std::clamp(divider_ + by, 0.0, 1.0);
    changed();
}

void ImageCanvas::point_at(std::optional<QPointF> point, bool by_keyboard) {
    const std::optional<Probe> before = probe();
    const bool had_cross_hairs = by_keyboard_;
    pointer_ = point;
    by_keyboard_ = by_keyboard;
    const bool is_outlined = shows_graph() || viewport_.zoom() >= outline_zoom;
    if (had_cross_hairs || by_keyboard || (is_outlined && probe() != before)) {
        redraw();
    }
    emit view_changed();
}

QColor ImageCanvas::background() const {
    return shows_graph() ? theme().pane : theme().window;
}

void ImageCanvas::draw(Drawing& drawing) {
    if (pictures_.empty()) {
        draw_message(drawing);
        return;
    }
    for (size_t side = 0; side < pictures_.size(); ++side) {
        const bool is_last = side + 1 == pictures_.size();
        drawing.push_clip(QRectF(QPointF(side == 0 ? 0 : divider_x(), 0),
                                 QPointF(is_last ? width() + 1 : divider_x(), height() + 1)));
        if (shows_graph()) {
            draw_graph(drawing, *pictures_[side], viewport_, side == 0 ? Qt::AlignLeft : Qt::AlignRight,
                       is_last ? theme().accent : theme().muted);
        } else {
            layers_[side].draw(drawing, *pictures_[side], viewport_, rect());
        }
        drawing.pop_clip();
    }
    draw_probe(drawing);
    if (pictures_.size() == 2) {
        draw_divider(drawing);
    }
}

void ImageCanvas::draw_message(Drawing& drawing) const {
    constexpr double line_height = 18;
    QTextLayout text(message_, ui_font());
    text.beginLayout();
    for (QTextLine line = text.createLine(); line.isValid(); line = text.createLine()) {
        line.setLineWidth(width() - 4 * metrics::padding);
    }
    text.endLayout();
    for (int index = 0; index < text.lineCount(); ++index) {
        const QTextLine line = text.lineAt(index);
        const QPointF middle =
            QRectF(rect()).center() + QPointF(0, line_height * (index - (text.lineCount() - 1) / 2.0));
        drawing.text(middle, Qt::AlignCenter, message_.mid(line.textStart(), line.textLength()), ui_font(),
                     theme().muted);
    }
}

void ImageCanvas::draw_probe(Drawing& drawing) const {
    const std::optional<Probe> found = probe();
    if (!found) {
        return;
    }
    const QPointF corner = pictures_[found->side]->plane.bounds().topLeft();
    const QRectF cell =
        viewport_.to_screen(QRectF(corner + QPointF(double(found->column), double(found->row)), QSizeF(1, 1)));
    if (shows_graph()) {
        drawing.fill({cell.center().x(), viewport_.area().top(), 1, viewport_.area().height()}, theme().text);
    } else if (viewport_.zoom() >= outline_zoom) {
        drawing.outline(cell.adjusted(-2, -2, 3, 3), overlay_dark);
        drawing.outline(cell.adjusted(-1, -1, 2, 2), overlay_light, 0, 2);
    } else if (by_keyboard_) {
        for (const QRectF arm :
             {QRectF(-10, -1, 7, 2), QRectF(3, -1, 7, 2), QRectF(-1, -10, 2, 7), QRectF(-1, 3, 2, 7)}) {
            drawing.fill(arm.translated(cell.center()).adjusted(-1, -1, 1, 1), overlay_dark);
            drawing.fill(arm.translated(cell.center()), overlay_light);
        }
    }
}

void ImageCanvas::draw_divider(Drawing& drawing) const {
    const double x = divider_x();
    if (shows_graph()) {
        drawing.fill({x, 0, 1, viewport_.area().bottom()}, theme().edge);
    } else {
        drawing.fill({x - 1, 0, 3, double(height())}, QColor(0, 0, 0, 70));
        drawing.fill({x, 0, 1, double(height())}, overlay_light);
    }
    const QPointF centre(x + 0.5, std::floor(height() / 2.0) + 0.5);
    const QRectF handle = QRectF(centre, QSizeF(0, 0)) + (QMarginsF() + (handle_size + 1) / 2);
    drawing.fill(handle, overlay_dark, 5);
    drawing.outline(handle, overlay_light, 4.5);
    for (const double way : {-1.0, 1.0}) {
        const std::array arrow{centre + way * QPointF(2, -3.5), centre + way * QPointF(7, 0),
                               centre + way * QPointF(2, 3.5)};
        drawing.polygon(arrow, overlay_light);
    }
}

void ImageCanvas::resizeEvent(QResizeEvent*) {
    pointer_.reset();
    lay_out();
}

void ImageCanvas::mousePressEvent(QMouseEvent* event) {
    point_at(event->position(), false);
    const bool on_divider = is_on_divider(event->position());
    if (!on_divider && !pictures_.empty()) {
        emit side_clicked(side_at(event->position()));
    }
    if (event->button() != Qt::RightButton) {
        drag_ = on_divider ? Drag::Divider : Drag::Picture;
    }
}

void ImageCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = event->position();
    if (drag_ == Drag::Divider) {
        move_divider(point.x() / width() - divider_);
    } else if (drag_ == Drag::Picture && pointer_ && !viewport_.is_fitted()) {
        setCursor(Qt::ClosedHandCursor);
        viewport_.pan(point - *pointer_);
        redraw();
    } else {
        setCursor(is_on_divider(point) ? Qt::SplitHCursor : Qt::CrossCursor);
    }
    point_at(point, false);
}

void ImageCanvas::mouseReleaseEvent(QMouseEvent* event) {
    drag_ = Drag::None;
    mouseMoveEvent(event);
}

void ImageCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
    if (is_on_divider(event->position())) {
        move_divider(0.5 - divider_);
    } else if (viewport_.is_fitted()) {
        set_magnification(magnification() < 0.75 ? 1 : 4 * magnification());
    } else {
        fit();
    }
}

void ImageCanvas::wheelEvent(QWheelEvent* event) {
    point_at(event->position(), false);
    const QPoint turn = event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y())) {
        viewport_.pan(QPointF(turn.x() / 2.0, 0));
        changed();
    } else {
        // Two notches double it.
        set_magnification(magnification() * std::exp2(turn.y() / 240.0));
    }
}

/// The arrows move cross hairs, by one element with Shift, and the picture follows when they near the edge.
void ImageCanvas::keyPressEvent(QKeyEvent* event) {
    const QPointF direction = arrow_direction(event->key());
    if (direction.isNull() || pictures_.empty()) {
        Canvas::keyPressEvent(event);
        return;
    }
    const double zoom = viewport_.zoom();
    const double elements = event->modifiers() & Qt::ShiftModifier ? 1 : std::max(1.0, std::round(24 / zoom));
    const QPointF wanted = pointer_.value_or(viewport_.area().center()) + direction * elements * zoom;
    const QPointF in_data = viewport_.to_data(wanted);
    viewport_.pan(within(viewport_.area(), 32, wanted) - wanted);
    point_at(within(viewport_.area(), 0.01, viewport_.to_screen(in_data)), true);
}

void ImageCanvas::leaveEvent(QEvent*) {
    if (!by_keyboard_) {
        point_at(std::nullopt, false);
    }
}

void ImageCanvas::focusOutEvent(QFocusEvent*) {
    drag_ = Drag::None;
    if (by_keyboard_) {
        point_at(std::nullopt, false);
    }
}

} // namespace lw::image
