#include "engine/lower/loops/steady_range.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw {
namespace {

/// Solves factor * atom <= limit for the variable, where only the atom changes with it.
class RangeSolver {
public:
    RangeSolver(SteadyRange& range, VarId var) : range_(range), varies_(var) {}

    bool require(Expr excess) {
        if (--steps_ < 0) {
            return false;
        }
        if (!varies_(excess)) {
            const Expr holds = less_equal(excess, excess->ir->index(0));
            range_.provided = range_.provided ? both(range_.provided, holds) : holds;
            return as_int(holds) != 0;
        }
        const Linear sum(excess);
        std::vector<size_t> varying;
        for (size_t i = 0; i < sum.terms.size(); i++) {
            if (varies_(sum.terms[i].atom)) {
                varying.push_back(i);
            }
        }
        // A min or max goes first: what is inside it may cancel against the other terms.
        const auto choice = std::ranges::find_if(varying, [&](size_t i) { return is_choice(sum.terms[i].atom); });
        const size_t term = choice != varying.end() ? *choice : varying.front();
        const auto [atom, factor] = sum.terms[term];
        const Expr rest = sum.without(term).to_expr(*atom->ir);
        if (is_choice(atom)) {
            return require_choice(atom, factor, rest);
        }
        return varying.size() == 1 &&
               require_limit(atom, factor > 0, factor > 0 ? rest * -1 / factor : (rest - factor - 1) / -factor);
    }

private:
    static bool is_choice(Expr e) { return e->op == Op::Min || e->op == Op::Max; }

    bool require_choice(Expr choice, int64_t factor, Expr rest) {
        const Expr a = choice->args[0];
        const Expr b = choice->args[1];
        if ((choice->op == Op::Max) == (factor > 0)) {
            return require(a * factor + rest) && require(b * factor + rest);
        }
        return require((varies_(a) ? a : b) * factor + rest);
    }

    /// atom <= limit, or atom >= limit.
    bool require_limit(Expr atom, bool at_most, Expr limit) {
        if (atom->op == Op::Var) {
            Expr& end = at_most ? range_.turns.max : range_.turns.min;
            end = end ? binary(at_most ? Op::Min : Op::Max, end, limit) : limit;
            return true;
        }
        if (atom->op != Op::Div || as_int(atom->args[1]).value_or(0) <= 0) {
            return false;
        }
        const int64_t divisor = *as_int(atom->args[1]);
        return require(at_most ? atom->args[0] - (limit * divisor + (divisor - 1)) : limit * divisor - atom->args[0]);
    }

    SteadyRange& range_;
    Dependence varies_;
    int steps_ = 64;
};

} // namespace

std::optional<SteadyRange> narrowed(SteadyRange range, VarId var, Expr excess) {
    return RangeSolver(range, var).require(excess) ? std::optional(range) : std::nullopt;
}

} // namespace lw
