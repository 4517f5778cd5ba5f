#pragma once

#include "engine/lower/machine/builder.h"

#include <functional>
#include <map>

namespace lw::machine {

/// Computes vectors of integers in lanes as narrow as their values allow. People widen so that nothing overflows, and
/// saturating and rounding functions are written out in wide arithmetic, but a register holds twice as many lanes of
/// half the width, and the processor has one instruction for most of those functions.
class Narrowing {
public:
    /// `plain` gives the value of any expression, and in turn asks `rewrite`.
    Narrowing(Builder& builder, std::function<Value(Expr)> plain) : builder_(builder), plain_(std::move(plain)) {}

    /// The value of an operation, if there is a better way to it than the one that is written.
    std::optional<Value> rewrite(Expr e);
    void forget();

private:
    /// Code::Fixed of `a` and `b` as values of `type`, then shifted right.
    struct Idiom {
        FixedPoint kind;
        Type type;
        Expr a;
        Expr b;
        int shift = 0;
    };
    using Key = std::pair<int32_t, int>;

    std::optional<Value> rewrite_cast(Expr e);
    std::optional<Value> rewrite_product(Expr e);
    std::optional<Value> rewrite_rounding(Expr e);

    /// Whether the low bits of `e` can be had without computing it in wider lanes.
    bool narrows(Expr e, int bits);
    bool operation_narrows(Expr e, int bits);
    /// Whether the type holds every value of `e`, and `e` narrows to it.
    bool narrows_exactly(Expr e, Type type);
    /// A type of this width to which all operands narrow exactly.
    std::optional<Type> operand_type(Expr e, int bits);
    /// One of at most this width.
    std::optional<Idiom> find_idiom(Expr e, int bits);
    std::optional<Idiom> as_sum_idiom(Expr e, Type type);
    static std::optional<Idiom> as_product_idiom(Expr e, Type type);

    /// `e` cast to the type.
    Value narrowed(Expr e, Type type);
    Value make_narrowed(Expr e, Type type);
    Value make(const Idiom& idiom);
    Value cast(Type type, Value value) { return builder_.compute(Op::Cast, type, {value}); }
    Value constant(Type type, int64_t number);

    Builder& builder_;
    std::function<Value(Expr)> plain_;
    /// Both by expression and width.
    std::map<Key, bool> narrows_;
    std::map<Key, Value> made_;
};

} // namespace lw::machine
