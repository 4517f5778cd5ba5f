#pragma once

#include "app/window/gestures/mover.h"

namespace lw {

/// Opens the list of a subject's legal moves at a point of the screen, and fills it as they are found.
void open_moves_menu(Mover& mover, const Mover::Version& from, const NestSubject& subject, QPoint on_screen,
                     const QString& filter);

/// The move with these factors in place of its own, the last standing for any that are missing. Nothing if it has none,
/// or fewer.
std::optional<Move> with_factors(Move move, const std::vector<int64_t>& factors);

} // namespace lw
