#include "engine/backend/source/glsl/library.h"

#include <fmt/core.h>

#include <cmath>

namespace lw::source {
namespace {

/// None has a loop, which would use up Lavapipe's turns. `$f` is the suffix of a literal.
constexpr LibraryFunction own_glsl_functions[] = {
    {"widen", "i32", R"(int64_t widen_i32(int x) {
    // Mesa 22 is wrong about `int64_t(x) < 0`.
    return packInt2x32(ivec2(x, x >> 31));
})"},
    {"count_bits", "u64", R"(int count_bits_u64(uint64_t x) {
    return bitCount(uint(x)) + bitCount(uint(x >> 32));
})"},
    {"highest_bit", "u64", R"(int highest_bit_u64(uint64_t x) {
    uint high = uint(x >> 32);
    return select(high != 0u, 32 + findMSB(high), findMSB(uint(x)));
})"},
    {"lowest_bit", "u64", R"(int lowest_bit_u64(uint64_t x) {
    return select(uint(x) != 0u, findLSB(uint(x)), findLSB(uint(x >> 32)) | 32);
})"},
    {"min", both_floats, R"($T min_$t($T a, $T b) {
    precise $T least = select(a < b, a, b);
    return least;
})"},
    {"max", both_floats, R"($T max_$t($T a, $T b) {
    precise $T most = select(b < a, a, b);
    return most;
})"},
    {"has_minus", "f32", R"(bool has_minus_f32(float x) {
    return floatBitsToInt(x) < 0;
})"},
    {"has_minus", "f64", R"(bool has_minus_f64(double x) {
    return int(unpackDouble2x32(x).y) < 0;
})"},
    {"two_to", "f64", R"(double two_to_f64(int n) {
    return packDouble2x32(uvec2(0u, uint(n + 1023) << 20));
})"},
    {"exp2", "f32", R"(float exp2_f32(float x) {
    return exp2(x);
})"},
    {"exp2", "f64", R"(double exp2_f64(double x) {
    double bounded = clamp(x, -1100.0lf, 1100.0lf);
    int n = int(roundEven(bounded));
    double rest = exp_series_f64((bounded - double(n)) * 0.6931471805599453lf);
    precise double power = rest * two_to_f64(n >> 1) * two_to_f64(n - (n >> 1));
    return select(isnan(x), x, power);
})"},
    {"exp", both_floats, R"($T exp_$t($T x) {
    return exp2_$t(x * 1.4426950408889634$f);
})"},
    {"mantissa", "f32", R"(float mantissa_f32(float x, out int exponent) {
    // Between the square roots of 1/2 and 2.
    exponent = (floatBitsToInt(x) - 0x3F3504F3) >> 23;
    return intBitsToFloat(floatBitsToInt(x) - (exponent << 23));
})"},
    {"mantissa", "f64", R"(double mantissa_f64(double x, out int exponent) {
    // Between the square roots of 1/2 and 2.
    int raised = select(x < 1e-300lf, 64, 0);
    uvec2 bits = unpackDouble2x32(x * two_to_f64(raised));
    int shift = (int(bits.y) - 0x3FE6A09E) >> 20;
    exponent = shift - raised;
    return packDouble2x32(uvec2(bits.x, bits.y - uint(shift << 20)));
})"},
    {"log2", both_floats, R"($T log2_$t($T x) {
    // The built-in one may lose all its digits near 1.
    int exponent;
    $T m = mantissa_$t(x, exponent);
    $T s = (m - 1.0$f) / (m + 1.0$f);
    $T finite = $T(exponent) + 2.8853900817779268$f * s * atan_series_$t(-s * s);
    return select(isnan(x) || x == $I, x, select(x > 0.0$f, finite, select(x == 0.0$f, -$I, $N)));
})"},
    {"log", both_floats, R"($T log_$t($T x) {
    return log2_$t(x) * 0.6931471805599453$f;
})"},
    {"log1p", both_floats, R"($T log1p_$t($T x) {
    precise $T sum = 1.0$f + x;
    precise $T rounded = sum - 1.0$f;
    return select(rounded == 0.0$f, x, log_$t(sum) * (x / rounded));
})"},
    {"pow", both_floats, R"($T pow_$t($T x, $T y) {
    $T size = select(abs(x) == 1.0$f && isinf(y), 1.0$f, exp2_$t(y * log2_$t(abs(x))));
    bool is_whole = floor(y) == y;
    bool is_odd = is_whole && floor(0.5$f * y) != 0.5$f * y;
    $T power = select(has_minus_$t(x) && is_odd, -size, size);
    bool has_none = isnan(x) || isnan(y) || (x < 0.0$f && !isinf(x) && !is_whole);
    return select(y == 0.0$f || x == 1.0$f, 1.0$f, select(has_none, $N, power));
})"},
    {"reduce", "f32", R"(float reduce_f32(float x, out int quarters) {
    // What is left of an angle after whole quarter turns, from 64 bits of 1/(2 pi) that the exponent picks.
    uint bits = floatBitsToUint(x);
    uint mantissa = (bits & 0x7FFFFFu) | 0x800000u;
    int first = max(int((bits >> 23) & 0xFFu) - 118, 0);
    uvec3 words = uvec3(0x7D4D3770u, 0x36D8A566u, 0x4F10E410u);
    words = select(bvec3(first < 128), uvec3(0x7F09D5F4u, words.xy), words);
    words = select(bvec3(first < 96), uvec3(0x9391054Au, words.xy), words);
    words = select(bvec3(first < 64), uvec3(0x28BE60DBu, words.xy), words);
    words = select(bvec3(first < 32), uvec3(0u, words.xy), words);
    uvec2 window = (words.xy << (first & 31)) | (words.yz >> 1 >> (31 - (first & 31)));
    uint high, low;
    umulExtended(mantissa, window.y, high, low);
    uint turns = mantissa * window.x + high;
    int whole = int((turns + 0x20000000u) >> 30);
    float rest = (float(int(turns) - (whole << 30)) + float(low) * 2.3283064e-10) * 1.4629181e-9;
    bool is_small = abs(x) < 0.785;
    quarters = select(is_small, 0, select(x < 0.0, -whole, whole));
    return select(isnan(x) || isinf(x), $N, select(is_small, x, select(x < 0.0, -rest, rest)));
})"},
    {"turns", "f64", R"(double turns_f64(dvec2 halves, int digits, int place) {
    precise dvec2 exact = halves * (double(digits) * two_to_f64(-24 * place));
    precise dvec2 rest = exact - roundEven(exact);
    return rest.x + rest.y;
})"},
    {"push", "i32", R"(void push_i32(bool does, ivec4 first, inout ivec4 a, inout ivec4 b, inout ivec4 c) {
    // A table would take Lavapipe seconds to compile.
    c = select(bvec4(does), b, c);
    b = select(bvec4(does), a, b);
    a = select(bvec4(does), first, a);
})"},
    {"reduce", "f64", R"(double reduce_f64(double x, out int quarters) {
    // What is left of an angle after whole quarter turns.
    if (abs(x) < 1e6lf) {
        double whole = roundEven(x * 0.6366197723675814lf);
        quarters = int(whole);
        precise double rest = x - whole * 1.5707963267341256lf - whole * 6.077100506303966e-11lf;
        return rest - whole * 2.0222662487959506e-21lf;
    }
    // 1/(2 pi) in rows of 96 bits. Those before `row` would only add whole turns.
    int row = clamp((int((unpackDouble2x32(x).y >> 20) & 0x7FFu) - 1075) / 96, 0, 10);
    ivec4 a = ivec4(0x5D49EE, 0xB1FAF9, 0x7C5ECF, 0x41CE7D);
    ivec4 b = ivec4(0xE294A4, 0xBA9AFE, 0xD7EC47, 0xE35742);
    ivec4 c = ivec4(0x1580CC, 0x11BF1E, 0xDAEAFC, 0x33EF08);
    push_i32(row <= 9, ivec4(0xC9F2C2, 0x6DD3D1, 0x8FD9A7, 0x97FA8B), a, b, c);
    push_i32(row <= 8, ivec4(0xFBCBC4, 0x62D682, 0x9B47DB, 0x4D9FB3), a, b, c);
    push_i32(row <= 7, ivec4(0xEF7E4A, 0x0EC7FE, 0x25FFF7, 0x816603), a, b, c);
    push_i32(row <= 6, ivec4(0x4E6475, 0x8E60D4, 0xCE7D27, 0x2117E2), a, b, c);
    push_i32(row <= 5, ivec4(0x4BAED1, 0x213A67, 0x1C09AD, 0x17DF90), a, b, c);
    push_i32(row <= 4, ivec4(0x3F877A, 0xC72C4A, 0x69CFBA, 0x208D7D), a, b, c);
    push_i32(row <= 3, ivec4(0x909374, 0xB80192, 0x4BBA82, 0x746487), a, b, c);
    push_i32(row <= 2, ivec4(0x7F9458, 0xEAF7AE, 0xF1586D, 0xC91B8E), a, b, c);
    push_i32(row <= 1, ivec4(0x7D4D37, 0x7036D8, 0xA5664F, 0x10E410), a, b, c);
    push_i32(row <= 0, ivec4(0x28BE60, 0xDB9391, 0x054A7F, 0x09D5F4), a, b, c);
    precise double scaled = x * two_to_f64(-96 * row);
    double head = packDouble2x32(unpackDouble2x32(scaled) & uvec2(0xF8000000u, 0xFFFFFFFFu));
    precise dvec2 halves = dvec2(head, scaled - head);
    double turns = turns_f64(halves, a.x, 1) + turns_f64(halves, a.y, 2) + turns_f64(halves, a.z, 3);
    turns += turns_f64(halves, a.w, 4) + turns_f64(halves, b.x, 5) + turns_f64(halves, b.y, 6);
    turns += turns_f64(halves, b.z, 7) + turns_f64(halves, b.w, 8) + turns_f64(halves, c.x, 9);
    quarters = int(roundEven(4.0lf * turns));
    return (4.0lf * turns - double(quarters)) * 1.5707963267948966lf;
})"},
    {"sine", both_floats, R"($T sine_$t($T rest, int quarters) {
    $T size = select((quarters & 1) == 0, rest * sin_series_$t(rest * rest), cos_series_$t(rest * rest));
    return select((quarters & 2) == 0, size, -size);
})"},
    {"sin", both_floats, R"($T sin_$t($T x) {
    int quarters;
    $T rest = reduce_$t(x, quarters);
    return sine_$t(rest, quarters);
})"},
    {"cos", both_floats, R"($T cos_$t($T x) {
    int quarters;
    $T rest = reduce_$t(x, quarters);
    return sine_$t(rest, quarters + 1);
})"},
    {"tan", both_floats, R"($T tan_$t($T x) {
    int quarters;
    $T rest = reduce_$t(x, quarters);
    return sine_$t(rest, quarters) / sine_$t(rest, quarters + 1);
})"},
    {"atan2", both_floats, R"($T atan2_$t($T y, $T x) {
    $T low = min(abs(x), abs(y));
    $T high = max(abs(x), abs(y));
    $T slope = select(low == high, select(high == 0.0$f, 0.0$f, 1.0$f), low / high);
    bool is_steep = slope > 0.41421356$f;
    $T s = select(is_steep, (slope - 1.0$f) / (slope + 1.0$f), slope);
    $T angle = s * atan_series_$t(s * s) + select(is_steep, 0.7853981633974483$f, 0.0$f);
    angle = select(abs(y) > abs(x), 1.5707963267948966$f - angle, angle);
    angle = select(has_minus_$t(x), 3.141592653589793$f - angle, angle);
    return select(isnan(x) || isnan(y), $N, select(has_minus_$t(y), -angle, angle));
})"},
    {"atan", both_floats, R"($T atan_$t($T x) {
    return atan2_$t(x, 1.0$f);
})"},
    {"asin", both_floats, R"($T asin_$t($T x) {
    precise $T square = (1.0$f - x) * (1.0$f + x);
    return select(square < 0.0$f, $N, atan2_$t(x, sqrt(square)));
})"},
    {"acos", both_floats, R"($T acos_$t($T x) {
    precise $T square = (1.0$f - x) * (1.0$f + x);
    return select(square < 0.0$f, $N, atan2_$t(sqrt(square), x));
})"},
    {"cosh", both_floats, R"($T cosh_$t($T x) {
    $T root = exp_$t(0.5$f * abs(x));
    precise $T sum = 0.5$f * root * root + 0.5$f / root / root;
    return sum;
})"},
    {"sinh", both_floats, R"($T sinh_$t($T x) {
    $T root = exp_$t(0.5$f * abs(x));
    precise $T size = 0.5$f * root * root - 0.5$f / root / root;
    return select(abs(x) < 0.78$f, x * sin_series_$t(-x * x), select(x < 0.0$f, -size, size));
})"},
    {"tanh", both_floats, R"($T tanh_$t($T x) {
    return select(abs(x) > 20.0$f, select(x < 0.0$f, -1.0$f, 1.0$f), sinh_$t(x) / cosh_$t(x));
})"},
    {"asinh", both_floats, R"($T asinh_$t($T x) {
    $T near = log1p_$t(abs(x) + x * x / (1.0$f + sqrt(1.0$f + x * x)));
    $T size = select(abs(x) > 1e8$f, log_$t(abs(x)) + 0.6931471805599453$f, near);
    return select(has_minus_$t(x), -size, size);
})"},
    {"acosh", both_floats, R"($T acosh_$t($T x) {
    precise $T above = x - 1.0$f;
    $T near = log1p_$t(above + sqrt(above * (above + 2.0$f)));
    return select(x < 1.0$f, $N, select(x > 1e8$f, log_$t(x) + 0.6931471805599453$f, near));
})"},
    {"atanh", both_floats, R"($T atanh_$t($T x) {
    return select(abs(x) > 1.0$f, $N, 0.5$f * (log1p_$t(x) - log1p_$t(-x)));
})"},
};

/// A power series, with as many terms as each float type needs over the range in which it is used.
struct PowerSeries {
    std::string_view word;
    int single_terms = 0;
    int double_terms = 0;
    double (*coefficient)(int n) = nullptr;
};

constexpr PowerSeries power_series[] = {
    {"exp_series", 8, 14, [](int n) { return 1 / std::tgamma(n + 1); }},
    {"sin_series", 5, 9, [](int n) { return std::pow(-1, n) / std::tgamma(2 * n + 2); }},
    {"cos_series", 6, 10, [](int n) { return std::pow(-1, n) / std::tgamma(2 * n + 1); }},
    {"atan_series", 9, 20, [](int n) { return std::pow(-1, n) / (2 * n + 1); }},
};

std::string text_of(const PowerSeries& series, Type type, const Dialect& dialect) {
    const auto coefficient = [&](int n) { return dialect.literal(Scalar::from_double(type, series.coefficient(n))); };
    int n = (type.bits == 32 ? series.single_terms : series.double_terms) - 1;
    std::string text = fmt::format("$T {}_$t($T z) {{\n    $T sum = {};\n", series.word, coefficient(n));
    while (n-- > 0) {
        text += fmt::format("    sum = sum * z + {};\n", coefficient(n));
    }
    return text + "    return sum;\n}";
}

} // namespace

LibraryFunctions glsl_functions() {
    return own_glsl_functions;
}

std::string glsl_definition(std::string_view name, const Dialect& dialect) {
    if (name == "select") {
        return "#define select(condition, then, otherwise) mix(otherwise, then, condition)";
    }
    for (const PowerSeries& series : power_series) {
        for (const Type type : {Type::floating(32), Type::floating(64)}) {
            if (name.starts_with(series.word) && name.substr(series.word.size()) == "_" + short_name(type)) {
                return for_type(text_of(series, type, dialect), type, dialect);
            }
        }
    }
    return library_definition(own_glsl_functions, name, dialect);
}

} // namespace lw::source
