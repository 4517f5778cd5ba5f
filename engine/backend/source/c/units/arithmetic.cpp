#include "engine/backend/source/c/units/arithmetic.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace lw::source::c {

using machine::Code;
using machine::FixedPoint;
using machine::Instruction;

namespace {

bool is_comparison(Op op) {
    return op >= Op::Equal && op <= Op::LessEqual;
}

bool is_bitwise(Op op) {
    return op == Op::BitAnd || op == Op::BitOr || op == Op::BitXor;
}

Type unsigned_like(Type type) {
    return Type::unsigned_int(type.bits).with_lanes(type.lanes);
}

} // namespace

std::string word_for(Op op) {
    static const std::map<Op, std::string> words = {
        {Op::Add, "add"},
        {Op::Sub, "sub"},
        {Op::Mul, "mul"},
        {Op::Div, "div"},
        {Op::Mod, "mod"},
        {Op::Equal, "equal"},
        {Op::NotEqual, "not_equal"},
        {Op::Less, "less"},
        {Op::LessEqual, "less_equal"},
        {Op::And, "and"},
        {Op::Or, "or"},
        {Op::Not, "not"},
        {Op::BitAnd, "and"},
        {Op::BitOr, "or"},
        {Op::BitXor, "xor"},
        {Op::BitNot, "not"},
        {Op::ShiftLeft, "shift_left"},
        {Op::ShiftRight, "shift_right"},
    };
    const auto found = words.find(op);
    return found != words.end() ? found->second : std::string(spelling(op));
}

Held Arithmetic::write(machine::Value at) {
    const Instruction& instruction = unit_[at];
    const Type type = padded(instruction.type);
    switch (instruction.code) {
    case Code::Count:
        return {terms_.repeated(terms_.call({"bounded_product", type}, type, operands(instruction)))};
    case Code::Fixed:
        return {fixed_point(instruction)};
    case Code::Dot:
        return {dot(instruction)};
    case Code::Reduce:
        return {reduce(instruction)};
    case Code::Steps:
        return {terms_.call({"ramp", type}, type, {terms_.integer(0), operand(instruction, 0)})};
    case Code::Interleave:
        return {interleave(instruction)};
    default:
        break;
    }
    const Held& first = unit_.held(instruction.operands[0]);
    if (instruction.op == Op::Cast && type == machine::wide && first.wide) {
        return {first.wide};
    }
    const bool narrows_index = instruction.op == Op::Cast && type == Type::index() && is_index(instruction.operands[0]);
    const Value computed = compute(at);
    const Value result = type.is_bool() ? computed : terms_.convert(type, computed);
    return {.value = narrows_index || is_about_indices(at) ? terms_.repeated(result) : result,
            .wide = narrows_index ? first.value : Value{}};
}

Value Arithmetic::operand(const Instruction& instruction, size_t position) const {
    return unit_.held(instruction.operands[position]).value;
}

std::vector<Value> Arithmetic::operands(const Instruction& instruction) const {
    std::vector<Value> values;
    values.reserve(instruction.operands.size());
    for (const machine::Value each : instruction.operands) {
        values.push_back(unit_.held(each).value);
    }
    return values;
}

Type Arithmetic::operand_type(const Instruction& instruction, size_t position) const {
    return unit_[instruction.operands[position]].type;
}

bool Arithmetic::is_index(machine::Value at) const {
    const Instruction& instruction = unit_[at];
    if (instruction.code == Code::Argument) {
        return unit_.held(at).is_index;
    }
    const ExprId expr = unit_.source(at).expr;
    return instruction.type == machine::wide && !instruction.reads() && instruction.code != Code::Attempt &&
           instruction.op != Op::Reinterpret && !(expr && ir_[expr]->type.bits == 64);
}

bool Arithmetic::is_about_indices(machine::Value at) const {
    const Instruction& instruction = unit_[at];
    if (instruction.type != Type::boolean()) {
        return is_index(at);
    }
    return std::ranges::all_of(instruction.operands, [&](machine::Value each) {
        return unit_[each].type == machine::wide || terms_.draft()[unit_.held(each).value].is_repeated;
    });
}

bool Arithmetic::stays_in_range(machine::Value at) const {
    const Type type = unit_[at].type;
    const ExprId expr = unit_.source(at).expr;
    return type.is_float() || (type.is_uint() && type.bits >= 32) || is_index(at) ||
           (type == Type::index() && expr && ir_[expr]->type == type && ir_[expr]->op == unit_[at].op &&
            ir_[expr]->facts.within(INT32_MIN + 1, INT32_MAX - 1));
}

Value Arithmetic::compute(machine::Value at) {
    const Instruction& instruction = unit_[at];
    switch (instruction.op) {
    case Op::Cast:
        return cast(instruction);
    case Op::Reinterpret: {
        const Type from = terms_.type_of(operand(instruction, 0));
        const Type to = padded(instruction.type);
        const bool keeps_lanes = from.is_integer() && to.is_integer() && from.lanes == to.lanes;
        return keeps_lanes || from == to || to.is_bool() ? operand(instruction, 0)
                                                         : terms_.call({"bits", to, from}, to, operands(instruction));
    }
    case Op::Broadcast:
        return broadcast(instruction);
    case Op::Select:
        return select(instruction);
    default:
        break;
    }
    if (operand_type(instruction, 0).is_bool()) {
        return on_truths(instruction);
    }
    std::optional<Value> made = by_constant(instruction);
    if (!made && instruction.type.is_vector()) {
        made = instruction.type.is_float() ? fused(instruction) : as_ramp(instruction);
    } else if (!made) {
        made = with_operator(at);
    }
    return made ? *made : on_numbers(instruction.op, operands(instruction));
}

Value Arithmetic::cast(const Instruction& instruction) {
    const Value value = operand(instruction, 0);
    const Type from = padded(operand_type(instruction, 0));
    const Type to = padded(instruction.type);
    if (from.is_bool() || to.is_bool()) {
        return from == to ? value : to.is_bool() ? terms_.truth_of(value) : terms_.number_of(to, value);
    }
    if (from.is_float() && to.is_integer() && instruction.payload != 1) {
        return terms_.call({"saturated", to, from}, to, {value});
    }
    return terms_.convert(to, value);
}

Value Arithmetic::broadcast(const Instruction& instruction) {
    const Type type = padded(instruction.type);
    if (!type.is_bool()) {
        return terms_.splat(type, operand(instruction, 0));
    }
    const Value all_bits = terms_.draft().pure(Type::index(), Binding::Lanes, "@0 ? -1 : 0", operands(instruction));
    return terms_.splat(Type::index().with_lanes(type.lanes), all_bits);
}

Value Arithmetic::select(const Instruction& instruction) {
    const Type type = terms_.type_of(operand(instruction, 1));
    std::vector<Value> values = operands(instruction);
    if (type.is_vector()) {
        return terms_.call({"select", type}, type,
                           {terms_.mask_for(type, values[0]), values[1], terms_.convert(type, values[2])});
    }
    // A choice of two literals would else be an int.
    const bool needs_cast = type.is_int() && type.bits == 64 && unit_.constant(instruction.operands[1]);
    return terms_.draft().pure(type, Binding::Lanes, needs_cast ? "@0 ? (int64_t)@1 : @2" : "@0 ? @1 : @2",
                               std::move(values));
}

Value Arithmetic::on_truths(const Instruction& instruction) {
    const Op op = instruction.op;
    std::vector<Value> values = operands(instruction);
    const bool is_negation = op == Op::Not || op == Op::BitNot;
    const bool is_both = op == Op::And || op == Op::BitAnd || op == Op::Min || op == Op::Mul;
    const bool is_either = op == Op::Or || op == Op::BitOr || op == Op::Max;
    const Type type = padded(instruction.type);
    if (type.is_vector() && (is_negation || is_both || is_either)) {
        return on_numbers(is_negation ? Op::Not : is_both ? Op::And : Op::Or, std::move(values));
    }
    if (is_negation) {
        return terms_.draft().pure(type, Binding::Unary, "!@0", std::move(values));
    }
    if (is_both || is_either) {
        return terms_.infix(type, values[0], is_both ? "&&" : "||", values[1]);
    }
    const Type bytes = in_memory(Type::boolean().with_lanes(type.lanes));
    for (Value& value : values) {
        value = terms_.number_of(bytes, value);
    }
    const Value result = on_numbers(op, std::move(values));
    return is_comparison(op) ? result : terms_.truth_of(terms_.call("and", {result, terms_.constant(bytes, 1)}));
}

Value Arithmetic::on_numbers(Op op, std::vector<Value> values) {
    const Type type = terms_.type_of(values[0]);
    if (type.is_integer() && ((op >= Op::Floor && op <= Op::Trunc) || (op == Op::Abs && type.is_uint()))) {
        return values[0];
    }
    std::string word = word_for(op);
    if (op == Op::ShiftLeft || op == Op::ShiftRight) {
        const Type amount = terms_.type_of(values[1]);
        word = (amount.is_int() ? "signed_" : "") + word;
        values[1] = terms_.convert({amount.code, type.bits, type.lanes}, values[1]);
    } else if (values.size() > 1) {
        values[1] = terms_.convert(type, values[1]);
    }
    const bool is_magnitude = type.is_integer() && (op == Op::Abs || op == Op::AbsDiff);
    const Type result = is_comparison(op) ? mask_of(type) : is_magnitude ? unsigned_like(type) : type;
    return terms_.call({word, type}, result, std::move(values));
}

/// Shifts and divisions.
std::optional<Value> Arithmetic::by_constant(const Instruction& instruction) {
    const Op op = instruction.op;
    const Type type = padded(operand_type(instruction, 0));
    const bool is_shift = op == Op::ShiftLeft || op == Op::ShiftRight;
    const auto constant =
        is_shift || op == Op::Div || op == Op::Mod ? unit_.constant(instruction.operands[1]) : std::nullopt;
    if (!constant || type.is_float() || constant->payload <= 0 || (is_shift && constant->payload >= type.bits)) {
        return std::nullopt;
    }
    const Value value = operand(instruction, 0);
    const auto number = static_cast<uint64_t>(constant->payload);
    if (!is_shift && !std::has_single_bit(number)) {
        return terms_.call(op == Op::Div ? "div_by" : "mod_by", {value, terms_.literal(*constant)});
    }
    if (op == Op::Mod) {
        const Value low_bits = terms_.constant(type, constant->payload - 1);
        return type.is_vector() ? terms_.call("and", {value, low_bits}) : terms_.infix(type, value, "&", low_bits);
    }
    const Value distance = terms_.integer(is_shift ? constant->payload : std::countr_zero(number));
    if (type.is_vector() || op == Op::ShiftLeft) {
        return terms_.call(op == Op::ShiftLeft ? "shl" : "shr", {value, distance});
    }
    return terms_.infix(type, value, ">>", distance);
}

std::optional<Value> Arithmetic::with_operator(machine::Value at) {
    const Instruction& instruction = unit_[at];
    const Op op = instruction.op;
    const Type type = operand_type(instruction, 0);
    const bool is_sum_or_product = op == Op::Add || op == Op::Sub || op == Op::Mul;
    const bool is_safe = is_comparison(op) || is_bitwise(op) || (is_sum_or_product && stays_in_range(at)) ||
                         (op == Op::Div && type.is_float());
    // Two literals would be worked on as ints.
    if (!is_safe ||
        std::ranges::all_of(instruction.operands, [&](auto each) { return unit_.constant(each).has_value(); })) {
        return std::nullopt;
    }
    if (op == Op::Mul && is_index(at) && unit_.constant(instruction.operands[1]) == Scalar{machine::wide, -1}) {
        return terms_.draft().pure(type, Binding::Unary, "-@0", {operand(instruction, 0)});
    }
    if (op == Op::Add && is_index(at)) {
        const std::optional<Scalar> constant = unit_.constant(instruction.operands[1]);
        return constant ? terms_.plus(operand(instruction, 0), constant->payload)
                        : terms_.plus(operand(instruction, 0), operand(instruction, 1));
    }
    const Value second = terms_.convert(type, operand(instruction, 1));
    return terms_.infix(is_comparison(op) ? Type::boolean() : type, operand(instruction, 0), spelling(op), second);
}

std::optional<Value> Arithmetic::fused(const Instruction& instruction) {
    const bool is_sum = instruction.op == Op::Add;
    if (!freedom_.fuses || (!is_sum && instruction.op != Op::Sub)) {
        return std::nullopt;
    }
    for (const size_t side : {1, 0}) {
        const machine::Value product = instruction.operands[side];
        if (unit_.is(product, Op::Mul) && unit_.uses(product) == 1) {
            const Value a = operand(unit_[product], 0);
            const Value b = operand(unit_[product], 1);
            const Value other = operand(instruction, 1 - side);
            return is_sum || side == 0 ? terms_.call(is_sum ? "mul_add" : "mul_sub", {a, b, other})
                                       : terms_.call("sub_mul", {other, a, b});
        }
    }
    return std::nullopt;
}

std::optional<Value> Arithmetic::as_ramp(const Instruction& instruction) {
    if (instruction.op != Op::Add || !unit_.is(instruction.operands[0], Op::Broadcast) ||
        unit_[instruction.operands[1]].code != Code::Steps) {
        return std::nullopt;
    }
    const Type type = padded(instruction.type);
    const Value first = operand(unit_[instruction.operands[0]], 0);
    return terms_.call({"ramp", type}, type, {first, operand(unit_[instruction.operands[1]], 0)});
}

Value Arithmetic::fixed_point(const Instruction& instruction) {
    const Type type = padded(instruction.type);
    const Value a = operand(instruction, 0);
    const Value b = operand(instruction, 1);
    switch (static_cast<FixedPoint>(instruction.payload)) {
    case FixedPoint::SaturatingAdd:
        return terms_.call("saturating_add", {a, b});
    case FixedPoint::SaturatingSub:
        return terms_.call("saturating_sub", {a, b});
    case FixedPoint::Average:
        return terms_.call("average", {a, b});
    case FixedPoint::RoundedAverage:
        return terms_.call("rounded_average", {a, b});
    case FixedPoint::WideningProduct: {
        const Value first = terms_.convert(type, a);
        return terms_.call("mul", {first, terms_.convert(type, b)});
    }
    case FixedPoint::HighProduct:
        return terms_.call("high_product", {a, b});
    case FixedPoint::RoundedProduct:
        return terms_.call("rounded_product", {a, b});
    default:
        return terms_.call("rounding_shr", {a, terms_.literal(unit_.constant(instruction.operands[1]).value())});
    }
}

Value Arithmetic::dot(const Instruction& instruction) {
    std::vector<Value> values = operands(instruction);
    if (terms_.type_of(values[1]).is_int()) {
        std::swap(values[1], values[2]);
    }
    const Type type = padded(instruction.type);
    const Type factor = terms_.type_of(values[1]);
    const bool is_mixed = factor != terms_.type_of(values[2]);
    return terms_.call({is_mixed ? "mixed_dot" : "dot", type, factor}, type, std::move(values));
}

Value Arithmetic::reduce(const Instruction& instruction) {
    const Type given = operand_type(instruction, 0);
    Value lanes = operand(instruction, 0);
    lanes = given.is_bool() ? terms_.number_of(terms_.type_of(lanes), lanes) : lanes;
    const Type type = terms_.type_of(lanes);
    const bool is_ordered = type.lanes != given.lanes || (type.is_float() && !freedom_.reorders);
    const Function function{.word = is_ordered ? "fold" : "reduce", .type = type, .combine = word_for(instruction.op)};
    const Value total = terms_.call(function, type.element(),
                                    is_ordered ? std::vector{lanes, terms_.integer(given.lanes)} : std::vector{lanes});
    return given.is_bool() ? terms_.truth_of(terms_.call("and", {total, terms_.constant(type.element(), 1)})) : total;
}

Value Arithmetic::interleave(const Instruction& instruction) {
    std::vector<Value> values = operands(instruction);
    const Type type = terms_.type_of(values[0]);
    for (Value& value : values) {
        value = terms_.convert(type, value);
    }
    const int lanes = operand_type(instruction, 0).lanes;
    const Type result = type.with_lanes(padded(instruction.type).lanes);
    const Function function{.word = "interleave",
                            .type = type,
                            .other = result,
                            .count = static_cast<int>(values.size()),
                            .lanes = lanes == type.lanes ? 0 : lanes};
    return terms_.call(function, result, std::move(values));
}

} // namespace lw::source::c
