#pragma once

#include "engine/base/small_vector.h"
#include "engine/ir/ir.h"

namespace lw {

/// constant + sum of coefficient * atom, with atoms in the order of their ids. No atom is itself a sum.
struct Linear { // NOLINT(bugprone-exception-escape): moving a SmallVector throws only for want of memory.
    struct Term {
        Expr atom;
        int64_t coefficient = 0;

        bool operator==(const Term&) const = default;
    };

    int64_t constant = 0;
    SmallVector<Term> terms;

    Linear() = default;
    /// Of a scalar int32.
    explicit Linear(Expr e) { add(e, 1); }

    void add(Expr e, int64_t factor);
    void scale(int64_t factor);
    Linear without(size_t term) const;
    Expr to_expr(Ir& ir) const;
};

/// Whether arithmetic on it is kept in linear form.
inline bool is_index(Expr e) {
    return e->type == Type::index() && !e->reads_memory;
}

/// Whether it is one variable plus a constant, such as `x + 8`, which needs no name of its own.
inline bool is_offset(Expr e) {
    return e->op == Op::Linear && e->args.size() == 1 && e->coefficients[0] == 1 && e->args[0]->op == Op::Var;
}

/// Opens the variables of a sum that stand for sums, so that equal terms cancel.
Expr expand_sums(Expr e);

} // namespace lw
