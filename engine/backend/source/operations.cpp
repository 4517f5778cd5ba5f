#include "engine/backend/source/operations.h"

#include "engine/backend/source/printer.h"

#include "engine/ir/facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace lw::source {
namespace {

constexpr Type uint32 = Type::unsigned_int(32);

bool is_comparison(Op op) {
    return op >= Op::Equal && op <= Op::LessEqual;
}

Type unsigned_register(Type type) {
    return Type::unsigned_int(std::max<int>(type.bits, 32));
}

} // namespace

Value Operations::literal(Scalar value) {
    value.type = in_register(value.type);
    std::string text = dialect_.literal(value);
    const Binding binding = text.starts_with('-') ? Binding::Unary : Binding::Atom;
    const Value made = draft_.pure(value.type, binding, std::move(text));
    constants_.emplace(made, value);
    return made;
}

std::optional<Scalar> Operations::constant(Value value) const {
    const auto found = constants_.find(value);
    return found != constants_.end() ? std::optional(found->second) : std::nullopt;
}

Value Operations::infix(Value a, std::string_view symbol, Value b) {
    const Binding binding = binding_of(symbol);
    const Type type = binding == Binding::Compare ? Type::boolean() : draft_[a].type;
    const bool is_exact = type.is_float() && rules_.is_exact;
    const std::string_view function = is_exact && symbol == "*" ? dialect_.exact_product(type) : "";
    const Value made = function.empty() ? draft_.pure(type, binding, fmt::format("@0 {} @1", symbol), {a, b})
                                        : draft_.pure(type, Binding::Atom, fmt::format("{}($0, $1)", function), {a, b});
    draft_[made].is_exact = is_exact;
    return made;
}

Value Operations::call(std::string_view word, Type result, std::vector<Value> operands) {
    std::string pattern = dialect_.function(word, draft_[operands.back()].type);
    for (size_t i = 0; i < operands.size(); ++i) {
        pattern += fmt::format("{}${}", i == 0 ? "(" : ", ", i);
    }
    return draft_.pure(result, Binding::Atom, pattern + ")", std::move(operands));
}

Value Operations::convert(Type to, Value value) {
    to = in_register(to);
    if (draft_[value].type == to) {
        return value;
    }
    const auto known = constant(value);
    return known ? literal(known->cast_to(to))
                 : draft_.pure(to, Binding::Atom, dialect_.conversion(draft_[value].type, to), {value});
}

Value Operations::select(Value condition, Value then, Value otherwise) {
    if (const auto known = constant(condition)) {
        return known->payload != 0 ? then : otherwise;
    }
    if (const std::string_view pattern = dialect_.conditional(); !pattern.empty()) {
        return draft_.pure(draft_[then].type, Binding::Lanes, std::string(pattern), {condition, then, otherwise});
    }
    return call("select", draft_[then].type, {condition, then, otherwise});
}

Value Operations::same_bits(Type to, Value value) {
    if (draft_[value].type.is_float()) {
        return call("to_bits", to, {value});
    }
    return to.is_float() ? call("from_bits", to, {value}) : convert(to, value);
}

Value Operations::wrap(Type type, Value value) {
    if (type.bits >= 32) {
        return convert(type, value);
    }
    if (const auto known = constant(value)) {
        return literal(known->cast_to(type));
    }
    const Value made = call(short_name(type), in_register(type), {value});
    wraps_.emplace(made, type.bits);
    return made;
}

Value Operations::unwrapped(Type type, Value value) {
    if (draft_[value].type.is_int() && !dialect_.wraps_signed_integers()) {
        return value;
    }
    const auto found = wraps_.find(value);
    const bool can_skip = found != wraps_.end() && found->second >= type.bits && !draft_[value].must_be_named;
    return can_skip ? convert(draft_[value].type, draft_[value].operands[0]) : value;
}

Value Operations::apply(Op op, Type result, std::span<const Operand> operands) {
    const Operand& a = operands.front();
    const Operand& b = operands.back();
    // The lanes of a constant ramp get here. Left to the language's compiler, they would fold with its meaning.
    if (std::ranges::all_of(operands, [&](const Operand& operand) { return constants_.contains(operand.value); })) {
        std::vector<Scalar> scalars;
        for (const Operand& operand : operands) {
            scalars.push_back({operand.type, constants_.at(operand.value).payload});
        }
        return literal(compute(op, result, scalars));
    }
    switch (op) {
    case Op::Likely:
        return a.value;
    case Op::Cast:
        return cast(result, a);
    case Op::Reinterpret:
        if (a.type.is_float() == result.is_float()) {
            return cast(result, a);
        }
        return a.type.is_float() ? convert(result, same_bits(unsigned_register(result), a.value))
                                 : same_bits(result, convert(unsigned_register(result), a.value));
    case Op::Select:
        return select(a.value, operands[1].value, b.value);
    default:
        break;
    }
    if (a.type.is_bool()) {
        return on_bools(op, result, operands);
    }
    if (is_comparison(op)) {
        return infix(a.value, spelling(op), b.value);
    }
    return a.type.is_float() ? on_floats(op, a.value, b.value) : on_integers(op, result, a, b);
}

Value Operations::on_bools(Op op, Type result, std::span<const Operand> operands) {
    const Value a = operands.front().value;
    const Value b = operands.back().value;
    switch (op) {
    case Op::And:
    case Op::BitAnd:
    case Op::Min:
        return infix(a, "&&", b);
    case Op::Or:
    case Op::BitOr:
    case Op::Max:
        return infix(a, "||", b);
    case Op::Not:
    case Op::BitNot:
    case Op::LeadingZeros:
    case Op::TrailingZeros:
        return draft_.pure(result, Binding::Unary, "!@0", {a});
    case Op::Equal:
        return infix(a, "==", b);
    case Op::NotEqual:
    case Op::BitXor:
        return infix(a, "!=", b);
    case Op::ShiftLeft:
    case Op::ShiftRight:
        return select(cast(result, operands.back()), literal(result, 0), a);
    default:
        std::vector<Operand> numbers;
        for (const Operand& operand : operands) {
            numbers.push_back({convert(uint32, operand.value), uint32, {0, 1}});
        }
        return is_comparison(op) ? apply(op, result, numbers) : cast(result, {apply(op, uint32, numbers), uint32});
    }
}

Value Operations::on_floats(Op op, Value a, Value b) {
    const Type type = draft_[a].type;
    switch (op) {
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
        return infix(a, spelling(op), b);
    case Op::Div:
        // Lavapipe takes a division by a constant zero to have no value.
        if (const auto divisor = constant(b); divisor && divisor->to_double() == 0) {
            return infix(a, "*", literal(Scalar::from_double(type, std::copysign(HUGE_VAL, divisor->to_double()))));
        }
        return rules_.may_use_reciprocals ? infix(a, "*", infix(literal(type, 1), "/", b)) : infix(a, "/", b);
    case Op::Mod:
        return infix(a, "-", infix(b, "*", call("floor", type, {infix(a, "/", b)})));
    case Op::Min:
    case Op::Max:
        return call(fmt::format("{}{}", rules_.keeps_nan ? "" : "fast_", spelling(op)), type, {a, b});
    case Op::AbsDiff:
        return call("abs", type, {infix(a, "-", b)});
    case Op::Pow:
    case Op::Atan2:
        return call(spelling(op), type, {a, b});
    default:
        return call(spelling(op), type, {a});
    }
}

Value Operations::on_integers(Op op, Type result, const Operand& a, const Operand& b) {
    const Type type = in_register(a.type);
    switch (op) {
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
        if (cannot_wrap(op, result, a.facts, b.facts)) {
            return infix(a.value, spelling(op), b.value);
        }
        return wrap(result, infix(unwrapped(result, a.value), spelling(op), unwrapped(result, b.value)));
    case Op::Div:
    case Op::Mod:
        return divide(op, a, b);
    case Op::Min:
    case Op::Max:
        return call(spelling(op), type, {a.value, b.value});
    case Op::And:
    case Op::BitAnd:
        return infix(a.value, "&", b.value);
    case Op::Or:
    case Op::BitOr:
        return infix(a.value, "|", b.value);
    case Op::BitXor:
        return infix(a.value, "^", b.value);
    case Op::Not:
    case Op::BitNot:
        return wrap(result, draft_.pure(type, Binding::Unary, "~@0", {unwrapped(result, a.value)}));
    case Op::ShiftLeft:
    case Op::ShiftRight:
        return shift(op == Op::ShiftLeft, a, b);
    case Op::Abs:
        return convert(result, type.is_int() ? call("abs", type, {a.value}) : a.value);
    case Op::AbsDiff:
        return infix(convert(result, call("max", type, {a.value, b.value})), "-",
                     convert(result, call("min", type, {a.value, b.value})));
    default:
        return convert(result, count_bits(op, a));
    }
}

Value Operations::cast(Type to, const Operand& from) {
    if (to == from.type) {
        return from.value;
    }
    if (to.is_bool()) {
        return infix(from.value, "!=", literal(from.type, 0));
    }
    if (from.type.is_float()) {
        return to.is_float() ? convert(to, from.value) : saturate(to, from.value);
    }
    if (to.is_float() || from.type.is_bool() || fits(from.facts, from.type, to)) {
        return convert(to, from.value);
    }
    return wrap(to, unwrapped(to, from.value));
}

Value Operations::saturate(Type to, Value value) {
    const Type from = draft_[value].type;
    const Scalar lowest = Scalar::lowest(to);
    const Scalar highest = Scalar::highest(to);
    // Processors convert to a signed integer faster.
    const Value inside = convert(to, to.bits < 32 ? convert(Type::index(), value) : value);
    const Value capped = select(infix(value, "<", literal(highest.cast_to(from))), inside, literal(highest));
    return select(infix(value, ">", literal(lowest.cast_to(from))), capped, literal(lowest));
}

Value Operations::divide(Op op, const Operand& a, const Operand& b) {
    const Type type = in_register(a.type);
    const auto divisor = constant(b.value);
    if (divisor && divisor->payload > 0 && std::has_single_bit(static_cast<uint64_t>(divisor->payload))) {
        const int bits = std::countr_zero(static_cast<uint64_t>(divisor->payload));
        return op == Op::Div ? infix(a.value, ">>", literal(Type::index(), bits))
                             : infix(a.value, "&", literal(type, divisor->payload - 1));
    }
    const bool is_positive = divisor ? divisor->payload > 0 : b.facts.low > 0;
    if (is_positive && (type.is_uint() || a.facts.low >= 0)) {
        return infix(a.value, spelling(op), b.value);
    }
    const Value result = call(op == Op::Div ? "div" : "mod", type, {a.value, b.value});
    // The lowest value over -1 does not fit.
    return op == Op::Div && type.is_int() && !is_positive ? wrap(a.type, result) : result;
}

Value Operations::shift(bool left, const Operand& value, const Operand& amount) {
    if (amount.facts.within(0, in_register(value.type).bits - 1)) {
        const Value distance = convert(Type::index(), amount.value);
        return left ? wrap(value.type, infix(unwrapped(value.type, value.value), "<<", distance))
                    : infix(value.value, ">>", distance);
    }
    const Type size = unsigned_register(amount.type);
    const Value forward = shift_any_distance(left, value, convert(size, amount.value));
    if (!amount.type.is_int() || amount.facts.low >= 0) {
        return forward;
    }
    const Value reversed = infix(literal(size, 0), "-", convert(size, amount.value));
    return select(infix(amount.value, "<", literal(amount.type, 0)), shift_any_distance(!left, value, reversed),
                  forward);
}

Value Operations::shift_any_distance(bool left, const Operand& value, Value distance) {
    const Type size = draft_[distance].type;
    const Value furthest = literal(size, in_register(value.type).bits - 1);
    const Value shifted =
        infix(value.value, left ? "<<" : ">>", convert(Type::index(), call("min", size, {distance, furthest})));
    if (!left && value.type.is_int()) {
        return shifted;
    }
    return select(infix(distance, "<=", furthest), left ? wrap(value.type, shifted) : shifted, literal(value.type, 0));
}

Value Operations::count_bits(Op op, const Operand& operand) {
    const int width = operand.type.bits;
    const Value bits = cast(Type::unsigned_int(width), operand);
    const Type count = Type::index();
    if (op == Op::Popcount) {
        return call("count_bits", count, {bits});
    }
    // Both give -1 for zero.
    if (op == Op::LeadingZeros) {
        return infix(literal(count, width - 1), "-", call("highest_bit", count, {bits}));
    }
    return call("min", uint32, {convert(uint32, call("lowest_bit", count, {bits})), literal(uint32, width)});
}

} // namespace lw::source
