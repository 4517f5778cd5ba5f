#pragma once

#include "engine/ir/rewrite.h"

namespace lw {

/// What is known of the scalar inputs and shapes where a specialization runs, or where it does not.
class Assumptions {
public:
    /// The condition is folded, and reads no memory.
    void add(Expr condition, bool holds);
    bool empty() const { return values_.empty() && true_.empty(); }

    /// The constant that this very node is known to be, if any.
    Expr value_of(Expr e) const;
    /// A folded expression with all that is known put in.
    Expr operator()(Expr e) const;

private:
    bool implies(Expr condition) const;

    Substitution values_;
    std::vector<Expr> true_;
};

} // namespace lw
