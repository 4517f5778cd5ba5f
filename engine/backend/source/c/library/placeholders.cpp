#include "engine/backend/source/c/library/placeholders.h"

#include "engine/base/diagnostics.h"
#include "engine/ir/print/c_literal.h"

#include <algorithm>
#include <cmath>

namespace lw::source::c {
namespace {

Type spelt_type(std::string_view name) {
    const std::string text(name);
    const size_t cross = text.find('x');
    const auto code = text[0] == 'i' ? Type::Code::Int : text[0] == 'u' ? Type::Code::UInt : Type::Code::Float;
    const Type element{code, static_cast<uint8_t>(std::stoi(text.substr(1)))};
    return element.with_lanes(cross == std::string::npos ? 1 : std::stoi(text.substr(cross + 1)));
}

std::string intrinsic_fact(std::string_view word, Type type) {
    const int bits = 8 * bytes_of(type);
    const bool is_double = type.is_float() && type.bits == 64;
    if (word == "mm") {
        return bits == 128 ? "_mm" : fmt::format("_mm{}", bits);
    }
    if (word == "reg" || word == "ireg") {
        return fmt::format("__m{}{}", bits, !type.is_float() || word == "ireg" ? "i" : is_double ? "d" : "");
    }
    if (word == "pointee") {
        return type.is_float() ? type_name(type.element()) : type.bits == 64 ? "long long" : "int";
    }
    if (type.is_float() && (word == "lane" || word == "kind")) {
        return is_double ? "pd" : "ps";
    }
    if (word == "lane" || word == "epi" || word == "kind") {
        return fmt::format("ep{}{}", type.is_uint() && word == "lane" ? 'u' : 'i', type.bits);
    }
    throw InternalError(fmt::format("a formula names the unknown fact '{}'", word));
}

} // namespace

std::optional<Type> type_for(std::string_view placeholder, const Function& function) {
    if (placeholder.size() > 1) {
        return spelt_type(placeholder);
    }
    const Type type = function.type;
    const int bits = 8 * type.bytes();
    const auto in_lanes = [&](Type element) { return element.with_lanes(type.lanes); };
    switch (placeholder[0]) {
    case 'T':
        return type;
    case 'X':
        return function.other;
    case 'E':
        return type.element();
    case 'H':
        return type.with_lanes(type.lanes / 2);
    case 'M':
        return mask_of(type);
    case 'Y':
        return mask_of(function.other);
    case 'S':
        return in_lanes(Type::signed_int(bits));
    case 'U':
        return in_lanes(Type::unsigned_int(bits));
    case 'W':
        return in_lanes({type.code, static_cast<uint8_t>(2 * bits)});
    case 'R':
        return in_lanes(Type::unsigned_int(type.is_vector() ? bits : std::max(bits, 32)));
    case 'Z':
        return Type::unsigned_int(bits);
    case 'F':
        return in_lanes(Type::floating(bits <= 16 ? 32 : 64));
    case 'I':
        return in_lanes(Type::index());
    default:
        return std::nullopt;
    }
}

std::string fact_for(std::string_view word, const Function& function, int register_bytes) {
    const Type element = function.type.element();
    const std::pair<std::string_view, int> numbers[] = {
        {"bits", element.bits},
        {"top", element.bits - 1},
        {"lanes", function.type.lanes},
        {"half", function.type.lanes / 2},
        {"count", function.count},
        {"phase", function.phase.value_or(0)},
        {"group", function.other.lanes / function.type.lanes},
    };
    if (const auto* found = std::ranges::find(numbers, word, &std::pair<std::string_view, int>::first);
        found != std::end(numbers)) {
        return std::to_string(found->second);
    }
    if (word == "lowest" || word == "highest") {
        const Type type = element.is_float() ? Type::signed_int(element.bits) : element;
        return c_literal(word == "lowest" ? Scalar::lowest(type) : Scalar::highest(type));
    }
    if (word == "beyond") {
        const double past_highest = std::ldexp(1.0, element.is_int() ? element.bits - 1 : element.bits);
        return c_literal(Scalar::from_double(function.other.element(), past_highest));
    }
    if (word == "f") {
        return element.bits == 32 ? "f" : "";
    }
    if (word == "word" || word == "combine") {
        return word == "word" ? function.word : function.combine;
    }
    if (word == "at") {
        return register_bytes == 0 ? ".lane" : "";
    }
    return intrinsic_fact(word, function.type);
}

} // namespace lw::source::c
