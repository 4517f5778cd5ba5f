#pragma once

#include "views/image/data/picture.h"

#include <QAbstractButton>

namespace lw::image {

/// The colours of a picture's values, between its two ends.
void paint_ramp(QPainter& painter, const QRectF& box, const Levels& levels);

/// The black and white points, as a button that opens their settings.
class Legend : public QAbstractButton {
public:
    explicit Legend(QWidget* parent);

    void show_levels_of(const Picture& picture);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Levels levels_;
    bool has_ramp_ = true;
    QString low_;
    QString high_;
};

/// The strip under the picture: the value under the pointer, or else the buffer's type and size, and the legend.
class Footer : public QWidget {
public:
    explicit Footer(QWidget* parent = nullptr);

    void show_buffer(const Picture* picture);
    void show_element(const Picture& picture, int64_t column, int64_t row);
    Legend* legend() const { return legend_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void set_text(const QString& place, const QString& value);
    void place_legend();

    QString place_;
    QString value_;
    bool has_legend_ = false;
    Legend* legend_;
};

} // namespace lw::image
