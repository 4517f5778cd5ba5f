#pragma once

#include "views/playback/playhead.h"

#include <QColor>
#include <QRect>

namespace lw {

struct Roster;

/// One count, in words.
struct CountLine {
    enum class Kind : uint8_t {
        /// A label and a figure over a bar.
        Bar,
        /// A large figure over its label. Several stand in a row.
        Tile,
        /// A label, a figure and a bar for each runner, and how they differ.
        Race,
        /// The runners' names, over the columns of a race.
        Titles,
        Note,
    };
    enum class Tone : uint8_t { Plain, Good, Bad };

    struct Figure {
        /// Such as "56" and "of 80".
        QString now;
        QString rest;
        /// How much of the bar is filled, from 0 to 1.
        double share = 0;
        /// Stands for the rest where that would cut the label short.
        QString brief;
    };

    Kind kind = Kind::Bar;
    QString label;
    std::vector<Figure> figures;
    /// Of the bar. Without one, it is neutral.
    QColor color;
    /// "▼ 2.40×", where the first runner has less over the whole run.
    QString difference;
    /// Of a tile's figure, or of the difference.
    Tone tone = Tone::Plain;
    QString help;

    QString text() const;
};

/// In the order in which they stand. The controls of the cache go above its lines.
struct CountSheet {
    std::vector<CountLine> work;
    std::vector<CountLine> cache;
    /// Stage by stage, where that would push the rest out of sight.
    std::vector<CountLine> details;
};

CountSheet count_sheet(const PlayState& state, const Roster& roster);
/// A box for each line, from the top of a column of that width.
std::vector<QRect> lay_out_counts(const std::vector<CountLine>& lines, int width);

} // namespace lw
