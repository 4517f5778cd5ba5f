#pragma once

#include "views/playback/picture/layout/run_facts.h"
#include "views/playback/playhead.h"

#include <QRectF>

namespace lw::board {

/// One entry of the legend.
struct Key {
    enum class Kind : uint8_t {
        Storing,
        Read,
        Earlier,
        Live,
        Spent,
        Freed,
        Allocated,
        NotYet,
        Room,
        Again,
        Guarded,
        Shifted,
        RoundedUp,
        Asked,
        LostUpdate,
        Block,
        /// The ramp of Order, and its path.
        Order,
        Path,
        /// Computed `number` times.
        Times,
        /// In the colour of thread or block `number`.
        Thread,
        Hit,
        Miss,
        FirstTouch,
        /// Words alone.
        Note,
    };

    Kind kind = Kind::Note;
    QString words;
    /// For where there is little room. If it is empty, the key is left out there.
    QString brief;
    int number = 0;

    /// Of the sample, which stands before the words.
    QRectF box;
};

constexpr double legend_line = 21;

/// How many lines the legend needs in that width, whichever the overlay.
int legend_lines(std::span<const RunFacts> runs, double width);
/// The keys of just the marks that the runs use, each with its place and with the words that fit.
/// `as_shades` says that the cells are too small for signs.
std::vector<Key> lay_out_legend(std::span<const RunFacts> runs, Overlay overlay, SmallCache cache, bool as_shades,
                                const QRectF& area);

} // namespace lw::board
