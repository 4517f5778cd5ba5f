#include "engine/backend/source/c/library/formula.h"

namespace lw::source::c {
namespace {

constexpr int of_short_integers = of_integers & ~of_longs;

constexpr Formula arithmetic_table[] = {
    {"add", as_values, of_floats, "T Ta Tb", "return a + b;"},
    {"sub", as_values, of_floats, "T Ta Tb", "return a - b;"},
    {"mul", as_values, of_floats, "T Ta Tb", "return a * b;"},
    {"add", as_values, of_any, "T Ta Tb", "return ($T)(($R)a + ($R)b);"},
    {"sub", as_values, of_any, "T Ta Tb", "return ($T)(($R)a - ($R)b);"},
    {"mul", as_values, of_any, "T Ta Tb", "return ($T)(($R)a * ($R)b);"},
    {"mul_add", as_values, of_floats, "T Ta Tb Tc", "return a * b + c;"},
    {"mul_sub", as_values, of_floats, "T Ta Tb Tc", "return a * b - c;"},
    {"sub_mul", as_values, of_floats, "T Tc Ta Tb", "return c - a * b;"},

    {"bounded_product", as_scalars, of_i64, "T Ta Tb", R"(
        // One more than a buffer may have.
        const $T too_many = 2147483648;
        return $min($min($max(a, 0), too_many) * $min($max(b, 0), too_many), too_many);)"},

    {"and", as_values, of_any, "T Ta Tb", "return ($T)(a & b);"},
    {"or", as_values, of_any, "T Ta Tb", "return ($T)(a | b);"},
    {"xor", as_values, of_any, "T Ta Tb", "return ($T)(a ^ b);"},
    {"not", as_values, of_any, "T Ta", "return ($T)~a;"},

    {"equal", as_values, of_any, "M Ta Tb", "return ($M)(a == b);"},
    {"not_equal", as_values, of_any, "M Ta Tb", "return ($M)(a != b);"},
    {"less", as_values, of_any, "M Ta Tb", "return ($M)(a < b);"},
    {"less_equal", as_values, of_any, "M Ta Tb", "return ($M)(a <= b);"},
    {"select", as_scalars, of_any, "T Mm Ta Tb", "return m ? a : b;"},
    {"select", as_vectors, of_any, "T Mm Ta Tb", "return ($T)((($S)a & m) | (($S)b & ~m));"},
    {"min", as_scalars, of_any, "T Ta Tb", "return a < b ? a : b;"},
    {"max", as_scalars, of_any, "T Ta Tb", "return a > b ? a : b;"},
    {"min", as_vectors, of_any, "T Ta Tb", "return $select($less(a, b), a, b);"},
    {"max", as_vectors, of_any, "T Ta Tb", "return $select($less(b, a), a, b);"},

    {"abs", as_scalars, of_floats, "T Ta", "return fabs@f(a);"},
    {"abs", as_vectors, of_floats, "T Ta", "return ($T)(($S)a & $splat.S(@highest));"},
    {"abs", as_values, of_signed, "U Ta", "return ($U)$select(($M)(a < 0), ($T)(0 - ($R)a), a);"},
    {"absd", as_values, of_floats, "T Ta Tb", "return $abs(a - b);"},
    {"absd", as_values, of_integers, "U Ta Tb", "return ($U)$sub($max(a, b), $min(a, b));"},

    // By a constant that is less than the width.
    {"shl", as_values, of_integers, "T Ta Cn", "return ($T)(($R)a << n);"},
    {"shr", as_values, of_integers, "T Ta Cn", "return ($T)(a >> n);"},
    {"shift_left", as_values, of_integers, "T Ta Un",
     "return $select(($M)(n < @bits), ($T)(($R)a << (n & @top)), $splat(0));"},
    {"shift_right", as_values, of_unsigned, "T Ta Un",
     "return $select(($M)(n < @bits), ($T)(a >> (n & @top)), $splat(0));"},
    {"shift_right", as_values, of_signed, "T Ta Un", "return ($T)(a >> ($T)$min.U(n, $splat.U(@top)));"},
    {"signed_shift_left", as_values, of_integers, "T Ta Sn",
     "return $select(($M)(n < 0), $shift_right(a, ($U)(0 - ($R)n)), $shift_left(a, ($U)n));"},
    {"signed_shift_right", as_values, of_integers, "T Ta Sn",
     "return $select(($M)(n < 0), $shift_left(a, ($U)(0 - ($R)n)), $shift_right(a, ($U)n));"},

    {"popcount", as_scalars, of_integers, "T Ta", "return ($T)__builtin_popcountll(($U)a);"},
    {"count_leading_zeros", as_scalars, of_integers, "T Ta",
     "return ($T)(a == 0 ? @bits : __builtin_clzll(($U)a) - (64 - @bits));"},
    {"count_trailing_zeros", as_scalars, of_integers, "T Ta", "return ($T)(a == 0 ? @bits : __builtin_ctzll(($U)a));"},

    {"div", as_values, of_floats, "T Ta Tb", "return a / b;"},
    {"mod", as_values, of_floats, "T Ta Tb", "return a - b * $floor(a / b);"},
    {"div", as_scalars, of_unsigned, "T Ta Tb", "return ($T)(b == 0 ? 0 : a / b);"},
    {"div", as_scalars, of_signed, "T Ta Tb", R"(
        const $T sign = ($T)(a >> @top);
        const $T down = ($T)(($T)(b == 0 ? 0 : ($U)(a ^ sign) / $abs(b)) ^ sign);
        return b == 0 ? 0 : b < 0 ? $sub(0, down) : down;)"},
    {"div", as_vectors, of_unsigned & ~of_longs, "T Ta Tb", R"(
        // No processor divides vectors of integers. A float with bits to spare has the exact floor of the quotient.
        const $F quotient = $div.F($convert.F.T(a), $convert.F.T($max(b, $splat(1))));
        return $convert.T.F(quotient) & ($T)(b != 0);)"},
    {"div", as_vectors, of_signed & ~of_longs, "T Ta Tb", R"(
        const $T sign = a >> @top;
        const $T down = ($T)$div.U(($U)(a ^ sign), $abs(b)) ^ sign;
        return $select(($M)(b < 0), $sub($splat(0), down), down) & ($T)(b != 0);)"},
    {"mod", as_values, of_integers, "T Ta Tb", "return $select(($M)(b == 0), b, $sub(a, $mul($div(a, b), b)));"},
    // By a constant that is positive.
    {"div_by", as_vectors, of_bytes, "T Ta Ed", "return $convert.T.W($div_by.W($convert.W.T(a), d));"},
    {"div_by", as_values, of_unsigned, "T Ta Ed", "return ($T)(a / d);"},
    {"div_by", as_values, of_signed, "T Ta Ed", R"(
        const $T sign = ($T)(a >> @top);
        return ($T)(($T)(($U)(a ^ sign) / ($Z)d) ^ sign);)"},
    {"mod_by", as_values, of_integers, "T Ta Ed", "return $sub(a, $mul($div_by(a, d), $splat(d)));"},

    {"saturating_add", as_values, of_unsigned, "T Ta Tb", "return $add(a, $min(b, $not(a)));"},
    {"saturating_sub", as_values, of_unsigned, "T Ta Tb", "return $sub($max(a, b), b);"},
    {"saturating_add", as_values, of_signed, "T Ta Tb", R"(
        const $T sum = $add(a, b);
        return $select(($M)(((a ^ sum) & (b ^ sum)) < 0), $xor($shr(a, @top), $splat(@highest)), sum);)"},
    {"saturating_sub", as_values, of_signed, "T Ta Tb", R"(
        const $T difference = $sub(a, b);
        return $select(($M)(((a ^ b) & (a ^ difference)) < 0), $xor($shr(a, @top), $splat(@highest)), difference);)"},
    {"average", as_values, of_integers, "T Ta Tb", "return ($T)((a & b) + ((a ^ b) >> 1));"},
    {"rounded_average", as_values, of_integers, "T Ta Tb", "return ($T)((a | b) - ((a ^ b) >> 1));"},
    {"high_product", as_values, of_short_integers, "T Ta Tb",
     "return $convert.T.W($shr.W($mul.W($convert.W.T(a), $convert.W.T(b)), @bits));"},
    {"rounded_product", as_values, of_signed & ~of_longs, "T Ta Tb", R"(
        const $W product = $mul.W($convert.W.T(a), $convert.W.T(b));
        return $convert.T.W($min.W($rounding_shr.W(product, @top), $splat.W(@highest)));)"},
    {"rounding_shr", as_values, of_integers, "T Ta Cn", R"(
        const $T doubled = $shr(a, n - 1);
        return $sub(doubled, $shr(doubled, 1));)"},
    {"dot", as_arrays | as_vectors, of_integers, "T Ttotal Xa Xb", R"(
        for (int i = 0; i < @lanes * @group; i++) {
            total@at[i / @group] = $add.E(total@at[i / @group], ($E)(a@at[i] * b@at[i]));
        }
        return total;)"},
    // Of an unsigned and a signed factor, which has the type of a mask.
    {"mixed_dot", as_arrays | as_vectors, of_integers, "T Ttotal Xa Yb", R"(
        for (int i = 0; i < @lanes * @group; i++) {
            total@at[i / @group] = $add.E(total@at[i / @group], ($E)(a@at[i] * b@at[i]));
        }
        return total;)"},
};

} // namespace

std::span<const Formula> arithmetic_formulas() {
    return arithmetic_table;
}

} // namespace lw::source::c
