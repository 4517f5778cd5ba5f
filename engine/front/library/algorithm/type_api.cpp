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
    if (bits != 32 && bits != 64 && (code == Type::Code::Float || (bits != 8 && bits != 16))) {
        throw unsupported(c.span,
                          fmt::format("{} of {} bits", code == Type::Code::Float ? "a float" : "an integer", bits));
    }
    return c.give(Type{code, static_cast<uint8_t>(bits)});
}

template <Type::Code code>
Value type_with_bits(Call& c) {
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

constexpr ApiEntry type_rows[] = {
    {"", "Type", "", "The type of an Expr, as a value.", nullptr, type_of_that_name},
    {"Type", "Type", "()", "", [](Call& c) { return c.give(Type::index()); }},
    {"", "Int", "(int bits)", "A signed integer type.", type_with_bits<Type::Code::Int>},
    {"", "UInt", "(int bits)", "An unsigned integer type.", type_with_bits<Type::Code::UInt>},
    {"", "Float", "(int bits)", "A float type.", type_with_bits<Type::Code::Float>},
    {"", "Bool", "()", "The type of conditions.", [](Call& c) { return c.give(Type::boolean()); }},
    {"", "type_of", "<T>()", "The Type for a C++ type.", [](Call& c) { return c.give(c.template_type()); }},
    {"Type", "Int", "", "The code of signed integers.", code_constant<Type::Code::Int>},
    {"Type", "UInt", "", "The code of unsigned integers.", code_constant<Type::Code::UInt>},
    {"Type", "Float", "", "The code of floats.", code_constant<Type::Code::Float>},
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
     [](Call& c) { return c.give(c.builder.writer(c.span).constant(math::type_min(own_type(c)))); }},
    {"Type", "max", "()", "Its highest value, as an Expr.",
     [](Call& c) { return c.give(c.builder.writer(c.span).constant(math::type_max(own_type(c)))); }},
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
