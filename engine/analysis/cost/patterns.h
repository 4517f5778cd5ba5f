#pragma once

#include "engine/analysis/cost/counts.h"
#include "engine/ir/ir.h"

namespace lw {

/// Says how the lanes of an access lie in memory, by the rules that the machine form follows.
class PatternFinder {
public:
    explicit PatternFinder(const Ir& ir) : ir_(ir) {}

    /// For the accesses that follow it.
    void note(const Allocate& storage) { allocations_[storage.buffer] = &storage; }
    /// Inside a branch on `stride == constant`, addresses use the constant. Gives what `forget` needs at its end.
    size_t assume(Expr condition, bool holds);
    void forget(size_t outer) { assumed_.resize(outer); }

    /// Fills in the buffer, lanes, pattern and stride.
    Counts::Access access(BufferId buffer, std::span<const Expr> coordinates, int lanes, bool is_plain_load) const;

private:
    /// Elements from one lane to the one that is `period` further, if that is a constant.
    std::optional<int64_t> distance(BufferId buffer, std::span<const Expr> coordinates, int period) const;
    std::optional<int64_t> stride_of(BufferId buffer, int dimension) const;

    const Ir& ir_;
    std::map<BufferId, const Allocate*> allocations_;
    std::vector<std::pair<Expr, int64_t>> assumed_;
};

} // namespace lw
