#pragma once

#include "engine/ir/ir.h"

namespace lw {

/// constant + sum of coefficient * atom, with atoms in the order of their ids. No atom is itself a sum.
struct Linear {
    struct Term {
        Expr atom;
        int64_t coefficient = 0;
    };

    int64_t constant = 0;
    std::vector<Term> terms;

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

/// Opens the variables of a sum that stand for sums, so that equal terms cancel.
Expr expand_sums(Expr e);

} // namespace lw
