#pragma once

#include "engine/analysis/listing/symbol_note.h"

#include <QRect>

namespace lw {

/// Where the parts of a SymbolNote go on its card.
struct CardLayout {
    struct Step {
        QRect text;
        std::vector<QRect> quotes;
    };

    QSize size;
    QRect title;
    /// Beside the title if there is room, else under it. Empty, as is any part that the note lacks.
    QRect turn;
    QRect meaning;
    std::vector<Step> steps;
    QRect ruler;
};

CardLayout lay_out_card(const SymbolNote& note, int most_width);

/// Under the words if it fits there, else over them, and inside `room` in any case.
QPoint place_card(QSize card, const QRect& words, const QRect& room);

} // namespace lw
