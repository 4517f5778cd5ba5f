#include "engine/pipeline/algorithm/writer.h"

#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw {
namespace {

bool is_shift(Op op) {
    return op == Op::ShiftLeft || op == Op::ShiftRight;
}

bool is_comparison(Op op) {
    return op == Op::Equal || op == Op::NotEqual || op == Op::Less || op == Op::LessEqual;
}

Type promoted(Type a, Type b) {
    if (a.is_float() != b.is_float()) {
        return a.is_float() ? a : b;
    }
    if (a.is_int() == b.is_int()) {
        return a.bits >= b.bits ? a : b;
    }
    return Type::signed_int(std::max(a.bits, b.bits));
}

} // namespace

bool represents(Type wide, Type narrow) {
    if (wide.is_float()) {
        return narrow.bits <= (narrow.is_float() ? wide.bits : wide.bits / 2);
    }
    if (narrow.is_float() || (narrow.is_int() && !wide.is_int())) {
        return false;
    }
    return wide.is_int() == narrow.is_int() ? narrow.bits <= wide.bits : narrow.bits < wide.bits;
}

bool represents(Type type, Scalar value) {
    const Scalar converted = value.cast_to(type);
    return converted.cast_to(value.type) == value && (converted.to_double() < 0) == (value.to_double() < 0);
}

bool casts_losslessly(Type type, Expr e) {
    if (represents(type, e->type)) {
        return true;
    }
    if (e->op == Op::Constant) {
        return represents(type, e->scalar());
    }
    if (e->op == Op::Cast) {
        return represents(e->type, e->args[0]->type) && casts_losslessly(type, e->args[0]);
    }
    if (type.is_integer() && e->type.is_integer() && (e->op == Op::Add || e->op == Op::Sub || e->op == Op::Mul)) {
        const Facts facts = simplify(e)->facts;
        return facts.bounded() && represents(type, Scalar::from_int(Type::signed_int(64), facts.low)) &&
               represents(type, Scalar::from_int(Type::signed_int(64), facts.high));
    }
    return false;
}

std::string cpp_name(Type type) {
    if (type.is_float()) {
        return type.bits == 32 ? "float" : "double";
    }
    return to_string(type) + (type.is_bool() ? "" : "_t");
}

Expr Writer::node(Op op, Type type, std::initializer_list<Expr> args) const {
    return algorithm_.node(origin_, op, type, {args.begin(), args.size()});
}

Expr Writer::constant(Scalar value) const {
    return algorithm_.node(origin_, Op::Constant, value.type, {}, value.payload);
}

Expr Writer::literal_beside(Op op, Expr other, int64_t value) const {
    const Type type =
        is_shift(op) && other->type.is_integer() && value < 0 ? Type::signed_int(other->type.bits) : other->type;
    if (!represents(type, Scalar::from_int(Type::signed_int(64), value))) {
        throw Rejection(span(), "{} does not fit in {}, the type of the other operand of '{}'", value, to_string(type),
                        spelling(op))
            .note({}, "an integer literal takes the other operand's type, so cast that operand to a wider one");
    }
    return number(type, value);
}

Expr Writer::cast(Type type, Expr e) const {
    if (e->type == type) {
        return e;
    }
    // Halide folds these at once, and `select` and `clamp` then see a constant.
    return e->op == Op::Constant ? constant(e->scalar().cast_to(type)) : node(Op::Cast, type, {e});
}

void Writer::promote(Expr& a, Expr& b) const {
    const Type type = promoted(a->type, b->type);
    a = cast(type, a);
    b = cast(type, b);
}

void Writer::require_bool(Expr e, std::string_view role) const {
    if (!e->type.is_bool()) {
        throw Rejection(span(), "{} must be bool, but it is {}", role, to_string(e->type))
            .note(algorithm_.ir().span(e->origin), "compare this with something, as in `!= 0`");
    }
}

Expr Writer::condition(Expr e, std::string_view function) const {
    if (!e->type.is_bool() && !is_int_constant(e)) {
        require_bool(e, fmt::format("the condition of '{}'", function));
    }
    return cast(Type::boolean(), e);
}

/// To Halide a bool is an unsigned integer of one bit. In our IR it takes logical operators only.
Expr Writer::on_bools(Op op, Expr a, Expr b) const {
    const Type type = Type::boolean();
    switch (op) {
    case Op::BitAnd:
    case Op::Mul:
    case Op::Div:
    case Op::Min:
        return node(Op::And, type, {a, b});
    case Op::BitOr:
    case Op::Max:
        return node(Op::Or, type, {a, b});
    case Op::BitXor:
    case Op::Add:
    case Op::Sub:
        return node(Op::NotEqual, type, {a, b});
    case Op::Less:
        return node(Op::And, type, {logical_not(a), b});
    case Op::LessEqual:
        return node(Op::Or, type, {logical_not(a), b});
    case Op::Mod:
        return number(type, 0);
    case Op::ShiftLeft:
    case Op::ShiftRight:
        return node(Op::And, type, {a, logical_not(b)});
    default:
        return node(op, type, {a, b});
    }
}

/// Each side keeps its signedness, and takes the greater width.
Expr Writer::on_bits(Op op, Expr a, Expr b) const {
    if (a->type.is_float() || b->type.is_float()) {
        throw Rejection(span(), "'{}' needs integers, but is given {} and {}{}", spelling(op), to_string(a->type),
                        to_string(b->type), op == Op::BitXor ? "; it works on bits, and a power is pow(x, n)" : "");
    }
    if (!is_shift(op) && a->type.is_int() != b->type.is_int()) {
        throw Rejection(span(), "'{}' needs both sides signed or both unsigned, but is given {} and {}", spelling(op),
                        to_string(a->type), to_string(b->type));
    }
    const int bits = std::max(a->type.bits, b->type.bits);
    const auto widen = [&](Expr e) {
        return cast(e->type.is_int() ? Type::signed_int(bits) : Type::unsigned_int(bits), e);
    };
    const Expr left = widen(a);
    return node(op, left->type, {left, widen(b)});
}

Expr Writer::binary(Op op, Expr a, Expr b) const {
    if (a->type.is_bool() && b->type.is_bool()) {
        return on_bools(op, a, b);
    }
    if (op == Op::And || op == Op::Or) {
        require_bool(a->type.is_bool() ? b : a, fmt::format("each side of '{}'", spelling(op)));
    }
    if (is_shift(op) || op == Op::BitAnd || op == Op::BitOr || op == Op::BitXor) {
        return on_bits(op, a, b);
    }
    promote(a, b);
    return node(op, is_comparison(op) ? Type::boolean() : a->type, {a, b});
}

Expr Writer::negate(Expr e) const {
    return binary(Op::Sub, number(e->type, 0), e);
}

Expr Writer::logical_not(Expr e) const {
    require_bool(e, "the operand of '!'");
    return node(Op::Not, e->type, {e});
}

Expr Writer::bitwise_not(Expr e) const {
    if (e->type.is_float()) {
        throw Rejection(span(), "'~' needs an integer, but is given {}", to_string(e->type));
    }
    return node(e->type.is_bool() ? Op::Not : Op::BitNot, e->type, {e});
}

Expr Writer::select(Expr condition, Expr then, Expr otherwise) const {
    condition = this->condition(condition, "select");
    if (is_int_constant(then)) {
        then = cast(otherwise->type, then);
    }
    if (is_int_constant(otherwise)) {
        otherwise = cast(then->type, otherwise);
    }
    if (then->type != otherwise->type) {
        const Ir& ir = algorithm_.ir();
        const Type wider = promoted(then->type, otherwise->type);
        Rejection rejection(span(), "the values of 'select' must have one type, but are {} and {}",
                            to_string(then->type), to_string(otherwise->type));
        rejection.diagnostic.note(ir.span(then->origin), "this is {}", to_string(then->type))
            .note(ir.span(otherwise->origin), "this is {}", to_string(otherwise->type));
        const bool casts_first = otherwise->type == wider;
        throw algorithm_.with_cast(std::move(rejection), casts_first ? then : otherwise, origin_,
                                   casts_first ? wider : then->type);
    }
    return node(Op::Select, then->type, {condition, then, otherwise});
}

Tuple Writer::select(Expr condition, const Tuple& then, const Tuple& otherwise) const {
    return select(Tuple(then.size(), condition), then, otherwise);
}

Tuple Writer::select(const Tuple& conditions, const Tuple& then, const Tuple& otherwise) const {
    if (then.size() != otherwise.size() || then.size() != conditions.size()) {
        throw Rejection(span(), "the Tuples of 'select' must have one size, but have {} and {} values", then.size(),
                        then.size() != otherwise.size() ? otherwise.size() : conditions.size());
    }
    Tuple chosen(then.size());
    for (size_t i = 0; i < then.size(); i++) {
        chosen[i] = select(conditions[i], then[i], otherwise[i]);
    }
    return chosen;
}

Expr Writer::clamp(Expr value, Expr low, Expr high) const {
    for (const Expr end : {low, high}) {
        if (!casts_losslessly(value->type, end)) {
            throw Rejection(span(), "'clamp' is given a value of {}, but a limit of {} that may not fit in it",
                            to_string(value->type), to_string(end->type))
                .note(algorithm_.ir().span(end->origin), "cast this limit, or the value");
        }
    }
    const Expr capped = binary(Op::Min, value, cast(value->type, high));
    return binary(Op::Max, capped, cast(value->type, low));
}

} // namespace lw
