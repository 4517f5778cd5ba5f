#include "views/image/controls/chip.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"

#include <QPainter>

namespace lw::image {
namespace {

constexpr int chip_padding = 8;
/// For the swatch or the chevron.
constexpr int chip_extra = 14;

} // namespace

Chip::Chip(const QString& purpose, QWidget* parent) : QAbstractButton(parent) {
    setAttribute(Qt::WA_Hover);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::ArrowCursor);
    setToolTip(purpose);
    setAccessibleDescription(purpose);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    setMinimumWidth(44);
    hide();
}

void Chip::set_label(const QString& text, const QColor& swatch) {
    if (text == label_ && swatch == swatch_) {
        return;
    }
    label_ = text;
    swatch_ = swatch;
    setAccessibleName(text);
    setVisible(!text.isEmpty());
    updateGeometry();
    update();
}

void Chip::set_highlighted(bool highlighted) {
    if (highlighted != highlighted_) {
        highlighted_ = highlighted;
        update();
    }
}

QSize Chip::sizeHint() const {
    return {QFontMetrics(code_font(11, QFont::DemiBold)).horizontalAdvance(label_) + 2 * chip_padding + chip_extra + 1,
            22};
}

void Chip::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const Theme& colours = theme();
    const QColor outline = hasFocus()     ? colours.text
                           : highlighted_ ? colours.accent
                           : underMouse() ? colours.edge
                                          : colours.line;
    paint_box(painter, rect(), highlighted_ ? colours.selection : colours.pane, outline);
    QRect words = rect().adjusted(chip_padding, 0, -chip_padding, 0);
    if (swatch_.isValid()) {
        paint_swatch(painter, QPointF(words.left() + 4, height() / 2.0), swatch_);
        words.setLeft(words.left() + chip_extra);
    } else {
        paint_icon(painter, QRect(words.right() - 7, height() / 2 - 4, 9, 9), "chevron-down", colours.muted);
        words.setRight(words.right() - chip_extra);
    }
    painter.setFont(code_font(11, QFont::DemiBold));
    painter.setPen(colours.text);
    painter.drawText(words, Qt::AlignVCenter, painter.fontMetrics().elidedText(label_, Qt::ElideMiddle, words.width()));
}

} // namespace lw::image
