#pragma once

#include "engine/ir/ir.h"

#include <unordered_map>

namespace lw::machine {

/// Decides which statements inside a nest become units: the body of each parallel loop, each side of a Fork, and of the
/// rest only leaves, which are productions that are big enough to pay for a call and the loops that consume them. What
/// remains of the nest is then little but addresses and bounds, and an edit to one stage leaves the code of the others
/// alone.
class CutPoints {
public:
    explicit CutPoints(const Ir& ir) : ir_(ir) {}

    /// Whether it is a Produce that becomes a unit.
    bool is_cut(StmtId stmt);
    /// Whether it is a Produce that is big enough to pay for a Mark at each end.
    bool is_marked(StmtId stmt) const;
    /// Whether it is, or has inside it, a unit.
    bool has_cut(StmtId stmt);
    /// How many statements from the start of `rest`, in a Block that has a cut, make a unit together. Perhaps none.
    size_t consumer_length(std::span<const StmtId> rest);

private:
    /// About how many stores it makes inside loops.
    double turns(StmtId stmt, double around = 1) const;
    /// Whether the Func's first stage has no loops left, so that its values can live in registers.
    bool is_register_sized(const Produce& produce) const;

    const Ir& ir_;
    std::unordered_map<StmtId, bool> has_cut_;
};

} // namespace lw::machine
