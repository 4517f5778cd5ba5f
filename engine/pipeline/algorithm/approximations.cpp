#include "engine/pipeline/algorithm/approximations.h"

#include "engine/pipeline/algorithm/math.h"

#include <bit>
#include <numbers>

namespace lw::math {
namespace {

constexpr Type float32 = Type::floating(32);
constexpr int fraction_bits = 23;

Expr times(const Writer& w, Expr x, double factor) {
    return w.binary(Op::Mul, x, w.real(float32, factor));
}

Expr plus(const Writer& w, Expr x, double term) {
    return w.binary(Op::Add, x, w.real(float32, term));
}

/// The highest power's coefficient first. Those below were fitted for the least greatest error.
Expr horner(const Writer& w, Expr x, std::initializer_list<double> coefficients) {
    Expr sum;
    for (const double coefficient : coefficients) {
        sum = sum ? plus(w, w.binary(Op::Mul, sum, x), coefficient) : w.real(float32, coefficient);
    }
    return sum;
}

/// Zero where it is too small to be normal, and infinite where it is too large.
Expr two_to_the(const Writer& w, Expr x) {
    x = w.clamp(x, w.real(float32, -127), w.real(float32, 128));
    const Expr whole = of_float(w, Op::Floor, x);
    const Expr biased = w.binary(Op::Add, w.cast(Type::index(), whole), 127);
    const Expr scale = reinterpret(w, float32, w.binary(Op::ShiftLeft, biased, fraction_bits));
    const Expr rest = horner(w, w.binary(Op::Sub, x, whole),
                             {0.00186713048, 0.00901702918, 0.0557999142, 0.24016445, 0.693151312, 1});
    return w.binary(Op::Mul, rest, scale);
}

/// sin(x + shift * pi), from the nearest multiple of pi.
Expr shifted_sine(const Writer& w, Expr x, double shift) {
    x = w.cast(float32, x);
    const Expr turns = of_float(w, Op::Round, plus(w, times(w, x, std::numbers::inv_pi), shift));
    const Expr multiple = plus(w, turns, -shift);
    // The first part of pi has so few bits that its product is exact.
    constexpr double pi_high = 201.0 / 64;
    Expr rest = w.binary(Op::Add, x, times(w, multiple, -pi_high));
    rest = w.binary(Op::Add, rest, times(w, multiple, pi_high - std::numbers::pi));
    const Expr series =
        horner(w, w.binary(Op::Mul, rest, rest), {2.6000548e-06, -0.000198066152, 0.00833301729, -0.166666571, 1});
    // Adding this leaves the whole number in the low bits, and an odd one turns the sign.
    const Type bits = Type::unsigned_int(32);
    const Expr sign = w.binary(Op::ShiftLeft, reinterpret(w, bits, plus(w, turns, 1.5 * (1 << fraction_bits))), 31);
    return reinterpret(w, float32, w.binary(Op::BitXor, reinterpret(w, bits, w.binary(Op::Mul, rest, series)), sign));
}

} // namespace

Expr fast_exp(const Writer& w, Expr x) {
    return two_to_the(w, times(w, w.cast(float32, x), std::numbers::log2e));
}

/// With x = 2^e * m and m within a factor of sqrt 2 of one, it is e ln 2 + log(m).
Expr fast_log(const Writer& w, Expr x) {
    const Type unsigned_bits = Type::unsigned_int(32);
    const Expr bits = reinterpret(w, unsigned_bits, w.cast(float32, x));
    const Expr lowest_m = w.number(unsigned_bits, std::bit_cast<uint32_t>(std::numbers::sqrt2_v<float> / 2));
    const Expr above = w.binary(Op::Sub, bits, lowest_m);
    const Expr e = w.binary(Op::ShiftRight, reinterpret(w, Type::index(), above), fraction_bits);
    const Expr m = w.binary(Op::Add, w.binary(Op::BitAnd, above, (1 << fraction_bits) - 1), lowest_m);
    const Expr near_zero = plus(w, reinterpret(w, float32, m), -1);
    const Expr series =
        horner(w, near_zero, {0.119493277, -0.185875734, 0.204491355, -0.249190656, 0.333192207, -0.500008485, 1});
    return w.binary(Op::Add, w.binary(Op::Mul, near_zero, series), times(w, w.cast(float32, e), std::numbers::ln2));
}

Expr fast_pow(const Writer& w, Expr base, Expr exponent) {
    if (is_int_constant(exponent)) {
        return pow(w, base, exponent);
    }
    base = w.cast(float32, base);
    const Expr zero = w.real(float32, 0);
    const Expr power = fast_exp(w, w.binary(Op::Mul, fast_log(w, base), w.cast(float32, exponent)));
    return w.select(w.binary(Op::Equal, base, zero), zero, power);
}

Expr fast_sin(const Writer& w, Expr x) {
    return shifted_sine(w, x, 0);
}

Expr fast_cos(const Writer& w, Expr x) {
    return shifted_sine(w, x, 0.5);
}

} // namespace lw::math
