#include "engine/ir/prove.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace lw {
namespace {

constexpr int64_t unbounded = Facts::no_high;

/// Finds an upper bound of a sum by replacing one atom at a time, youngest first: nothing older can depend on it, so
/// whatever would cancel against it has come to the surface by then.
class Prover {
public:
    /// The search may stop at any bound that is at most `goal`.
    explicit Prover(int64_t goal = Facts::no_low) : goal_(goal) {}

    int64_t high(const Linear& sum, int64_t scale = 1) {
        const int64_t rough = rough_high(sum, scale);
        if (sum.terms.empty() || rough <= goal_ || --steps_ < 0 || is_too_large(sum)) {
            return rough;
        }
        const int64_t paired = paired_high(sum, scale);
        return std::min({rough, paired, paired <= goal_ ? paired : opened_high(sum, next_term(sum), scale)});
    }

private:
    static bool is_too_large(const Linear& sum) {
        const auto large = [](const Linear::Term& term) { return std::abs(term.coefficient) > 1 << 24; };
        return std::abs(sum.constant) > int64_t{1} << 36 || std::ranges::any_of(sum.terms, large);
    }

    /// Of sum / scale, from each atom's own facts.
    static int64_t rough_high(const Linear& sum, int64_t scale) {
        __int128 total = sum.constant;
        for (const auto& [atom, coefficient] : sum.terms) {
            const int64_t end = coefficient > 0 ? atom->facts.high : atom->facts.low;
            if (end == Facts::no_high || end == Facts::no_low) {
                return unbounded;
            }
            total += static_cast<__int128>(end) * coefficient;
        }
        const int64_t limit = int64_t{1} << 60;
        return total > limit || total < -limit ? unbounded : euclidean_div(static_cast<int64_t>(total), scale);
    }

    /// Whether the term is the larger of two choices, so that bounding each loses nothing.
    static bool takes_larger(const Linear::Term& term) {
        const Op op = term.atom->op;
        return op == Op::Select || op == (term.coefficient > 0 ? Op::Max : Op::Min);
    }

    static size_t next_term(const Linear& sum) {
        const auto priority = [](const Linear::Term& term) {
            const Expr atom = term.atom;
            const bool is_named = atom->op == Op::Var && (*atom->ir)[atom->var()].definition;
            return std::tuple(atom->youngest, takes_larger(term), atom->height, is_named);
        };
        return std::ranges::max_element(sum.terms, {}, priority) - sum.terms.begin();
    }

    int64_t high_with(Linear rest, Expr e, int64_t coefficient, int64_t scale) {
        rest.add(e, coefficient);
        return high(rest, scale);
    }

    /// min(a, b) - min(c, d) is at most the larger of a - c and b - d, and likewise for max.
    int64_t paired_high(const Linear& sum, int64_t scale) {
        if (sum.terms.size() != 2) {
            return unbounded;
        }
        const auto [first, coefficient] = sum.terms[0];
        const Expr second = sum.terms[1].atom;
        if (first->op != second->op || (first->op != Op::Min && first->op != Op::Max) ||
            sum.terms[1].coefficient != -coefficient) {
            return unbounded;
        }
        int64_t worst = Facts::no_low;
        for (int side = 0; side < 2 && worst != unbounded; side++) {
            Linear difference;
            difference.constant = sum.constant;
            difference.add(first->args[side], coefficient);
            worst = std::max(worst, high_with(difference, second->args[side], -coefficient, scale));
        }
        return worst;
    }

    int64_t opened_high(const Linear& sum, size_t term, int64_t scale) {
        const auto [atom, coefficient] = sum.terms[term];
        Linear rest = sum.without(term);
        if (const Expr end = end_of(atom, coefficient > 0)) {
            return high_with(std::move(rest), end, coefficient, scale);
        }
        if (atom->op == Op::Min || atom->op == Op::Max || atom->op == Op::Select) {
            const auto choices = atom->args.last(2);
            const int64_t first = high_with(rest, choices[0], coefficient, scale);
            const bool larger = takes_larger(sum.terms[term]);
            if (larger ? first == unbounded : first <= goal_) {
                return first;
            }
            const int64_t second = high_with(std::move(rest), choices[1], coefficient, scale);
            return larger ? std::max(first, second) : std::min(first, second);
        }
        const int64_t divisor = atom->op == Op::Div ? as_int(atom->args[1]).value_or(0) : 0;
        if (divisor > 0 && divisor < 1 << 20 && scale < 1 << 20) {
            // divisor * (a / divisor) is in [a - (divisor - 1), a].
            const int64_t common = std::gcd(divisor, coefficient);
            rest.scale(divisor / common);
            rest.constant -= coefficient < 0 ? coefficient / common * (divisor - 1) : 0;
            return high_with(std::move(rest), atom->args[0], coefficient / common, scale * (divisor / common));
        }
        const int64_t end = coefficient > 0 ? atom->facts.high : atom->facts.low;
        if (end > INT32_MAX || end < INT32_MIN) {
            return unbounded;
        }
        rest.constant += end * coefficient;
        return high(rest, scale);
    }

    /// What a variable stands for, or the end of its range.
    static Expr end_of(Expr atom, bool upper) {
        if (atom->op != Op::Var) {
            return {};
        }
        const Variable& variable = (*atom->ir)[atom->var()];
        const Expr limit = upper ? variable.range.max : variable.range.min;
        const Expr end = variable.definition ? variable.definition : limit;
        return end && is_index(end) ? end : Expr();
    }

    int64_t goal_;
    /// Each min and max doubles the search, so it is cut off, and facts stand in for the rest.
    int steps_ = 160;
};

Trend flipped(Trend trend) {
    if (trend == Trend::Rising || trend == Trend::Falling) {
        return trend == Trend::Rising ? Trend::Falling : Trend::Rising;
    }
    return trend;
}

Trend joined(Trend a, Trend b) {
    if (a == Trend::Constant || b == Trend::Constant) {
        return a == Trend::Constant ? b : a;
    }
    return a == b ? a : Trend::Unknown;
}

class TrendFinder {
public:
    explicit TrendFinder(VarId var) : var_(var), depends_(var) {}

    Trend of(Expr e) {
        if (!depends_(e)) {
            return Trend::Constant;
        }
        if (const auto found = known_.find(e); found != known_.end()) {
            return found->second;
        }
        const Trend found = e->type.wraps() || e->type.is_bool() ? Trend::Unknown : of_node(e);
        return known_[e] = found;
    }

private:
    Trend of_node(Expr e) {
        switch (e->op) {
        case Op::Var:
            return e->var() == var_ ? Trend::Rising : of((*e->ir)[e->var()].definition);
        case Op::Linear:
            return of_sum(e);
        case Op::Add:
        case Op::Min:
        case Op::Max:
            return joined(of(e->args[0]), of(e->args[1]));
        case Op::Sub:
            return joined(of(e->args[0]), flipped(of(e->args[1])));
        case Op::Mul:
            return depends_(e->args[1]) ? scaled(e->args[1], e->args[0]) : scaled(e->args[0], e->args[1]);
        case Op::Div:
            return scaled(e->args[0], e->args[1]);
        case Op::Select:
            return depends_(e->args[0]) ? Trend::Unknown : joined(of(e->args[1]), of(e->args[2]));
        case Op::Cast:
        case Op::Floor:
        case Op::Ceil:
        case Op::Round:
        case Op::Trunc:
            return of(e->args[0]);
        default:
            return Trend::Unknown;
        }
    }

    Trend of_sum(Expr e) {
        Trend total = Trend::Constant;
        for (size_t i = 0; i < e->args.size(); i++) {
            total = joined(total, e->coefficients[i] > 0 ? of(e->args[i]) : flipped(of(e->args[i])));
        }
        return total;
    }

    Trend scaled(Expr e, Expr factor) {
        if (depends_(factor)) {
            return Trend::Unknown;
        }
        const bool is_literal = factor->op == Op::Constant;
        if (is_literal ? factor->scalar().to_double() >= 0 : factor->facts.low >= 0) {
            return of(e);
        }
        return is_literal || factor->facts.high <= 0 ? flipped(of(e)) : Trend::Unknown;
    }

    VarId var_;
    Dependence depends_;
    ExprMap<Trend> known_;
};

/// An upsampling such as `y / 2 + 2 * (y % 2)` has parts that rise and fall, so it is followed through one period.
Trend periodic_trend(Expr e, VarId var) {
    constexpr int64_t longest_period = 8;
    Ir& ir = *e->ir;
    Dependence depends(var);
    const Expr opened = Opener([&](VarId other) { return ir[other].definition && depends(ir.var(other)); })(e);
    Expr remainder;
    for_each_node(opened, [&](Expr node) {
        const int64_t period = node->op == Op::Mod && is_index(node) ? as_int(node->args[1]).value_or(0) : 0;
        if (period > 0 && period <= longest_period && depends(node) && !depends(node->args[0] - ir.var(var))) {
            remainder = node;
        }
    });
    if (!remainder) {
        return Trend::Unknown;
    }
    const int64_t period = remainder->args[1]->payload;
    const Expr start = ir.var(ir.add(Variable{})) * period - (remainder->args[0] - ir.var(var));
    bool rises = true;
    bool falls = true;
    for (int64_t step = 0; step < period; step++) {
        const Expr now = substitute(opened, {{var, start + step}});
        const Expr next = substitute(opened, {{var, start + step + 1}});
        rises = rises && proves_at_most(now, next);
        falls = falls && proves_at_most(next, now);
    }
    if (!rises && !falls) {
        return Trend::Unknown;
    }
    return rises ? Trend::Rising : Trend::Falling;
}

std::optional<int64_t> signed_high(Expr e, int64_t sign) {
    Linear sum;
    sum.add(e, sign);
    const int64_t high = Prover().high(sum);
    return high == unbounded ? std::nullopt : std::optional(high * sign);
}

} // namespace

std::optional<int64_t> constant_high(Expr e) {
    return signed_high(e, 1);
}

std::optional<int64_t> constant_low(Expr e) {
    return signed_high(e, -1);
}

std::optional<int64_t> constant_value(Expr e) {
    const auto high = constant_high(e);
    return high && high == constant_low(e) ? high : std::nullopt;
}

bool proves_at_most(Expr a, Expr b, int64_t gap) {
    Linear excess(a);
    excess.add(b, -1);
    excess.constant += gap;
    return Prover(0).high(excess) <= 0;
}

Trend trend(Expr e, VarId var) {
    const Trend found = TrendFinder(var).of(e);
    return found == Trend::Unknown && is_index(e) ? periodic_trend(e, var) : found;
}

} // namespace lw
