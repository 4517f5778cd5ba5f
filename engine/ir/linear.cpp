#include "engine/ir/linear.h"

#include <algorithm>

namespace lw {
namespace {

/// The definition of a variable, if that is a sum.
Expr sum_behind(Expr atom) {
    const Expr definition = atom->op == Op::Var ? (*atom->ir)[atom->var()].definition : Expr();
    const bool is_sum =
        definition && (definition->op == Op::Linear || definition->op == Op::Var || definition->op == Op::Constant);
    return is_sum ? definition : Expr();
}

} // namespace

void Linear::add(Expr e, int64_t factor) {
    if (e->op == Op::Constant) {
        constant += e->payload * factor;
    } else if (e->op == Op::Linear) {
        constant += e->payload * factor;
        for (size_t i = 0; i < e->args.size(); i++) {
            add(e->args[i], e->coefficients[i] * factor);
        }
    } else if (factor != 0) {
        if (terms.empty() || terms.back().atom->id < e->id) {
            terms.push_back({e, factor});
            return;
        }
        const auto at = std::ranges::lower_bound(terms, e->id, {}, [](const Term& term) { return term.atom->id; });
        if (at->atom != e) {
            terms.insert(at, {e, factor});
            return;
        }
        at->coefficient += factor;
        if (at->coefficient == 0) {
            terms.erase(at);
        }
    }
}

void Linear::scale(int64_t factor) {
    constant *= factor;
    for (Term& term : terms) {
        term.coefficient *= factor;
    }
}

Linear Linear::without(size_t term) const {
    Linear rest = *this;
    rest.terms.erase(rest.terms.begin() + static_cast<ptrdiff_t>(term));
    return rest;
}

Expr Linear::to_expr(Ir& ir) const {
    SmallVector<Expr> atoms;
    SmallVector<int64_t> coefficients;
    for (const Term& term : terms) {
        // Wrapping here keeps later products within 64 bits, and is what the machine would do.
        if (const auto coefficient = static_cast<int32_t>(term.coefficient)) {
            atoms.push_back(term.atom);
            coefficients.push_back(coefficient);
        }
    }
    if (atoms.empty()) {
        return ir.index(constant);
    }
    if (atoms.size() == 1 && coefficients[0] == 1 && constant == 0) {
        return atoms[0];
    }
    return ir.intern(Op::Linear, Type::index(), {atoms.data(), atoms.size()}, static_cast<int32_t>(constant),
                     {coefficients.data(), coefficients.size()});
}

Expr expand_sums(Expr e) {
    if (!is_index(e)) {
        return e;
    }
    if (e->op == Op::Linear ? std::ranges::none_of(e->args, [](Expr atom) { return bool(sum_behind(atom)); })
                            : e->op == Op::Var && !sum_behind(e)) {
        return e;
    }
    Linear sum(e);
    // Youngest first, so that no variable is opened twice.
    while (true) {
        std::optional<size_t> next;
        for (size_t i = 0; i < sum.terms.size(); i++) {
            const Expr atom = sum.terms[i].atom;
            if (sum_behind(atom) && (!next || atom->youngest > sum.terms[*next].atom->youngest)) {
                next = i;
            }
        }
        if (!next) {
            return sum.to_expr(*e->ir);
        }
        const auto [atom, coefficient] = sum.terms[*next];
        sum.add(atom, -coefficient);
        sum.add(sum_behind(atom), coefficient);
    }
}

} // namespace lw
