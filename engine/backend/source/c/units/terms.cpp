#include "engine/backend/source/c/units/terms.h"

#include "engine/backend/source/printer.h"
#include "engine/ir/print/c_literal.h"

#include <fmt/core.h>

#include <bit>

namespace lw::source::c {

Type padded(Type type) {
    return type.with_lanes(std::bit_ceil(type.lanes));
}

std::string listed_operands(size_t count, size_t first) {
    std::string list;
    for (size_t i = 0; i < count; ++i) {
        list += fmt::format("{}${}", i > 0 ? ", " : "", first + i);
    }
    return list;
}

Value Terms::literal(Scalar value) {
    // An index has a wide operand beside it, and reads better without a suffix.
    const bool fits_int = value.type.is_int() && value.payload > INT32_MIN && value.payload <= INT32_MAX;
    const std::string text = c_literal(fits_int ? Scalar{Type::index(), value.payload} : value);
    Value& made = literals_[{text, type_name(value.type)}];
    if (!made) {
        made = draft_.symbol({}, value.type);
        draft_[made].pattern = text;
        draft_[made].binding = text[0] == '-' ? Binding::Unary : Binding::Atom;
    }
    return made;
}

Value Terms::splat(Type type, Value scalar) {
    if (!type.is_vector()) {
        return scalar;
    }
    const Draft::Node& node = draft_[scalar];
    if (node.pattern.empty() || !node.operands.empty()) {
        return repeated(call({"splat", type}, type, {scalar}));
    }
    // Without operands it never gets a name, and so stays where the compiler sees that it is constant.
    library_.use(type);
    return draft_.pure(type, Binding::Atom, fmt::format("{}({})", library_.use({"splat", type}), node.pattern));
}

Value Terms::infix(Type result, Value a, std::string_view symbol, Value b) {
    return draft_.pure(result, binding_of(symbol), fmt::format("@0 {} @1", symbol), {a, b});
}

Value Terms::repeated(Value value) {
    draft_[value].is_repeated = true;
    return value;
}

Value Terms::plus(Value a, Value b) {
    if (!a || !b) {
        return a ? a : b;
    }
    // Brackets around a sum that is added would say nothing.
    const bool is_sum = draft_[b].binding == Binding::Sum;
    return repeated(draft_.pure(Type::signed_int(64), Binding::Sum, is_sum ? "@0 + $1" : "@0 + @1", {a, b}));
}

Value Terms::plus(Value index, int64_t constant) {
    if (!index || constant == 0) {
        return index ? index : integer(constant);
    }
    return repeated(infix(Type::signed_int(64), index, constant < 0 ? "-" : "+", integer(std::abs(constant))));
}

std::string Terms::call_pattern(const Function& function, size_t operands) {
    return fmt::format("{}({})", library_.use(function), listed_operands(operands));
}

Value Terms::call(const Function& function, Type result, std::vector<Value> operands) {
    std::string pattern = call_pattern(function, operands.size());
    if (!result.is_vector()) {
        return draft_.pure(result, Binding::Atom, std::move(pattern), std::move(operands));
    }
    // As a read, it stays inside its parallel loop, whose threads would else fetch it from memory at each use.
    library_.use(result);
    return draft_.read(result, Binding::Atom, std::move(pattern), std::move(operands), std::nullopt);
}

Value Terms::call(std::string_view word, std::vector<Value> operands) {
    const Type type = type_of(operands[0]);
    return call({std::string(word), type}, type, std::move(operands));
}

Value Terms::convert(Type to, Value value) {
    const Type from = type_of(value);
    if (from == to) {
        return value;
    }
    return to.is_vector() ? call({"convert", to, from}, to, {value})
                          : draft_.pure(to, Binding::Unary, fmt::format("({})@0", type_name(to)), {value});
}

Value Terms::number_of(Type to, Value truth) {
    if (!to.is_vector()) {
        return convert(to, truth);
    }
    const Value mask = mask_for(to, truth);
    return convert(to, call("and", {mask, constant(type_of(mask), 1)}));
}

Value Terms::truth_of(Value number) {
    const Type type = type_of(number);
    const Value zero = constant(type, 0);
    return type.is_vector() ? call({"not_equal", type}, mask_of(type), {number, zero})
                            : infix(Type::boolean(), number, "!=", zero);
}

} // namespace lw::source::c
