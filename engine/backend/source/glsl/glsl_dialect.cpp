#include "engine/backend/source/glsl/glsl_dialect.h"

#include "engine/backend/source/glsl/library.h"

#include <fmt/core.h>

#include <bit>
#include <map>
#include <regex>

namespace lw::source {
namespace {

std::string float_literal(Scalar value) {
    const bool is_single = value.type.bits == 32;
    if (const auto digits = float_digits(value)) {
        return *digits + (is_single ? "" : "lf");
    }
    const auto bits = static_cast<uint64_t>(value.payload);
    const auto single = static_cast<float>(value.to_double());
    return is_single ? fmt::format("uintBitsToFloat(0x{:X}u)", std::bit_cast<uint32_t>(single))
                     : fmt::format("packDouble2x32(uvec2(0x{:X}u, 0x{:X}u))", bits & 0xFFFFFFFF, bits >> 32);
}

} // namespace

std::string GlslDialect::type(Type type) const {
    if (!type.is_integer()) {
        return type.is_bool() ? "bool" : type.bits == 32 ? "float" : "double";
    }
    const std::string stem = type.is_int() ? "int" : "uint";
    return type.bits == 32 ? stem : fmt::format("{}{}_t", stem, type.bits);
}

std::string GlslDialect::literal(Scalar value) const {
    return value.type.is_float() ? float_literal(value) : integer_literal(value, "l");
}

std::string GlslDialect::conversion(Type from, Type to) const {
    if (from == Type::signed_int(32) && to.is_integer() && to.bits == 64) {
        return to.is_int() ? "widen_i32($0)" : "uint64_t(widen_i32($0))";
    }
    return type(to) + "($0)";
}

std::string GlslDialect::function(std::string_view word, Type type) const {
    if (auto own = library_name(glsl_functions(), word, type)) {
        return std::move(*own);
    }
    if (word == "to_bits" || word == "from_bits") {
        const bool is_wide = type.bits == 64;
        return word == "to_bits" ? (is_wide ? "doubleBitsToUint64" : "floatBitsToUint")
                                 : (is_wide ? "uint64BitsToDouble" : "uintBitsToFloat");
    }
    static const std::map<std::string_view, std::string_view> renamed = {
        {"round", "roundEven"},
        {"fast_min", "min"},
        {"fast_max", "max"},
        {"count_bits", "bitCount"},
        {"highest_bit", "findMSB"},
        {"lowest_bit", "findLSB"},
        {"insert_bits", "bitfieldInsert"},
        {"atomic_add", "atomicAdd"},
        {"atomic_min", "atomicMin"},
        {"atomic_max", "atomicMax"},
        {"atomic_and", "atomicAnd"},
        {"atomic_or", "atomicOr"},
        {"atomic_xor", "atomicXor"},
        {"compare_and_swap", "atomicCompSwap"},
        {"fence_block", "groupMemoryBarrier"},
    };
    const auto found = renamed.find(word);
    return std::string(found != renamed.end() ? found->second : word);
}

std::string GlslDialect::position(LoopKind kind, int axis) const {
    return fmt::format("int({}.{})", kind == LoopKind::GpuBlock ? "gl_WorkGroupID" : "gl_LocalInvocationID",
                       "xyz"[axis]);
}

bool GlslDialect::is_keyword(std::string_view word) const {
    // The last line has the words that our own text gives a meaning without calling them.
    constexpr std::string_view keywords =
        " active asm attribute break buffer case cast centroid class coherent common const continue default defined"
        " demote devicecoherent discard do else enum extern external false filter fixed flat for goto half highp if in"
        " inline inout input interface invariant layout long lowp mediump namespace noinline nonprivate noperspective"
        " out output packed partition patch precise precision public queuefamilycoherent readonly resource restrict"
        " return sample shadercallcoherent shared short sizeof smooth static struct subgroupcoherent subroutine superp"
        " switch template terminateInvocation this true typedef uniform union unsigned using varying volatile while"
        " workgroupcoherent writeonly VULKAN"
        " main mix arguments Arguments ";
    const bool is_vendors = word.ends_with("EXT") || word.ends_with("NV") || word.ends_with("AMD");
    return is_vendors || word.starts_with("spirv_") || keywords.find(fmt::format(" {} ", word)) != std::string::npos;
}

bool GlslDialect::is_type(std::string_view word) const {
    static const std::regex types("void|bool|u?int|float|double|atomic_uint|(u?int|float)(8|16|32|64)_t|"
                                  "([bdfhiu]|[fiu](8|16|32|64))?(vec[234]|mat[234](x[234])?)|sampler|"
                                  "([iu]|f16|[iu]64)?(sampler|image|texture|subpass)"
                                  "([123]D|Cube|Buffer|Shadow|External|Input)[A-Za-z2]*");
    return std::regex_match(word.begin(), word.end(), types);
}

} // namespace lw::source
