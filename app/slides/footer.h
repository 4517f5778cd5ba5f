#pragma once

#include "views/playback/playhead.h"

#include <QStringList>

class QPainter;

namespace lw {

constexpr int film_footer_height = 38;

/// Where one runner is.
struct FooterWords {
    /// Empty if nothing is being stored.
    QString stage;
    /// "y = 4", outermost first.
    QStringList loops;
    /// "94 of 144 stores"
    QString progress;
    double share = 0;
};

FooterWords film_footer_words(const PlayState& state, int runner);
/// From the painter's origin, with a part for each runner.
void paint_film_footer(QPainter& painter, double width, const PlayState& state);

} // namespace lw
