#pragma once

#include "engine/base/id.h"

#include <optional>
#include <string>
#include <vector>

namespace lw {

class Evaluator;
struct Pipeline;

/// The box that a Func reads of one producer for one of its own points, with all turns of its reductions.
struct ReadBox {
    struct Dimension {
        /// Empty if it has no bound, or differs from point to point.
        std::optional<int64_t> extent;
        /// How far it moves from one point to the next: 2 for a downsampling, 0.5 for an upsampling. Else 1.
        double step = 1;
    };

    /// Either a Func, or an input or constant buffer.
    FuncId func;
    BufferId buffer;
    std::vector<Dimension> dimensions;
    /// Some coordinate is read from memory, so the box is all that it could be.
    bool depends_on_data = false;

    /// "3×3", "4×1 ↓2", "256 by data".
    std::string text() const;
};

/// One for each Func and buffer that `consumer` reads, itself aside. It adds expressions to the Ir, and sets pure
/// variables in `values`, which holds the sizes and scalars.
std::vector<ReadBox> read_boxes_of(Pipeline& pipeline, FuncId consumer, Evaluator& values);

} // namespace lw
