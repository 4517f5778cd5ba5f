#include "engine/lower/bodies/conditions.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"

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
    Interval ends{index, index};
    for (const Expr condition : is_index(index) ? conditions : std::span<const Expr>()) {
        if (const Expr excess = excess_of(condition)) {
            tighten(ends, index, excess);
        } else if (condition->op == Op::Equal && std::ranges::all_of(condition->args, is_index)) {
            tighten(ends, index, condition->args[0] - condition->args[1]);
            tighten(ends, index, condition->args[1] - condition->args[0]);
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
