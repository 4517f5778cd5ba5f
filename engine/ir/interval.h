#pragma once

#include "engine/ir/expr_map.h"
#include "engine/ir/ir.h"

#include <unordered_map>

namespace lw {

/// Finds the ends of scalar expressions as some variables run over intervals, in terms of the other variables.
/// Variables whose definitions depend on those are opened. What is read from memory may be any value of its type.
class IntervalFinder {
public:
    using Scope = std::unordered_map<VarId, Interval>;

    explicit IntervalFinder(Scope scope);

    Interval operator()(Expr e);
    /// The lowest of the min and the highest of the max.
    Interval operator()(const Interval& interval);

private:
    Interval of_variable(Expr e);
    Interval of_operation(Expr e);

    Scope scope_;
    VarId oldest_;
    ExprMap<Interval> known_{first_buckets};
};

/// The smallest interval that holds both.
Interval unite(const Interval& a, const Interval& b);

/// One interval for each dimension.
using Box = std::vector<Interval>;

/// Grows `box` to hold `more`. A box without dimensions holds nothing yet.
void include(Box& box, const Box& more);

} // namespace lw
