#pragma once

#include "engine/ir/evaluate.h"
#include "engine/lower/lower.h"

namespace lw {

/// A lowered pipeline at its current sizes and scalars: all that the explanations of its code are made from.
struct LoweredReading {
    const Pipeline& pipeline;
    const Lowered& lowered;
    const Sources& sources;
    Evaluator values;

    const Ir& ir() const { return *pipeline.ir; }
};

} // namespace lw
