#include "views/canvas/text_atlas.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QtMath>

namespace lw {

void TextAtlas::set_scale(double scale) {
    if (scale != scale_) {
        *this = TextAtlas();
        scale_ = scale;
    }
}

TextAtlas::Label TextAtlas::find_or_draw(const QString& text, const QFont& font) {
    if (const auto found = labels_.constFind({text, font}); found != labels_.constEnd()) {
        return *found;
    }
    const QFontMetricsF metrics(font);
    const QRect room = take_room(QSize(qCeil(metrics.horizontalAdvance(text) * scale_) + 2 * margin,
                                       qCeil(metrics.height() * scale_) + 2 * margin));
    QFont grey = font;
    grey.setStyleStrategy(QFont::StyleStrategy(font.styleStrategy() | QFont::NoSubpixelAntialias));
    QPainter painter(&page_->pixels);
    painter.setClipRect(room);
    painter.translate(room.left() + margin, room.top() + margin + qRound(metrics.ascent() * scale_));
    painter.scale(scale_, scale_);
    painter.setFont(grey);
    painter.setPen(Qt::white);
    painter.drawText(QPointF(), text);
    return *labels_.insert({text, font}, {page_, room});
}

TextAtlas::Label TextAtlas::find_or_draw(int shape, QSize size, const std::function<void(QPainter&, QSizeF)>& draw) {
    if (const auto found = shapes_.constFind({shape, size}); found != shapes_.constEnd()) {
        return *found;
    }
    const QRect room = take_room(size);
    QPainter painter(&page_->pixels);
    painter.setClipRect(room);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(room.topLeft());
    painter.scale(scale_, scale_);
    draw(painter, QSizeF(room.size()) / scale_);
    return *shapes_.insert({shape, size}, {page_, room});
}

QRect TextAtlas::take_room(QSize size) {
    // A sentence must fit at any scale.
    const QSize page_size(scale_ <= 1.5 ? 1024 : scale_ <= 3 ? 2048 : 4096, 512);
    size = size.boundedTo(page_size);
    if (cursor_.x() + size.width() > page_size.width()) {
        cursor_ = QPoint(0, cursor_.y() + row_height_);
        row_height_ = 0;
    }
    if (!page_ || cursor_.y() + size.height() > page_size.height()) {
        // The frame being drawn still holds the full page.
        labels_.clear();
        shapes_.clear();
        QImage pixels(page_size, Texture::format);
        pixels.fill(Qt::transparent);
        page_ = make_texture(std::move(pixels), false);
        cursor_ = QPoint();
        row_height_ = 0;
    }
    const QRect room(cursor_, size);
    cursor_.rx() += size.width();
    row_height_ = std::max(row_height_, size.height());
    return room;
}

} // namespace lw
