#include "views/common/style/icons.h"

#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace lw {
namespace {

QPixmap tinted_icon(const QString& name, const QColor& color, QSize pixels) {
    const QString key =
        QString("icon/%1/%2/%3x%4").arg(name).arg(color.rgba()).arg(pixels.width()).arg(pixels.height());
    QPixmap pixmap;
    if (QPixmapCache::find(key, &pixmap) || pixels.isEmpty()) {
        return pixmap;
    }
    pixmap = QPixmap(pixels);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    QSvgRenderer renderer(QString(LOOPWRIGHT_ICON_DIR "/%1.svg").arg(name));
    renderer.setAspectRatioMode(Qt::KeepAspectRatio);
    renderer.render(&painter);
    painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
    painter.fillRect(pixmap.rect(), color);
    painter.end();
    QPixmapCache::insert(key, pixmap);
    return pixmap;
}

class TintedIconEngine : public QIconEngine {
public:
    TintedIconEngine(QString name, QColor Theme::* color) : name_(std::move(name)), color_(color) {}

    void paint(QPainter* painter, const QRect& box, QIcon::Mode mode, QIcon::State) override {
        paint_icon(*painter, box, name_, color_in(mode));
    }
    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override {
        return tinted_icon(name_, color_in(mode), size);
    }
    QIconEngine* clone() const override { return new TintedIconEngine(name_, color_); }

private:
    QColor color_in(QIcon::Mode mode) const {
        return mode == QIcon::Disabled ? theme().tint(theme().edge, 0.7) : theme().*color_;
    }

    QString name_;
    QColor Theme::* color_;
};

} // namespace

QIcon icon(const QString& name, QColor Theme::* color) {
    return QIcon(new TintedIconEngine(name, color));
}

void paint_icon(QPainter& painter, const QRect& box, const QString& name, const QColor& color) {
    painter.drawPixmap(box, tinted_icon(name, color, box.size() * painter.device()->devicePixelRatioF()));
}

} // namespace lw
