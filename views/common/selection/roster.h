#pragma once

#include "engine/base/id.h"

#include <QColor>

#include <string>
#include <vector>

namespace lw {

/// What the ids of the result on show stand for. Ids change with each edit, while these names mostly stay.
struct Roster {
    struct Func {
        std::string name;
        /// Counts, in data-flow order, the Funcs that have loops of their own. The others have none.
        int slot = -1;
        /// Those with loops of their own in which it is computed: itself, unless it is inlined.
        std::vector<FuncId> hosts;
    };
    struct Stage {
        std::string name;
        FuncId func;
    };
    struct Place {
        /// Tells it from the other places of its stage.
        std::string name;
        StageId stage;
    };

    Table<FuncId, Func> funcs;
    Table<StageId, Stage> stages;
    Table<PlaceId, Place> places;

    /// A Func has this one colour in every view. An inlined or unknown one is neutral.
    QColor color(FuncId func) const;
    QColor color(StageId stage) const;
    /// Nothing for an unknown stage.
    FuncId func_of(StageId stage) const;
};

} // namespace lw
