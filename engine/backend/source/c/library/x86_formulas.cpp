// g++ 12 finds none of these instructions by itself.

#include "engine/backend/source/c/library/formula.h"

#include <fmt/core.h>

namespace lw::source::c {
namespace {

std::string rounding(const Setting& setting) {
    const Function& function = setting.function;
    const std::string_view direction = function.word == "floor"   ? "NEG_INF"
                                       : function.word == "ceil"  ? "POS_INF"
                                       : function.word == "round" ? "NEAREST_INT"
                                                                  : "ZERO";
    return fmt::format("return ($T)@mm_{}_@lane((@reg)x, _MM_FROUND_TO_{} | _MM_FROUND_NO_EXC);",
                       bytes_of(function.type) == 64 ? "roundscale" : "round", direction);
}

/// Bytes are multiplied as 16-bit integers, first the even and then the odd ones.
std::string pair_products(const Setting& setting) {
    const Type factor = setting.function.other;
    if (factor.bits == 16) {
        return "return $add(total, ($T)@mm_madd_epi16((@reg)a, (@reg)b));";
    }
    const auto words = [&](bool is_signed) { return fmt::format("{}16x{}", is_signed ? 'i' : 'u', factor.lanes / 2); };
    return fmt::format(R"(
        const $type.{0} x = ($type.{0})a;
        const $type.{1} y = ($type.{1})b;
        const $T even = ($T)@mm_madd_epi16((@reg)($shl.{0}(x, 8) >> 8), (@reg)($shl.{1}(y, 8) >> 8));
        const $T odd = ($T)@mm_madd_epi16((@reg)(x >> 8), (@reg)(y >> 8));
        return $add(total, even + odd);)",
                       words(factor.is_int()), words(factor.is_int() || setting.function.word == "mixed_dot"));
}

constexpr int of_words = of_i32 | of_u32 | of_longs;

constexpr Formula x86_table[] = {
    {"min max", in_avx2, of_any & ~of_longs, "T Ta Tb", "return ($T)@mm_@word_@lane((@reg)a, (@reg)b);"},
    {"min max", in_avx512, of_longs, "T Ta Tb", "return ($T)@mm_@word_@lane((@reg)a, (@reg)b);"},
    {"abs", in_avx2, of_signed & ~of_longs, "U Ta", "return ($U)@mm_abs_@lane((@reg)a);"},
    {"mul_add", in_avx2, of_floats, "T Ta Tb Tc", "return ($T)@mm_fmadd_@lane((@reg)a, (@reg)b, (@reg)c);"},
    {"mul_sub", in_avx2, of_floats, "T Ta Tb Tc", "return ($T)@mm_fmsub_@lane((@reg)a, (@reg)b, (@reg)c);"},
    {"sub_mul", in_avx2, of_floats, "T Tc Ta Tb", "return ($T)@mm_fnmadd_@lane((@reg)a, (@reg)b, (@reg)c);"},
    {"sqrt", in_avx2, of_floats, "T Tx", "return ($T)@mm_sqrt_@lane((@reg)x);"},
    {"floor ceil round trunc", in_avx2, of_floats, "T Tx", {}, rounding},
    {"saturating_add", in_avx2, of_bytes | of_shorts, "T Ta Tb", "return ($T)@mm_adds_@lane((@reg)a, (@reg)b);"},
    {"saturating_sub", in_avx2, of_bytes | of_shorts, "T Ta Tb", "return ($T)@mm_subs_@lane((@reg)a, (@reg)b);"},
    {"rounded_average", in_avx2, of_u8 | of_u16, "T Ta Tb", "return ($T)@mm_avg_@lane((@reg)a, (@reg)b);"},
    {"high_product", in_avx2, of_shorts, "T Ta Tb", "return ($T)@mm_mulhi_@lane((@reg)a, (@reg)b);"},
    {"rounded_product", in_avx2, of_i16, "T Ta Tb", R"(
        // Only the square of the lowest value overflows, and nothing else gives the lowest.
        const $T wrapped = ($T)@mm_mulhrs_epi16((@reg)a, (@reg)b);
        return wrapped ^ $equal(wrapped, $splat(@lowest));)"},
    {"dot", in_avx2, of_integers, "T Ttotal Xa Xb", {}, pair_products},
    {"mixed_dot", in_avx2, of_integers, "T Ttotal Xa Yb", {}, pair_products},

    {"load_once", in_avx2, of_any, "T Pp Li", R"(
        $T r = $load(p, i);
        #ifndef __clang__
        // Else gcc loads it again for each instruction that uses it.
        __asm__("" : "+v"(r));
        #endif
        return r;)"},
    {"load_masked", in_avx512, of_any, "T Pp Li Mm",
     "return ($T)@mm_maskz_loadu_@kind(@mm_mov@epi_mask((@ireg)m), $address.E(p, i));"},
    {"store_masked", in_avx512, of_any, "V Qp Li Tv Mm",
     "@mm_mask_storeu_@kind($address.E(p, i), @mm_mov@epi_mask((@ireg)m), (@reg)v);"},
    {"load_masked", in_avx2, of_words | of_floats, "T Pp Li Mm",
     "return ($T)@mm_maskload_@kind((const @pointee *)$address.E(p, i), (@ireg)m);"},
    {"store_masked", in_avx2, of_words | of_floats, "V Qp Li Tv Mm",
     "@mm_maskstore_@kind((@pointee *)$address.E(p, i), (@ireg)m, (@reg)v);"},
};

} // namespace

std::span<const Formula> x86_formulas() {
    return x86_table;
}

} // namespace lw::source::c
