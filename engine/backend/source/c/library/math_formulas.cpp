#include "engine/backend/source/c/library/formula.h"

namespace lw::source::c {
namespace {

/// For float32, exp, log and pow take the same steps as in the JIT, and so have its results and its speed.
constexpr Formula math_table[] = {
    {"exp", as_values, of_f32, "T Tx", R"(
        x = $min($splat(89.0f), $max($splat(-88.0f), x));
        // Adding this leaves no bits for a fraction, and in the low ones the integer n that is nearest to x / ln 2.
        const $T rounded = $mul_add(x, $splat(1.44269504f), $splat(12582912.0f));
        const $T n = rounded - 12582912.0f;
        const $T r = $mul_add(n, $splat(2.12194440e-4f), $mul_add(n, $splat(-0.693359375f), x));
        const $T square = r * r;
        $T even = $mul_add(square, $splat(0.0013814611f), $splat(0.0416683874f));
        even = $mul_add($mul_add(even, square, $splat(0.499999935f)), square, $splat(1.0f));
        const $T odd = $mul_add($mul_add(square, $splat(0.00836871004f), $splat(0.166665207f)), square, $splat(1.0f));
        const $T series = $mul_add(odd, r, even);
        // 2^128 is no float, though some of its multiples by the series are.
        const $S biased = $min.S($sub.S($bits.S.T(rounded), $splat.S(0x4B400000 - 127)), $splat.S(254));
        return $select(($M)(n > 127.0f), series + series, series) * $bits.T.S($shl.S(biased, 23));)"},
    {"log", as_values, of_f32, "T Tx", R"(
        // With x = 2^e * m and m within a factor of sqrt 2 of one, it is e ln 2 + 2 atanh((m - 1) / (m + 1)).
        const $S e = $shr.S($sub.S($bits.S.T(x), $splat.S(0x3F3504F3)), 23);
        const $T m = $bits.T.S($sub.S($bits.S.T(x), $shl.S(e, 23)));
        const $T s = (m - 1.0f) / (m + 1.0f);
        const $T square = s * s;
        $T series = $mul_add($mul_add(square, $splat(2.0f / 9), $splat(2.0f / 7)), square, $splat(2.0f / 5));
        series = $mul_add($mul_add(series, square, $splat(2.0f / 3)), square, $splat(2.0f));
        const $T finite = $mul_add($convert.T.S(e), $splat(0.693147181f), s * series);
        const $T special = $select(($M)(x == 0.0f), $splat(-INFINITY), $splat(NAN));
        return $select(($M)(x > 0.0f), $select(($M)(x < INFINITY), finite, x), special);)"},
    {"pow", as_values, of_f32, "T Tx Ty", R"(
        const $T one = $splat(1.0f);
        const $T if_odd = $select(($M)($floor(y) == y), -one, $splat(NAN));
        const $T if_negative = $select(($M)($floor(y * 0.5f) == y * 0.5f), one, if_odd);
        const $T magnitude = $exp($log($abs(x)) * y);
        return $select(($M)(y == 0.0f), one, magnitude * $select(($M)(x < 0.0f), if_negative, one));)"},
    {"round", as_scalars, of_floats, "T Tx", "return nearbyint@f(x);"},
    {"floor ceil trunc sqrt exp log sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh", as_scalars, of_floats,
     "T Tx", "return @word@f(x);"},
    {"pow atan2", as_scalars, of_floats, "T Tx Ty", "return @word@f(x, y);"},
};

} // namespace

std::span<const Formula> math_formulas() {
    return math_table;
}

} // namespace lw::source::c
