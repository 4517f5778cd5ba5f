#pragma once

#include "engine/ir/evaluate.h"

#include <functional>
#include <unordered_map>

namespace lw {

/// The least and the greatest number that something may be. An end that is not known is infinite.
struct Reach {
    double low = 0;
    double high = 0;

    /// How many whole numbers lie in it.
    double size() const { return high >= low ? high - low + 1 : 0; }
};

/// One for each dimension.
using ReachBox = std::vector<Reach>;

double volume(const ReachBox& box);
/// Grows `box` to hold `more`. One that is absent holds nothing yet.
void widen(std::optional<ReachBox>& box, const ReachBox& more);

/// Interval analysis on numbers, for all lanes of a vector at once. Unlike an IntervalFinder, it adds nothing to the
/// Ir.
class ReachFinder {
public:
    /// Knows some variables or calls better. Other variables take their definitions, or else their values, and what is
    /// read from memory may be any value of its type.
    using Leaves = std::function<std::optional<Reach>(Expr)>;

    ReachFinder(Evaluator& values, Leaves leaves) : values_(values), leaves_(std::move(leaves)) {}

    Reach operator()(Expr e);
    ReachBox operator()(std::span<const Expr> point);

private:
    Reach of_leaf(Expr e);
    Reach of_operation(Expr e);
    Reach of_pair(Expr e, Reach a, Reach b) const;

    Evaluator& values_;
    Leaves leaves_;
    std::unordered_map<Expr, Reach> known_;
};

/// Any value of the type, and for 32 bits or more, any at all.
Reach reach_of_type(Type type);

} // namespace lw
