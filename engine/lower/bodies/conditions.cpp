#include "engine/lower/bodies/conditions.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw {
namespace {

/// With `excess` at most zero, adding or subtracting a multiple of it gives an end. One that cancels a term is of use.
void tighten(Interval& ends, Expr index, Expr excess) {
    const Linear sum(index);
    for (const auto& [atom, weight] : Linear(excess).terms) {
        const auto shared = std::ranges::find(sum.terms, atom, &Linear::Term::atom);
        if (shared == sum.terms.end()) {
            continue;
        }
        const int64_t scale = std::abs(weight);
        const Expr slack = excess * std::abs(shared->coefficient);
        if ((weight > 0) == (shared->coefficient > 0)) {
            ends.max = min(ends.max, (index * scale - slack) / scale);
        } else {
            ends.min = max(ends.min, (index * scale + slack + (scale - 1)) / scale);
        }
    }
}

/// Indices that are at most zero wherever the conditions hold.
std::vector<Expr> excesses_of(std::span<const Expr> conditions) {
    std::vector<Expr> all;
    for (const Expr condition : conditions) {
        if (const Expr excess = excess_of(condition)) {
            all.push_back(excess);
        } else if (condition->op == Op::Equal && std::ranges::all_of(condition->args, is_index)) {
            all.push_back(condition->args[0] - condition->args[1]);
            all.push_back(condition->args[1] - condition->args[0]);
        }
    }
    // `a < b` and `b < c` limit `a` by `c`.
    for (size_t i = 0, given = all.size(); i < given; i++) {
        for (size_t other = 0; other < i; other++) {
            const size_t apart = Linear(all[i]).terms.size() + Linear(all[other]).terms.size();
            if (const size_t joined = Linear(all[i] + all[other]).terms.size(); joined > 0 && joined + 2 == apart) {
                all.push_back(all[i] + all[other]);
            }
        }
    }
    // What limits `r / 2` limits `r` too.
    for (size_t i = 0, given = all.size(); i < given; i++) {
        for (const auto& [atom, weight] : Linear(all[i]).terms) {
            const int64_t divisor = atom->op == Op::Div ? as_int(atom->args[1]).value_or(0) : 0;
            if (divisor > 0 && std::abs(weight) == 1) {
                const Expr rest = (all[i] - atom * weight) * divisor;
                all.push_back(weight > 0 ? rest + atom->args[0] - (divisor - 1) : rest - atom->args[0]);
            }
        }
    }
    return all;
}

Interval linear_ends(Expr index, std::span<const Expr> excesses) {
    Interval ends{index, index};
    for (const Expr excess : excesses) {
        tighten(ends, index, excess);
    }
    return ends;
}

/// Puts one of its ends in place of each operand of what is no sum, which changes no value where the conditions hold.
class OperandLimiter : public ExprRewriter {
public:
    OperandLimiter(std::span<const Expr> excesses, Expr Interval::* end) : excesses_(excesses), end_(end) {}

private:
    Expr rewrite(Expr e) override {
        if (e->op == Op::Linear || e->args.empty()) {
            return rewrite_operands(e);
        }
        std::vector<Expr> args;
        for (const Expr arg : e->args) {
            const Expr limited = is_index(arg) ? linear_ends(arg, excesses_).*end_ : arg;
            args.push_back(limited != arg ? limited : (*this)(arg));
        }
        return std::ranges::equal(args, e->args) ? e : rebuild(e, args);
    }

    std::span<const Expr> excesses_;
    Expr Interval::* end_;
};

} // namespace

Expr opposite(Expr condition) {
    const Op op = condition->op;
    if (op == Op::Equal || op == Op::NotEqual) {
        return binary(op == Op::Equal ? Op::NotEqual : Op::Equal, condition->args[0], condition->args[1]);
    }
    if ((op == Op::Less || op == Op::LessEqual) && !condition->args[0]->type.is_float()) {
        return binary(op == Op::Less ? Op::LessEqual : Op::Less, condition->args[1], condition->args[0]);
    }
    return negation(condition);
}

std::vector<Expr> conjuncts_of(Expr condition) {
    if (condition->op == Op::Likely) {
        return conjuncts_of(condition->args[0]);
    }
    if (condition->op == Op::And) {
        std::vector<Expr> all = conjuncts_of(condition->args[0]);
        std::ranges::copy(conjuncts_of(condition->args[1]), std::back_inserter(all));
        return all;
    }
    if (condition->op == Op::Not && condition->args[0]->op == Op::Or) {
        return conjuncts_of(both(opposite(condition->args[0]->args[0]), opposite(condition->args[0]->args[1])));
    }
    return {condition->op == Op::Not ? opposite(condition->args[0]) : condition};
}

Expr excess_of(Expr condition) {
    const Op op = condition->op;
    if ((op != Op::Less && op != Op::LessEqual) || !std::ranges::all_of(condition->args, is_index)) {
        return {};
    }
    return condition->args[0] - condition->args[1] + (op == Op::Less ? 1 : 0);
}

Interval ends_where(Expr index, std::span<const Expr> conditions) {
    if (!conditions.empty() && index->reads_memory && index->type == Type::index() &&
        (index->op == Op::Add || index->op == Op::Sub)) {
        const Interval a = ends_where(index->args[0], conditions);
        const Interval b = ends_where(index->args[1], conditions);
        return index->op == Op::Add ? Interval{a.min + b.min, a.max + b.max} : Interval{a.min - b.max, a.max - b.min};
    }
    if (conditions.empty() || !is_index(index)) {
        return {index, index};
    }
    const std::vector<Expr> excesses = excesses_of(conditions);
    Interval ends = linear_ends(index, excesses);
    for (const auto end : {&Interval::min, &Interval::max}) {
        if (const Expr limited = OperandLimiter(excesses, end)(index); limited != index) {
            ends = {max(ends.min, limited), min(ends.max, limited)};
        }
    }
    for (const Expr condition : conditions) {
        if (condition->op == Op::Or) {
            const Interval either = unite(ends_where(index, conjuncts_of(condition->args[0])),
                                          ends_where(index, conjuncts_of(condition->args[1])));
            ends = {max(ends.min, either.min), min(ends.max, either.max)};
        }
    }
    return ends;
}

Box choose_box(Expr condition, Box then, const Box& otherwise) {
    for (size_t d = 0; d < then.size(); d++) {
        then[d] = {select(condition, then[d].min, otherwise[d].min), select(condition, then[d].max, otherwise[d].max)};
    }
    return then;
}

} // namespace lw
