// Type.

#include "engine/front/library/algorithm/rows.h"
#include "engine/pipeline/algorithm/math.h"

namespace lw::front {
namespace {

/// Halide's `halide_type_code_t`.
enum class TypeCode : uint8_t { Int, UInt, Float, Handle, BFloat };

/// Any Type of Halide's. As the extra of a Type it is one that no Expr can have here, which host code can still hold,
/// compare and ask about.
struct TypeParts {
    TypeCode code = TypeCode::Int;
    int64_t bits = 0;
    int64_t lanes = 1;

    bool is_usable() const {
        const bool is_integer = code == TypeCode::Int || code == TypeCode::UInt;
        return lanes == 1 && (((is_integer || code == TypeCode::Float) && (bits == 32 || bits == 64)) ||
                              (is_integer && (bits == 8 || bits == 16)) || (code == TypeCode::UInt && bits == 1));
    }
};

TypeParts parts_of_type(const Object& value) {
    if (const auto* parts = std::any_cast<TypeParts>(&value.extra)) {
        return *parts;
    }
    const Type type = value.number.type;
    return {type.is_float() ? TypeCode::Float : type.is_int() ? TypeCode::Int : TypeCode::UInt, type.bits};
}

Value give_type(const Call& c, TypeParts parts) {
    if (!parts.is_usable()) {
        Value type = c.give(Type::unsigned_int(64));
        type->extra = parts;
        return type;
    }
    const int bits = static_cast<int>(parts.bits);
    return c.give(parts.code == TypeCode::Float ? Type::floating(bits)
                  : parts.code == TypeCode::Int ? Type::signed_int(bits)
                  : bits == 1                   ? Type::boolean()
                                                : Type::unsigned_int(bits));
}

template <TypeCode code>
Value type_with_bits(Call& c) {
    return give_type(c, {code, c.integer(0), c.has(1) ? c.integer(1) : 1});
}

template <TypeCode code, int bits>
Value type_with_lanes(Call& c) {
    return give_type(c, {code, bits, c.has(0) ? c.integer(0) : 1});
}

Value type_of_host_type(Call& c) {
    const HostType* type = c.template_arguments[0].type;
    const bool is_pointer = type && (type->is(Kind::Pointer) || type->is(Kind::Text));
    return is_pointer ? give_type(c, {TypeCode::Handle, 64}) : c.give(c.template_type());
}

Value give_code(const Call& c, TypeCode code) {
    return c.interpreter.make_number(type_named("halide_type_code_t"), {Type::index(), static_cast<int64_t>(code)},
                                     c.span);
}

template <TypeCode code>
Value code_constant(Call& c) {
    return give_code(c, code);
}

TypeParts own_parts(const Call& c) {
    return parts_of_type(*c.self.object);
}

Type own_type(const Call& c) {
    return usable_type(c.self);
}

template <TypeCode... codes>
Value has_code(Call& c) {
    return c.give_bool(((own_parts(c).code == codes) || ...));
}

Value resized_type(Call& c) {
    TypeParts parts = own_parts(c);
    parts.bits = c.has(0)                  ? c.integer(0)
                 : c.entry.name == "widen" ? std::max<int64_t>(parts.bits * 2, 8)
                 : parts.bits == 8         ? 1
                                           : parts.bits / 2;
    return give_type(c, parts);
}

Value own_type_in_lanes(Call& c) {
    return give_type(c, {own_parts(c).code, own_parts(c).bits, c.has(0) ? c.integer(0) : 1});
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

constexpr std::string_view bfloat_code_help = "The code of bfloats, which no Expr has here.";
constexpr std::string_view handle_code_help = "The code of pointers, which no Expr has here.";

constexpr ApiEntry type_rows[] = {
    {"", "Type", "", "The type of an Expr, as a value.", nullptr, type_of_that_name},
    {"Type", "Type", "()", "A Type to be assigned later.", [](Call& c) { return c.give(Type::index()); }},
    {"Type", "Type", "(halide_type_code_t code, int bits, int lanes = 1)",
     "From a code such as Type::Int, a width and one lane.",
     [](Call& c) {
         return give_type(c, {static_cast<TypeCode>(c.integer(0)), c.integer(1), c.has(2) ? c.integer(2) : 1});
     }},
    {"", "Int", "(int bits, int lanes = 1)", "A signed integer type.", type_with_bits<TypeCode::Int>},
    {"", "UInt", "(int bits, int lanes = 1)", "An unsigned integer type.", type_with_bits<TypeCode::UInt>},
    {"", "Float", "(int bits, int lanes = 1)", "A float type. No Expr can have that of 16 bits.",
     type_with_bits<TypeCode::Float>},
    {"", "Bool", "(int lanes = 1)", "The type of conditions.", type_with_lanes<TypeCode::UInt, 1>},
    {"", "BFloat", "(int bits, int lanes = 1)", "A type to compare others with. No Expr can have it.",
     type_with_bits<TypeCode::BFloat>},
    {"", "Handle", "(int lanes = 1)", "The type of pointers, to compare others with. No Expr can have it.",
     type_with_lanes<TypeCode::Handle, 64>},
    {"", "type_of", "<T>()", "The Type for a C++ type.", type_of_host_type},
    {"", "halide_type_of", "<T>()", "The Type for a C++ type.", type_of_host_type},
    {"Type", "Int", "", "The code of signed integers.", code_constant<TypeCode::Int>},
    {"Type", "UInt", "", "The code of unsigned integers.", code_constant<TypeCode::UInt>},
    {"Type", "Float", "", "The code of floats.", code_constant<TypeCode::Float>},
    {"Type", "BFloat", "", bfloat_code_help, code_constant<TypeCode::BFloat>},
    {"Type", "Handle", "", handle_code_help, code_constant<TypeCode::Handle>},
    {"", "halide_type_t", "", "The runtime's form of a Type. Here it is Type itself.", nullptr,
     [](const TypeRequest&) { return plain_type(Kind::Type); }},
    {"", "halide_type_code_t", "", "What kind of number a Type is.", nullptr, type_of_that_name},
    {"", "halide_type_int", "", "The code of signed integers.", code_constant<TypeCode::Int>},
    {"", "halide_type_uint", "", "The code of unsigned integers.", code_constant<TypeCode::UInt>},
    {"", "halide_type_float", "", "The code of floats.", code_constant<TypeCode::Float>},
    {"", "halide_type_bfloat", "", bfloat_code_help, code_constant<TypeCode::BFloat>},
    {"", "halide_type_handle", "", handle_code_help, code_constant<TypeCode::Handle>},
    {"", "float16_t", "", "Not supported: 16-bit floats.", nullptr, refuse_half_float_type},
    {"", "bfloat16_t", "", "Not supported: 16-bit floats.", nullptr, refuse_half_float_type},
    {"Type", "code", "()", "Type::Int, Type::UInt or Type::Float.",
     [](Call& c) { return give_code(c, own_parts(c).code); }},
    {"Type", "lanes", "()", "How many values it holds, which for an Expr is 1.",
     [](Call& c) { return c.give_int(own_parts(c).lanes); }},
    {"Type", "element_of", "()", "The type of one lane.", own_type_in_lanes},
    {"Type", "with_lanes", "(int lanes)", "A vector type. No Expr can have one, since schedules make the vectors.",
     own_type_in_lanes},
    {"Type", "is_scalar", "()", "Whether it has one lane.",
     [](Call& c) { return c.give_bool(own_parts(c).lanes == 1); }},
    {"Type", "is_vector", "()", "Whether it has several lanes.",
     [](Call& c) { return c.give_bool(own_parts(c).lanes != 1); }},
    {"Type", "is_handle", "()", "Whether it is that of pointers.", has_code<TypeCode::Handle>},
    {"Type", "is_bfloat", "()", "Whether it is a bfloat.", has_code<TypeCode::BFloat>},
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
    {"Type", "bits", "()", "Its width in bits.", [](Call& c) { return c.give_int(own_parts(c).bits); }},
    {"Type", "bytes", "()", "Its width in bytes.", [](Call& c) { return c.give_int((own_parts(c).bits + 7) / 8); }},
    {"Type", "is_int", "()", "Whether it is a signed integer.", has_code<TypeCode::Int>},
    {"Type", "is_uint", "()", "Whether it is an unsigned integer or bool.", has_code<TypeCode::UInt>},
    {"Type", "is_int_or_uint", "()", "Whether it is an integer or bool.", has_code<TypeCode::Int, TypeCode::UInt>},
    {"Type", "is_float", "()", "Whether it is a float.", has_code<TypeCode::Float, TypeCode::BFloat>},
    {"Type", "is_bool", "()", "Whether it is bool.",
     [](Call& c) { return c.give_bool(own_parts(c).code == TypeCode::UInt && own_parts(c).bits == 1); }},
    {"Type", "min", "()", "Its lowest value, as an Expr.",
     [](Call& c) { return c.give(c.builder.writer(c.span).constant(Scalar::lowest(own_type(c)))); }},
    {"Type", "max", "()", "Its highest value, as an Expr.",
     [](Call& c) { return c.give(c.builder.writer(c.span).constant(Scalar::highest(own_type(c)))); }},
    {"Type", "with_bits", "(int bits)", "The same kind of type at another width.", resized_type},
    {"Type", "with_code", "(halide_type_code_t code)", "Another kind of type at the same width.",
     [](Call& c) {
         return give_type(c, {static_cast<TypeCode>(c.integer(0)), own_parts(c).bits, own_parts(c).lanes});
     }},
    {"Type", "widen", "()", "The type of twice the width.", resized_type},
    {"Type", "narrow", "()", "The type of half the width.", resized_type},
};

} // namespace

Type usable_type(const Value& value) {
    const TypeParts parts = parts_of_type(*value.object);
    if (parts.is_usable()) {
        return value->number.type;
    }
    const bool is_float = parts.code == TypeCode::Float;
    throw unsupported(value.span, parts.lanes != 1                 ? "a vector type"
                                  : parts.code == TypeCode::Handle ? "'Handle', the type of pointers,"
                                  : parts.code == TypeCode::BFloat ? "'BFloat', a 16-bit float,"
                                  : is_float && parts.bits == 16
                                      ? "'Float(16)', a 16-bit float,"
                                      : fmt::format("{} of {} bits", is_float ? "a float" : "an integer", parts.bits));
}

std::string spell_type(const Object& value) {
    const TypeParts parts = parts_of_type(value);
    if (parts.is_usable()) {
        return to_string(value.number.type);
    }
    constexpr std::string_view codes[] = {"int", "uint", "float", "handle", "bfloat"};
    return fmt::format("{}{}{}", codes[static_cast<size_t>(parts.code)], parts.bits,
                       parts.lanes == 1 ? "" : fmt::format("x{}", parts.lanes));
}

ApiRows type_api() {
    return type_rows;
}

} // namespace lw::front
