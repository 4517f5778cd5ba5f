#pragma once

#include "engine/pipeline/pipeline.h"

#include <set>

namespace lw::front {

/// The part of all that host code has built on which some outputs depend, through their algorithm or schedule.
struct Needs {
    std::set<FuncId> funcs;
    /// Inputs and constants.
    std::set<BufferId> buffers;
    /// Scalar inputs.
    std::set<VarId> scalars;
    bool prints = false;
};

/// `conditions` are further expressions that a run evaluates.
Needs needs_of(const Pipeline& pipeline, const std::vector<FuncId>& outputs, std::span<const Expr> conditions = {});

} // namespace lw::front
