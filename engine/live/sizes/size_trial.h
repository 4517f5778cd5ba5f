#pragma once

#include "engine/live/sizes/default_sizes.h"
#include "engine/live/sizes/shape_rules.h"

namespace lw {

/// What would happen with outputs of some sizes. Inputs that the user did not give are sized to suit them, and
/// all that is ours to choose is then made to obey the constraints.
class SizeTrial {
public:
    SizeTrial(const SizeProblem& problem, std::vector<Shape> outputs);

    const Sizes& sizes() const { return sizes_; }
    Evaluator& values() { return *values_; }
    /// The part of an input that is read. Nothing if it is not read, or if that depends on the data.
    std::optional<Shape> needed(size_t input);
    /// By how many coordinates, over all their dimensions, the inputs fall short that cannot simply grow.
    int64_t shortfall();
    /// Of the prologue.
    std::vector<StmtId> failed_checks();
    /// Those, and the checks inside loops that would fail in every turn.
    std::vector<StmtId> foreseen_failures();
    bool can_start() { return failed_checks().empty() && overlapping().empty(); }
    /// The buffers whose strides are too small for their extents.
    std::vector<BufferId> overlapping();
    /// Of all kinds. A check counts once for each of its conditions that fails, so that mending one is progress.
    size_t fault_count();

private:
    size_t unmet_conditions(Expr condition);
    void fit_generated_inputs(bool may_shrink);

    const SizeProblem& problem_;
    ShapeRules rules_;
    Sizes sizes_;
    std::optional<Evaluator> values_;
};

/// The nodes of some expressions, and those of the definitions and ranges of their variables.
std::vector<Expr> nodes_behind(const Ir& ir, std::vector<Expr> roots);

} // namespace lw
