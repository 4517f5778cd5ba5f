#include "engine/backend/source/c/library/formula.h"

#include <fmt/core.h>

#include <vector>

namespace lw::source::c {
namespace {

std::string by_way_of(Type between) {
    return fmt::format("return $convert.T.{0}($convert.{0}.X(a));", short_name(between));
}

std::string widening_on_x86(Type from) {
    const std::string call = fmt::format("@mm_cvtep{}{}_@epi", from.is_int() ? 'i' : 'u', from.bits);
    if (bytes_of(from) >= 16) {
        return fmt::format("return ($T){}((__m{}i)a);", call, 8 * bytes_of(from));
    }
    return fmt::format("__m128i whole = _mm_setzero_si128();\nmemcpy(&whole, &a, sizeof a);\nreturn ($T){}(whole);",
                       call);
}

/// The low part of each lane comes first there.
std::string narrowing_on_x86(const Setting& setting) {
    const Type to = setting.function.type;
    const Type from = setting.function.other;
    std::vector<int> picks(to.lanes);
    for (int lane = 0; lane < to.lanes; ++lane) {
        picks[lane] = lane * from.bytes() / to.bytes();
    }
    const std::string sources[] = {"a"};
    return permutation(setting, to, from, sources, picks);
}

/// Compilers go lane by lane unless each step halves or doubles the width.
std::string vector_conversion(const Setting& setting) {
    const Type to = setting.function.type;
    const Type from = setting.function.other;
    const bool on_integers = to.is_integer() && from.is_integer();
    const bool is_halved = setting.is_split(from) && setting.is_split(from.with_lanes(from.lanes / 2));
    if (on_integers && setting.is_x86() && to.bits < from.bits && !setting.is_split(to) && !is_halved) {
        return narrowing_on_x86(setting);
    }
    if (on_integers && to.bits * 2 < from.bits) {
        return by_way_of({to.code, static_cast<uint8_t>(from.bits / 2), to.lanes});
    }
    if (!on_integers && std::min(to.bits, from.bits) < 32) {
        return by_way_of(Type::index().with_lanes(to.lanes));
    }
    if (setting.is_split(to) || setting.is_split(from)) {
        return {};
    }
    if (on_integers && to.bits == from.bits) {
        return "return ($T)a;";
    }
    if (on_integers && setting.is_x86() && bytes_of(to) >= 16) {
        return widening_on_x86(from);
    }
    if (on_integers && to.bits > from.bits * 2) {
        return by_way_of({from.code, static_cast<uint8_t>(from.bits * 2), to.lanes});
    }
    return "return __builtin_convertvector(a, $T);";
}

std::string same_bits(const Setting& setting) {
    const Type to = setting.function.type;
    const bool is_vector_cast = setting.register_bytes > 0 && to.is_vector() && setting.function.other.is_vector();
    if (!is_vector_cast) {
        return "$T r;\nmemcpy(&r, &a, sizeof r);\nreturn r;";
    }
    return setting.is_split(to) ? "" : "return ($T)a;";
}

constexpr Formula conversion_table[] = {
    // A float must be within the range of the integer that it becomes.
    {"convert", as_scalars, of_any, "T Xa", "return ($T)a;"},
    {"convert", as_halves | as_vectors, of_any, "T Xa", {}, vector_conversion},
    {"saturated", as_values, of_bytes | of_shorts, "T Xa",
     "return $convert.T.X($min.X($max.X(a, $splat.X(@lowest)), $splat.X(@highest)));"},
    {"saturated", as_values, of_integers, "T Xa", R"(
        const $X raised = $max.X(a, $splat.X(@lowest));
        const $Y fits = $less.X(raised, $splat.X(@beyond));
        const $T whole = $convert.T.X($select.X(fits, raised, $splat.X(0)));
        return $select($convert.M.Y(fits), whole, $splat(@highest));)"},
    {"bits", as_scalars | as_any_vectors, of_any, "T Xa", {}, same_bits},
};

} // namespace

std::span<const Formula> conversion_formulas() {
    return conversion_table;
}

} // namespace lw::source::c
