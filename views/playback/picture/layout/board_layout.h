#pragma once

#include "views/playback/picture/layout/panel.h"

namespace lw::board {

/// Zooming enlarges the cells, and leaves the words as they are.
struct Camera {
    double zoom = 1;
    QPointF pan;

    bool operator==(const Camera&) const = default;
};

/// Where the card that tells of the store stands. Without one, a line above the grids does.
enum class CardPlace : uint8_t { None, UnderLast, AfterLast };

/// The choices that make runs fit a size. They depend on no tick and no camera.
struct Arrangement {
    /// All of the picture is drawn this much larger, where there is room, as on a projector.
    double magnification = 1;
    /// What is left of the size after that.
    QSizeF size;
    Detail detail = Detail::Full;
    CardPlace card = CardPlace::None;
    /// Of a grid of middling size. Far larger and smaller ones have their own.
    double pitch = 0;
    /// The runners of a race lie one above the other.
    bool stacked = false;
    int legend_lines = 1;
};

struct RunnerLayout {
    /// Each of the three is empty where there is none: a race's title, the line that stands for the card, and the
    /// label of scaled factors.
    QRectF title;
    QRectF status;
    QRectF scaling;
    /// What is seen of the panels and the card.
    QRectF field;
    /// One for each grid.
    std::vector<Panel> panels;
    QRectF card;
};

struct BoardLayout {
    Arrangement arrangement;
    /// The one that was asked for, but kept from losing the grids.
    Camera camera;
    std::vector<RunnerLayout> runners;
    QRectF legend;
};

constexpr double card_heading = 58;
constexpr double card_line = 19;

/// Gives up words, in steps, where that buys much larger cells.
Arrangement arrange(std::span<const RunFacts> runs, QSizeF size);
BoardLayout lay_out_board(std::span<const RunFacts> runs, const Arrangement& arrangement, Camera camera);
/// The size that holds the runs in full detail, with little to spare.
QSize natural_board_size(std::span<const RunFacts> runs);

} // namespace lw::board
