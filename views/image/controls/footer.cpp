#include "views/image/controls/footer.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"

#include <QPainter>

namespace lw::image {
namespace {

constexpr int legend_padding = 6;
constexpr int ramp_width = 66;

/// With enough digits to tell the ends apart, and a sign that says so if data lies beyond.
QString legend_label(const Picture& picture, bool high) {
    const Levels& levels = picture.levels;
    int digits = 3;
    while (digits < 17 && format_number(levels.low, digits - 1) == format_number(levels.high, digits - 1)) {
        ++digits;
    }
    const double value = high ? levels.high : levels.low;
    const double slack = (levels.high / 2 - levels.low / 2) * 1e-5;
    const bool clipped = high ? picture.statistics.max > value + slack : picture.statistics.min < value - slack;
    return QString(!clipped ? ""
                   : high   ? "≥ "
                            : "≤ ") +
           (levels.diverging && value > 0 ? "+" : "") + format_number(value, digits);
}

/// "f32 640×480", and "at (−2, −2)" if it does not start at zero.
QString type_and_size(const Array& array) {
    QStringList extents;
    QStringList mins;
    for (const Axis& axis : array.shape()) {
        extents << QString::number(axis.extent);
        mins << format_number(double(axis.min), 10);
    }
    const QString start = mins.count("0") == mins.size() ? QString() : " at (" + mins.join(", ") + ")";
    return QString::fromStdString(short_name(array.type())) + " " + extents.join("×") + start;
}

} // namespace

void paint_ramp(QPainter& painter, const QRectF& box, const Levels& levels) {
    QLinearGradient ramp(box.topLeft(), box.topRight());
    constexpr int stops = 32;
    for (int stop = 0; stop <= stops; ++stop) {
        ramp.setColorAt(double(stop) / stops, levels.colour_at(double(stop) / stops));
    }
    painter.fillRect(box.adjusted(1, 1, -1, -1), ramp);
    paint_box(painter, box, Qt::transparent, theme().edge, 2);
}

Legend::Legend(QWidget* parent) : QAbstractButton(parent) {
    setAttribute(Qt::WA_Hover);
    setFocusPolicy(Qt::TabFocus);
    setToolTip("Change the black and white points (L)");
    setObjectName("legend");
}

void Legend::show_levels_of(const Picture& picture) {
    levels_ = picture.levels;
    has_ramp_ = !picture.plane.is_graph();
    low_ = legend_label(picture, false);
    high_ = legend_label(picture, true);
    setAccessibleName(low_ + " to " + high_);
    update();
}

QSize Legend::sizeHint() const {
    const QFontMetrics metrics(ui_font(10));
    const int words = metrics.horizontalAdvance(low_) + metrics.horizontalAdvance(high_);
    return {words + 4 * legend_padding + (has_ramp_ ? ramp_width : metrics.horizontalAdvance("to") - 4), 22};
}

QSize Legend::minimumSizeHint() const {
    return sizeHint() - QSize(has_ramp_ ? 2 * ramp_width / 3 : 0, 0);
}

void Legend::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    if (underMouse() || hasFocus()) {
        paint_box(painter, rect(), theme().raised, hasFocus() ? theme().accent : theme().edge);
    }
    painter.setFont(ui_font(10));
    painter.setPen(theme().muted);
    if (!has_ramp_) {
        painter.drawText(rect(), Qt::AlignCenter, accessibleName());
        return;
    }
    const QRect words = rect().adjusted(legend_padding, 0, -legend_padding, 0);
    painter.drawText(words, Qt::AlignVCenter | Qt::AlignLeft, low_);
    painter.drawText(words, Qt::AlignVCenter | Qt::AlignRight, high_);
    const int left = painter.fontMetrics().horizontalAdvance(low_) + 2 * legend_padding;
    paint_ramp(painter, QRect(left, height() / 2 - 5, ramp_width - (sizeHint().width() - width()), 10), levels_);
}

Footer::Footer(QWidget* parent) : QWidget(parent), legend_(new Legend(this)) {
    setFixedHeight(28);
    setObjectName("readout");
}

void Footer::show_buffer(const Picture* picture) {
    has_legend_ = picture != nullptr;
    if (!picture) {
        set_text({}, {});
        return;
    }
    legend_->show_levels_of(*picture);
    set_text(type_and_size(*picture->plane.array), {});
}

void Footer::show_element(const Picture& picture, int64_t column, int64_t row) {
    const Plane& plane = picture.plane;
    QStringList values;
    for (int channel = 0; channel < plane.channels(); ++channel) {
        values << format_value(plane.at(column, row, channel), plane.channels() == 1 ? 6 : 3);
    }
    has_legend_ = true;
    legend_->show_levels_of(picture);
    set_text(plane.coordinates(column, row) + " ", values.join(' '));
}

void Footer::set_text(const QString& place, const QString& value) {
    place_ = place;
    value_ = value;
    setAccessibleName(place + value);
    place_legend();
    update();
}

/// In a narrow pane the ramp shortens, and then the legend makes way for a value.
void Footer::place_legend() {
    const int words = QFontMetrics(code_font(11)).horizontalAdvance(place_ + value_);
    const int room = width() - metrics::padding - words - legend_padding;
    const QSize size(std::clamp(room, legend_->minimumSizeHint().width(), legend_->sizeHint().width()),
                     legend_->sizeHint().height());
    legend_->setGeometry(QRect(QPoint(width() - size.width() - legend_padding, 4), size));
    legend_->setVisible(has_legend_ && (value_.isEmpty() || metrics::padding + words <= legend_->x()));
}

void Footer::resizeEvent(QResizeEvent*) {
    place_legend();
}

void Footer::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().pane);
    painter.fillRect(0, 0, width(), 1, theme().line);
    const QRect words(QPoint(metrics::padding, 2), QPoint(legend_->isVisible() ? legend_->x() : width(), height() - 1));
    painter.setFont(code_font(11));
    painter.setPen(theme().muted);
    painter.drawText(words, Qt::AlignVCenter, painter.fontMetrics().elidedText(place_, Qt::ElideRight, words.width()));
    const int indent = painter.fontMetrics().horizontalAdvance(place_);
    painter.setFont(code_font(11, QFont::Bold));
    painter.setPen(theme().text);
    painter.drawText(words.adjusted(indent, 0, 0, 0), Qt::AlignVCenter, value_);
}

} // namespace lw::image
