#pragma once

#include "engine/ir/evaluate.h"
#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"

#include <random>

namespace lw {

/// A free variable, a loop with a constant range, a loop whose range depends on both, and a let.
class RandomAlgebra {
public:
    explicit RandomAlgebra(int seed) : random_(seed) {
        free = ir.add({.name = "n", .role = VarRole::Scalar});
        outer = ir.add({.name = "i", .role = VarRole::Loop, .range = {ir.index(0), ir.index(7)}});
        const Expr start = ir.var(free) + ir.var(outer) * 4;
        inner = ir.add({.name = "j", .role = VarRole::Loop, .range = {start, start + 3}});
        named = ir.define("k", VarRole::Coordinate, simplify(integer(2)));
    }

    int pick(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }

    /// As written, so that nothing is folded yet.
    Expr integer(int depth) {
        if (depth == 0) {
            const VarId vars[] = {free, outer, inner, named ? named : outer};
            return pick(0, 3) == 0 ? ir.index(pick(-9, 9)) : ir.var(vars[pick(0, 3)]);
        }
        const Expr a = integer(depth - 1);
        switch (pick(0, 12)) {
        case 11:
            return node(Op::Div, a->type, {node(Op::Mul, a->type, {a, ir.index(pick(2, 6))}), ir.index(pick(2, 8))});
        case 0:
            return node(Op::Mul, a->type, {a, ir.index(pick(-4, 8))});
        case 1:
        case 2:
            return node(pick(0, 1) ? Op::Div : Op::Mod, a->type, {a, pick(0, 4) ? ir.index(pick(-4, 8)) : integer(0)});
        case 3:
            return node(Op::Select, a->type, {condition(depth - 1), a, integer(depth - 1)});
        case 4:
            return node(Op::Cast, a->type, {narrow(a, integer(depth - 1))});
        case 5:
            return node(Op::ShiftRight, a->type, {a, ir.index(pick(0, 3))});
        default:
            constexpr Op ops[] = {Op::Add, Op::Add, Op::Sub, Op::Min, Op::Max};
            return node(ops[pick(0, 4)], a->type, {a, integer(pick(0, depth - 1))});
        }
    }

    Expr condition(int depth) {
        constexpr Op ops[] = {Op::Less, Op::LessEqual, Op::Equal, Op::NotEqual};
        const Expr left = integer(depth);
        const Expr right = pick(0, 3) == 0 ? node(Op::Add, left->type, {left, integer(0)}) : integer(depth);
        const Expr first = node(ops[pick(0, 3)], Type::boolean(), {left, right});
        switch (pick(0, 5)) {
        case 0:
            return node(pick(0, 1) ? Op::And : Op::Or, first->type, {first, condition(0)});
        case 1:
            return node(Op::Not, first->type, {condition(0)});
        default:
            return first;
        }
    }

    /// Values that the variables can have together.
    Evaluator point(int n, int i, int offset) const {
        Evaluator values(ir);
        values.set(free, {Type::index(), n});
        values.set(outer, {Type::index(), i});
        values.set(inner, {Type::index(), n + 4 * i + offset});
        return values;
    }
    Evaluator any_point() { return point(pick(-300, 300) / pick(1, 30), pick(0, 7), pick(0, 3)); }

    Ir ir;
    VarId free, outer, inner, named;

private:
    Expr node(Op op, Type type, const std::vector<Expr>& args) { return ir.written({}, op, type, args); }

    /// Arithmetic in a type that wraps.
    Expr narrow(Expr a, Expr b) {
        const Type types[] = {Type::unsigned_int(8), Type::signed_int(8), Type::unsigned_int(16), Type::signed_int(16)};
        constexpr Op ops[] = {Op::Add, Op::Sub,    Op::Mul,   Op::Div,    Op::Mod,       Op::Min,
                              Op::Max, Op::BitAnd, Op::BitOr, Op::BitXor, Op::ShiftLeft, Op::ShiftRight};
        const Type type = types[pick(0, 3)];
        const Expr result = node(ops[pick(0, 11)], type, {node(Op::Cast, type, {a}), node(Op::Cast, type, {b})});
        return pick(0, 5) == 0 ? node(Op::Abs, Type::unsigned_int(type.bits), {result}) : result;
    }

    std::mt19937 random_;
};

} // namespace lw
