#include "engine/pipeline/schedule/associative.h"

#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw {
namespace {

bool reads_func(Expr e, FuncId func) {
    bool found = false;
    for_each_node(e, [&](Expr node) { found |= node->op == Op::Call && node->func() == func; });
    return found;
}

Op family_of(Op op) {
    return op == Op::Sub ? Op::Add : op;
}

/// Whether `e` is the old value, joined by `family` alone to terms that do not read the Func.
bool accumulates(Expr e, Op family, Expr old_value) {
    if (e == old_value) {
        return true;
    }
    if (family_of(e->op) != family) {
        return false;
    }
    if (!reads_func(e->args[1], old_value->func())) {
        return accumulates(e->args[0], family, old_value);
    }
    return e->op != Op::Sub && !reads_func(e->args[0], old_value->func()) && accumulates(e->args[1], family, old_value);
}

} // namespace

bool is_order_free(const Stage& stage) {
    constexpr Op families[] = {Op::Add, Op::Mul, Op::Min, Op::Max, Op::And, Op::Or, Op::BitAnd, Op::BitOr, Op::BitXor};
    if (std::ranges::any_of(stage.args, [&](Expr arg) { return reads_func(arg, stage.func); })) {
        return false;
    }
    std::vector<Expr> args(stage.args.size());
    std::ranges::transform(stage.args, args.begin(), simplify);
    for (size_t i = 0; i < stage.values.size(); i++) {
        const Expr value = simplify(stage.values[i]);
        const Expr old_value =
            value->ir->make(Op::Call, value->type, args, call_payload(stage.func, static_cast<int>(i)));
        if (std::ranges::none_of(families, [&](Op family) { return accumulates(value, family, old_value); })) {
            return false;
        }
    }
    return true;
}

} // namespace lw
