// Type.

#include "engine/front/library/algorithm/rows.h"
#include "engine/pipeline/algorithm/math.h"

namespace lw::front {
namespace {

Value give_type(const Call& c, Type::Code code, int64_t bits) {
    code = code == Type::Code::Bool ? Type::Code::UInt : code;
    if (code == Type::Code::UInt && bits == 1) {
        return c.give(Type::boolean());
    }
    if (code == Type::Code::Float && bits == 16) {
        throw unsupported(c.span, "'Float(16)', a 16-bit float,");
    }
    if (bits != 32 && bits != 64 && (code == Type::Code::Float || (bits != 8 && bits != 16))) {
        throw unsupported(c.span,
                          fmt::format("{} of {} bits", code == Type::Code::Float ? "a float" : "an integer", bits));
    }
    return c.give(Type{code, static_cast<uint8_t>(bits)});
}

/// Schedules make vectors, and no algorithm needs one.
void require_one_lane(const Call& c, size_t index) {
    if (c.has(index) && c.integer(index) != 1) {
        throw unsupported(c.args[index].span, "a vector type");
    }
}

template <Type::Code code>
Value type_with_bits(Call& c) {
    require_one_lane(c, 1);
    return give_type(c, code, c.integer(0));
}

Value give_code(const Call& c, Type::Code code) {
    code = code == Type::Code::Bool ? Type::Code::UInt : code;
    return c.interpreter.make_number(type_named("halide_type_code_t"), {Type::index(), static_cast<int64_t>(code)},
                                     c.span);
}

template <Type::Code code>
Value code_constant(Call& c) {
    return give_code(c, code);
}

Type own_type(const Call& c) {
    return c.self->number.type;
}

Value type_from_parts(Call& c) {
    require_one_lane(c, 2);
    return give_type(c, static_cast<Type::Code>(c.integer(0)), c.integer(1));
}

Value own_type_in_one_lane(Call& c) {
    require_one_lane(c, 0);
    return c.give(own_type(c));
}

Value is_end_of_type(Call& c) {
    const Type type = own_type(c);
    const Scalar value = c.args[0]->number;
    const Scalar end = c.entry.name == "is_min" ? Scalar::lowest(type) : Scalar::highest(type);
    return c.give_bool(!type.is_float() && represents(type, value) && value.cast_to(type) == end);
}

const HostType* refuse_half_float_type(const TypeRequest& request) {
    throw unsupported(request.span, fmt::format("'{}', a 16-bit float,", request.entry.name));
}

template <bool answer>
Value always(Call& c) {
    return c.give_bool(answer);
}

constexpr ApiEntry type_rows[] = {
    {"", "Type", "", "The type of an Expr, as a value.", nullptr, type_of_that_name},
    {"Type", "Type", "()", "A Type to be assigned later.", [](Call& c) { return c.give(Type::index()); }},
    {"Type", "Type", "(halide_type_code_t code, int bits, int lanes)",
     "From a code such as Type::Int, a width and one lane.", type_from_parts},
    {"", "Int", "(int bits, int lanes = 1)", "A signed integer type.", type_with_bits<Type::Code::Int>},
    {"", "UInt", "(int bits, int lanes = 1)", "An unsigned integer type.", type_with_bits<Type::Code::UInt>},
    {"", "Float", "(int bits, int lanes = 1)", "A float type.", type_with_bits<Type::Code::Float>},
    {"", "Bool", "()", "The type of conditions.", [](Call& c) { return c.give(Type::boolean()); }},
    {"", "type_of", "<T>()", "The Type for a C++ type.", [](Call& c) { return c.give(c.template_type()); }},
    {"Type", "Int", "", "The code of signed integers.", code_constant<Type::Code::Int>},
    {"Type", "UInt", "", "The code of unsigned integers.", code_constant<Type::Code::UInt>},
    {"Type", "Float", "", "The code of floats.", code_constant<Type::Code::Float>},
    {"", "halide_type_code_t", "", "What kind of number a Type is.", nullptr, type_of_that_name},
    {"", "halide_type_int", "", "The code of signed integers.", code_constant<Type::Code::Int>},
    {"", "halide_type_uint", "", "The code of unsigned integers.", code_constant<Type::Code::UInt>},
    {"", "halide_type_float", "", "The code of floats.", code_constant<Type::Code::Float>},
    {"", "BFloat", "(int bits, int lanes = 1)", "Not supported: 16-bit floats.", refuse_half_float},
    {"", "float16_t", "", "Not supported: 16-bit floats.", nullptr, refuse_half_float_type},
    {"", "bfloat16_t", "", "Not supported: 16-bit floats.", nullptr, refuse_half_float_type},
    {"Type", "code", "()", "Type::Int, Type::UInt or Type::Float.",
     [](Call& c) { return give_code(c, own_type(c).code); }},
    {"Type", "lanes", "()", "How many values it holds, which in an algorithm is 1.",
     [](Call& c) { return c.give_int(1); }},
    {"Type", "element_of", "()", "The type of one lane, which in an algorithm is the type itself.",
     own_type_in_one_lane},
    {"Type", "with_lanes", "(int lanes)", "The type itself, for one lane.", own_type_in_one_lane},
    {"Type", "is_scalar", "()", "Whether it has one lane, as all types in an algorithm do.", always<true>},
    {"Type", "is_vector", "()", "Whether it has several lanes, as no type in an algorithm does.", always<false>},
    {"Type", "is_handle", "()", "Whether it is a pointer, which here no type is.", always<false>},
    {"Type", "is_bfloat", "()", "Whether it is a bfloat, which here no type is.", always<false>},
    {"Type", "can_overflow", "()", "Whether its arithmetic wraps.",
     [](Call& c) { return c.give_bool(own_type(c).wraps() || own_type(c).is_bool()); }},
    {"Type", "can_overflow_int", "()", "Whether it is signed and its arithmetic wraps.",
     [](Call& c) { return c.give_bool(own_type(c).wraps() && own_type(c).is_int()); }},
    {"Type", "can_represent", "(Type other)", "Whether it holds every value of the other type.",
     [](Call& c) { return c.give_bool(represents(own_type(c), c.type_at(0))); }},
    {"Type", "can_represent", "(number value)", "Whether it holds this value exactly.",
     [](Call& c) { return c.give_bool(represents(own_type(c), c.args[0]->number)); }},
    {"Type", "is_min", "(number value)", "Whether this is its lowest integer.", is_end_of_type},
    {"Type", "is_max", "(number value)", "Whether this is its highest integer.", is_end_of_type},
    {"Type", "bits", "()", "Its width in bits.", [](Call& c) { return c.give_int(own_type(c).bits); }},
    {"Type", "bytes", "()", "Its width in bytes.", [](Call& c) { return c.give_int(own_type(c).bytes()); }},
    {"Type", "is_int", "()", "Whether it is a signed integer.",
     [](Call& c) { return c.give_bool(own_type(c).is_int()); }},
    {"Type", "is_uint", "()", "Whether it is an unsigned integer or bool.",
     [](Call& c) { return c.give_bool(own_type(c).is_uint() || own_type(c).is_bool()); }},
    {"Type", "is_int_or_uint", "()", "Whether it is no float.",
     [](Call& c) { return c.give_bool(!own_type(c).is_float()); }},
    {"Type", "is_float", "()", "Whether it is a float.", [](Call& c) { return c.give_bool(own_type(c).is_float()); }},
    {"Type", "is_bool", "()", "Whether it is bool.", [](Call& c) { return c.give_bool(own_type(c).is_bool()); }},
    {"Type", "min", "()", "Its lowest value, as an Expr.",
     [](Call& c) { return c.give(c.builder.writer(c.span).constant(Scalar::lowest(own_type(c)))); }},
    {"Type", "max", "()", "Its highest value, as an Expr.",
     [](Call& c) { return c.give(c.builder.writer(c.span).constant(Scalar::highest(own_type(c)))); }},
    {"Type", "with_bits", "(int bits)", "The same kind of type at another width.",
     [](Call& c) { return give_type(c, own_type(c).code, c.integer(0)); }},
    {"Type", "with_code", "(halide_type_code_t code)", "Another kind of type at the same width.",
     [](Call& c) { return give_type(c, static_cast<Type::Code>(c.integer(0)), own_type(c).bits); }},
    {"Type", "widen", "()", "The type of twice the width.",
     [](Call& c) { return give_type(c, own_type(c).code, std::max(own_type(c).bits * 2, 8)); }},
    {"Type", "narrow", "()", "The type of half the width.",
     [](Call& c) { return give_type(c, own_type(c).code, own_type(c).bits == 8 ? 1 : own_type(c).bits / 2); }},
};

} // namespace

ApiRows type_api() {
    return type_rows;
}

} // namespace lw::front
