#pragma once

// How a move and its predicted cost are put to the user.

#include "app/window/gestures/gesture_note.h"
#include "engine/live/moves/offers.h"
#include "views/loops/drop_painter.h"
#include "views/palette/picker.h"

namespace lw {

/// A move that has been tried, and what it is to be held against. It may be illegal.
struct Proposal {
    std::shared_ptr<const LoweredResult> from;
    Prediction before;
    Offer offer{.move = {.action = Move::Remove{}}};

    explicit operator bool() const { return from && offer.attempt; }
};

/// Tries a move, so it is not for the window's thread.
Proposal propose(const std::shared_ptr<const LoweredResult>& from, const Move& move, const std::stop_token& stop);

/// For a gesture that has no move to try.
Proposal refusal_of(const std::string& label, const std::string& why);

QString title_of(Offer::Group group);
/// A list with the columns that `row_of` fills.
Picker::Look look_for_moves(const QString& heading);
/// It has no `act` yet.
PickRow row_of(const Proposal& proposal);
GestureNote::Words note_of(const Proposal& proposal);
DropFigures drop_figures_of(const Proposal& proposal);
/// "grad_x and grad_y": the stages that the edit changes beside its own.
QString others_touched(const Proposal& proposal);

} // namespace lw
