#include "engine/lower/machine/idioms/narrowing.h"

#include "engine/ir/facts.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace lw::machine {

namespace {

/// Processors have no products, quotients or shifts of bytes to speak of.
constexpr int narrowest_product = 16;
/// Below this a vector fills one register either way, and narrowing would only add a conversion.
constexpr int bits_worth_halving = 256;

std::array<Type, 2> types_of_width(int bits, int lanes) {
    return {Type::signed_int(bits).with_lanes(lanes), Type::unsigned_int(bits).with_lanes(lanes)};
}

bool is_integer_cast(Expr e) {
    return e->op == Op::Cast && e->type.is_integer() && !e->args[0]->type.is_float();
}

/// Whether every value of the expression is one of the type. Facts leave out the range of a 32-bit type itself.
bool type_holds(Type type, Expr e) {
    if (e->op == Op::Broadcast) {
        return type_holds(type, e->args[0]);
    }
    return fits(e->facts, e->type, type) ||
           (is_integer_cast(e) && type_holds(e->type, e->args[0]) && type_holds(type, e->args[0]));
}

/// Whether it is this operation, and gives what arithmetic without limits would.
bool is_exact(Expr e, Op op) {
    return e->op == op && cannot_wrap(op, e->type, e->args[0]->facts, e->args[1]->facts);
}

/// value >> amount, where an amount of zero says that there is no such form.
struct Shifted {
    Expr value;
    int amount = 0;
};

Shifted as_shifted(Expr e) {
    const int64_t number = e->op == Op::ShiftRight || e->op == Op::Div ? as_int(e->args[1]).value_or(0) : 0;
    if (number > 0 && e->op == Op::ShiftRight && number < e->type.bits) {
        return {e->args[0], static_cast<int>(number)};
    }
    if (number > 1 && e->op == Op::Div && std::has_single_bit(static_cast<uint64_t>(number))) {
        return {e->args[0], std::countr_zero(static_cast<uint64_t>(number))};
    }
    return {e};
}

/// (x >> n) + (x >> (n - 1) & 1), which is how `rounding_shift_right` is written out.
Shifted as_carry_rounded(Expr e) {
    if (e->op != Op::Add || e->args[1]->op != Op::BitAnd || as_int(e->args[1]->args[1]) != 1) {
        return {e};
    }
    const Shifted whole = as_shifted(e->args[0]);
    const Expr last = e->args[1]->args[0];
    const Shifted dropped = whole.amount == 1 ? Shifted{last} : as_shifted(last);
    return dropped.value == whole.value && dropped.amount == whole.amount - 1 ? whole : Shifted{e};
}

/// That, or (x + half) >> n.
Shifted as_rounded(Expr e) {
    const auto [sum, amount] = as_shifted(e);
    if (amount > 0 && is_exact(sum, Op::Add) && as_int(sum->args[1]) == int64_t{1} << (amount - 1)) {
        return {sum->args[0], amount};
    }
    return as_carry_rounded(e);
}

/// Without the clamps at the ends of the type.
Expr unsaturated(Expr e, Type type) {
    while ((e->op == Op::Min && as_int(e->args[1]) == Scalar::highest(type.element()).payload) ||
           (e->op == Op::Max && as_int(e->args[1]) == Scalar::lowest(type.element()).payload)) {
        e = e->args[0];
    }
    return e;
}

bool is_sum(Expr e) {
    return e->op == Op::Add || e->op == Op::Sub;
}

/// Whether the low bits of its result follow from those of its operands.
bool needs_only_low_bits(Op op) {
    return op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::ShiftLeft || op == Op::BitAnd ||
           op == Op::BitOr || op == Op::BitXor;
}

} // namespace

std::optional<Value> Narrowing::rewrite(Expr e) {
    if (!e->type.is_vector() || !e->type.is_integer()) {
        return std::nullopt;
    }
    if (e->op == Op::Cast) {
        return rewrite_cast(e);
    }
    if (e->op == Op::Mul) {
        return rewrite_product(e);
    }
    const int half = e->type.bits / 2;
    if (const std::optional<Idiom> idiom = find_idiom(e, half)) {
        return cast(e->type, make(*idiom));
    }
    const bool is_long_sum = is_sum(e) && std::ranges::any_of(e->args, is_sum);
    if (is_long_sum && half >= narrowest_product && e->type.bits * e->type.lanes >= bits_worth_halving) {
        for (const Type type : types_of_width(half, e->type.lanes)) {
            if (narrows_exactly(e, type)) {
                return cast(e->type, narrowed(e, type));
            }
        }
    }
    return rewrite_rounding(e);
}

void Narrowing::forget() {
    narrows_.clear();
    made_.clear();
}

std::optional<Value> Narrowing::rewrite_cast(Expr e) {
    const Expr wider = e->args[0];
    for (int bits = e->type.bits; wider->type.is_integer() && bits < wider->type.bits; bits *= 2) {
        if (narrows(wider, bits)) {
            return cast(e->type, narrowed(wider, types_of_width(bits, e->type.lanes)[0]));
        }
    }
    return std::nullopt;
}

/// LLVM finds a widening product only if it sees both casts, and one is often hoisted out of the loop.
std::optional<Value> Narrowing::rewrite_product(Expr e) {
    const int half = e->type.bits / 2;
    const std::optional<Type> type =
        half >= narrowest_product && !as_int(e->args[1]) ? operand_type(e, half) : std::nullopt;
    if (!type) {
        return std::nullopt;
    }
    return builder_.pure({.code = Code::Fixed,
                          .type = e->type,
                          .operands = {narrowed(e->args[0], *type), narrowed(e->args[1], *type)},
                          .payload = static_cast<int64_t>(FixedPoint::WideningProduct)});
}

std::optional<Value> Narrowing::rewrite_rounding(Expr e) {
    const auto [value, amount] = as_carry_rounded(e);
    if (amount == 0) {
        return std::nullopt;
    }
    return builder_.pure({.code = Code::Fixed,
                          .type = e->type,
                          .operands = {plain_(value), constant(e->type, amount)},
                          .payload = static_cast<int64_t>(FixedPoint::RoundingShift)});
}

bool Narrowing::narrows(Expr e, int bits) {
    if (e->type.bits <= bits || e->op == Op::Broadcast) {
        return true;
    }
    const Key key{e->id.index, bits};
    if (const auto known = narrows_.find(key); known != narrows_.end()) {
        return known->second;
    }
    const bool result = find_idiom(e, bits) || operation_narrows(e, bits);
    return narrows_[key] = result;
}

bool Narrowing::operation_narrows(Expr e, int bits) {
    const auto operands_narrow = [&] { return narrows(e->args[0], bits) && narrows(e->args[1], bits); };
    const auto is_by_constant = [&](int64_t most) {
        const int64_t number = as_int(e->args[1]).value_or(0);
        return bits >= narrowest_product && number > 0 && number <= most;
    };
    switch (e->op) {
    case Op::Cast:
        return is_integer_cast(e) && narrows(e->args[0], bits);
    case Op::Mul:
        return bits >= narrowest_product && operands_narrow();
    case Op::ShiftLeft:
        return is_by_constant(bits - 1) && operands_narrow();
    case Op::ShiftRight:
        return is_by_constant(bits - 1) && operand_type(e, bits);
    case Op::Div:
    case Op::Mod:
        return is_by_constant(Facts::no_high) && operand_type(e, bits);
    case Op::Min:
    case Op::Max:
    case Op::Abs:
    case Op::AbsDiff:
        return operand_type(e, bits).has_value();
    default:
        return needs_only_low_bits(e->op) && operands_narrow();
    }
}

bool Narrowing::narrows_exactly(Expr e, Type type) {
    return type_holds(type, e) && narrows(e, type.bits);
}

std::optional<Type> Narrowing::operand_type(Expr e, int bits) {
    for (const Type type : types_of_width(bits, e->type.lanes)) {
        if (std::ranges::all_of(e->args, [&](Expr operand) { return narrows_exactly(operand, type); })) {
            return type;
        }
    }
    return std::nullopt;
}

std::optional<Narrowing::Idiom> Narrowing::find_idiom(Expr e, int bits) {
    const bool may_be_one =
        e->op == Op::Min || e->op == Op::Max || as_shifted(e).amount > 0 || as_rounded(e).amount > 0;
    for (int width = 8; may_be_one && width <= bits; width *= 2) {
        for (const Type type : types_of_width(width, e->type.lanes)) {
            if (std::optional<Idiom> sum = as_sum_idiom(e, type)) {
                return sum;
            }
            if (std::optional<Idiom> product = as_product_idiom(e, type)) {
                return product;
            }
        }
    }
    return std::nullopt;
}

std::optional<Narrowing::Idiom> Narrowing::as_sum_idiom(Expr e, Type type) {
    const auto of = [&](FixedPoint kind, Expr sum) -> std::optional<Idiom> {
        if (!is_sum(sum) || !is_exact(sum, sum->op) || !narrows_exactly(sum->args[0], type) ||
            !narrows_exactly(sum->args[1], type)) {
            return std::nullopt;
        }
        return Idiom{kind, type, sum->args[0], sum->args[1]};
    };
    if (const Expr sum = unsaturated(e, type); sum != e && type_holds(type, e)) {
        return of(sum->op == Op::Add ? FixedPoint::SaturatingAdd : FixedPoint::SaturatingSub, sum);
    }
    if (const auto [sum, amount] = as_rounded(e); amount == 1 && sum->op == Op::Add) {
        return of(FixedPoint::RoundedAverage, sum);
    }
    const auto [sum, amount] = as_shifted(e);
    return amount == 1 && sum->op == Op::Add ? of(FixedPoint::Average, sum) : std::nullopt;
}

/// These save so much that their operands may as well be computed wide.
std::optional<Narrowing::Idiom> Narrowing::as_product_idiom(Expr e, Type type) {
    const auto is_product = [&](Expr product) {
        return type.bits >= narrowest_product && is_exact(product, Op::Mul) && type_holds(type, product->args[0]) &&
               type_holds(type, product->args[1]);
    };
    if (const auto [product, amount] = as_rounded(unsaturated(e, type));
        amount == type.bits - 1 && type.is_int() && type_holds(type, e) && is_product(product)) {
        return Idiom{FixedPoint::RoundedProduct, type, product->args[0], product->args[1]};
    }
    if (const auto [product, amount] = as_shifted(e);
        amount >= type.bits && amount < 2 * type.bits && is_product(product)) {
        return Idiom{FixedPoint::HighProduct, type, product->args[0], product->args[1], amount - type.bits};
    }
    return std::nullopt;
}

Value Narrowing::narrowed(Expr e, Type type) {
    const Key key{e->id.index, type.bits};
    if (const auto known = made_.find(key); known != made_.end()) {
        return cast(type, known->second);
    }
    const Source outer = std::exchange(builder_.source, {builder_.source.stmt, e->id});
    const Value made = make_narrowed(e, type);
    builder_.source = outer;
    return cast(type, made_[key] = made);
}

/// Of the type's width, but of either sign.
Value Narrowing::make_narrowed(Expr e, Type type) {
    if (e->op == Op::Broadcast) {
        return builder_.compute(Op::Broadcast, type, {narrowed(e->args[0], type.element())});
    }
    if (is_integer_cast(e) && e->type.bits > type.bits) {
        return narrowed(e->args[0], type);
    }
    if (e->type.bits <= type.bits || !e->type.is_vector() || !narrows(e, type.bits)) {
        return cast(type, plain_(e));
    }
    if (const std::optional<Idiom> idiom = find_idiom(e, type.bits)) {
        return cast(type, make(*idiom));
    }
    type = needs_only_low_bits(e->op) ? type : operand_type(e, type.bits).value_or(type);
    std::vector<Value> operands;
    for (const Expr operand : e->args) {
        operands.push_back(narrowed(operand, type));
    }
    return builder_.compute(e->op, type, std::move(operands));
}

Value Narrowing::make(const Idiom& idiom) {
    const Value result = builder_.pure({.code = Code::Fixed,
                                        .type = idiom.type,
                                        .operands = {narrowed(idiom.a, idiom.type), narrowed(idiom.b, idiom.type)},
                                        .payload = static_cast<int64_t>(idiom.kind)});
    return idiom.shift == 0 ? result
                            : builder_.compute(Op::ShiftRight, idiom.type, {result, constant(idiom.type, idiom.shift)});
}

Value Narrowing::constant(Type type, int64_t number) {
    return builder_.compute(Op::Broadcast, type, {builder_.constant(Scalar::from_int(type.element(), number))});
}

} // namespace lw::machine
