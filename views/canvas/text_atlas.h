#pragma once

#include "views/canvas/render/frame.h"

#include <QFont>
#include <QHash>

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

private:
    QRect take_room(QSize size);

    double scale_ = 1;
    QHash<std::pair<QString, QFont>, Label> labels_;
    std::shared_ptr<Texture> page_;
    /// Labels fill the page in rows.
    QPoint cursor_;
    int row_height_ = 0;
};

} // namespace lw
