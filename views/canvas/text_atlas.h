#pragma once

#include "views/canvas/render/frame.h"

#include <QFont>
#include <QHash>

#include <functional>

class QPainter;

namespace lw {

/// Labels that Qt has drawn at the screen's resolution, so that the canvas's text matches the window's in any script.
class TextAtlas {
public:
    struct Label {
        std::shared_ptr<Texture> page;
        /// White text, within a margin for glyphs that overhang.
        QRect pixels;
    };

    /// In device pixels.
    static constexpr int margin = 2;

    /// Forgets what was drawn at another scale.
    void set_scale(double scale);
    Label find_or_draw(const QString& text, const QFont& font);
    /// The same for a small shape, which `draw` paints in white. `size` is in device pixels, and there is no margin.
    Label find_or_draw(int shape, QSize size, const std::function<void(QPainter&, QSizeF)>& draw);

private:
    QRect take_room(QSize size);

    double scale_ = 1;
    QHash<std::pair<QString, QFont>, Label> labels_;
    QHash<std::pair<int, QSize>, Label> shapes_;
    std::shared_ptr<Texture> page_;
    /// Labels fill the page in rows.
    QPoint cursor_;
    int row_height_ = 0;
};

} // namespace lw
