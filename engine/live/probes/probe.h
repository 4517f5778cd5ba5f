#pragma once

#include "engine/base/id.h"

#include <cstdint>

namespace lw {

/// A look into a revision that takes runs of its own, and so is made only on request.
struct Probe {
    enum class Kind : uint8_t {
        /// Gives a TimelineResult, once the figures are settled.
        Timeline,
        /// Gives a StageImageResult, once there is a first figure.
        StageImage,
    };

    Kind kind = Kind::Timeline;
    /// Of a StageImage.
    FuncId func;
};

} // namespace lw
