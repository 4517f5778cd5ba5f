#pragma once

#include "engine/lower/lowering.h"

namespace lw {

/// A guard around the place being built, and the Loop or Stage place at whose level it stands.
struct Guard {
    PlaceId level;
    Expr condition;
};

struct Window {
    /// What is not there already from earlier turns.
    Box fresh;
    /// A tail reaches back into what earlier turns computed. It must store the same values again, so the production's
    /// own producers must cover all that is needed, and not only what is fresh.
    bool recomputes = false;
};

/// Slides a production along the loops between its storage and itself, and records each slide, or why there is none.
Window slide(Lowering& cx, PlaceId production, const Box& needed, const std::vector<Guard>& guards);

} // namespace lw
