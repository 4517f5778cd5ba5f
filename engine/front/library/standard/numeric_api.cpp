// The numbers of C++: their types, <cmath>, numeric_limits, min and max.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/halide_values.h"
#include "engine/front/library/standard/standard.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdio>
#include <numbers>

namespace lw::front {
namespace {

struct RealFunction {
    std::string_view name;
    /// That of C's function for floats.
    std::string_view single_name;
    double (*of_one)(double) = nullptr;
    double (*of_two)(double, double) = nullptr;
};

constexpr RealFunction real_functions[] = {{"sqrt", "sqrtf", ::sqrt},
                                           {"cbrt", "cbrtf", ::cbrt},
                                           {"exp", "expf", ::exp},
                                           {"exp2", "exp2f", ::exp2},
                                           {"log", "logf", ::log},
                                           {"log2", "log2f", ::log2},
                                           {"log10", "log10f", ::log10},
                                           {"sin", "sinf", ::sin},
                                           {"cos", "cosf", ::cos},
                                           {"tan", "tanf", ::tan},
                                           {"asin", "asinf", ::asin},
                                           {"acos", "acosf", ::acos},
                                           {"atan", "atanf", ::atan},
                                           {"sinh", "sinhf", ::sinh},
                                           {"cosh", "coshf", ::cosh},
                                           {"tanh", "tanhf", ::tanh},
                                           {"erf", "erff", ::erf},
                                           {"floor", "floorf", ::floor},
                                           {"ceil", "ceilf", ::ceil},
                                           {"round", "roundf", ::round},
                                           {"trunc", "truncf", ::trunc},
                                           {"fabs", "fabsf", ::fabs},
                                           {"asinh", "asinhf", ::asinh},
                                           {"acosh", "acoshf", ::acosh},
                                           {"atanh", "atanhf", ::atanh},
                                           {"expm1", "expm1f", ::expm1},
                                           {"log1p", "log1pf", ::log1p},
                                           {"erfc", "erfcf", ::erfc},
                                           {"tgamma", "tgammaf", ::tgamma},
                                           {"rint", "rintf", ::rint},
                                           {"logb", "logbf", ::logb},
                                           {"lgamma", "lgammaf",
                                            [](double x) {
                                                int sign = 0;
                                                return ::lgamma_r(x, &sign);
                                            }},
                                           {"nearbyint", "nearbyintf", ::nearbyint},
                                           {"exp10", "exp10f", ::exp10},
                                           {"j0", "j0f", ::j0},
                                           {"j1", "j1f", ::j1},
                                           {"copysign", "copysignf", nullptr, ::copysign},
                                           {"remainder", "remainderf", nullptr, ::remainder},
                                           {"fdim", "fdimf", nullptr, ::fdim},
                                           {"pow", "powf", nullptr, ::pow},
                                           {"fmod", "fmodf", nullptr, ::fmod},
                                           {"atan2", "atan2f", nullptr, ::atan2},
                                           {"hypot", "hypotf", nullptr, ::hypot},
                                           {"fmin", "fminf", nullptr, ::fmin},
                                           {"fmax", "fmaxf", nullptr, ::fmax}};

struct NumericConstant {
    std::string_view name;
    Type type;
    double value = 0;
};

constexpr NumericConstant numeric_constants[] = {
    {"M_PI", Type::floating(64), std::numbers::pi},
    {"M_PI_2", Type::floating(64), std::numbers::pi / 2},
    {"M_PI_4", Type::floating(64), std::numbers::pi / 4},
    {"M_E", Type::floating(64), std::numbers::e},
    {"M_LN2", Type::floating(64), std::numbers::ln2},
    {"M_SQRT2", Type::floating(64), std::numbers::sqrt2},
    {"M_SQRT1_2", Type::floating(64), std::numbers::sqrt2 / 2},
    {"M_1_PI", Type::floating(64), std::numbers::inv_pi},
    {"M_2_PI", Type::floating(64), 2 * std::numbers::inv_pi},
    {"M_2_SQRTPI", Type::floating(64), 2 * std::numbers::inv_sqrtpi},
    {"M_LN10", Type::floating(64), std::numbers::ln10},
    {"M_LOG2E", Type::floating(64), std::numbers::log2e},
    {"M_LOG10E", Type::floating(64), std::numbers::log10e},
    {"DBL_MAX", Type::floating(64), std::numeric_limits<double>::max()},
    {"DBL_MIN", Type::floating(64), std::numeric_limits<double>::min()},
    {"DBL_EPSILON", Type::floating(64), std::numeric_limits<double>::epsilon()},
    {"HUGE_VAL", Type::floating(64), std::numeric_limits<double>::infinity()},
    {"CHAR_BIT", Type::index(), 8},
    {"UCHAR_MAX", Type::index(), UINT8_MAX},
    {"CHAR_MAX", Type::index(), INT8_MAX},
    {"CHAR_MIN", Type::index(), INT8_MIN},
    {"SHRT_MAX", Type::index(), INT16_MAX},
    {"SHRT_MIN", Type::index(), INT16_MIN},
    {"USHRT_MAX", Type::index(), UINT16_MAX},
    {"UINT_MAX", Type::unsigned_int(32), UINT32_MAX},
    {"RAND_MAX", Type::index(), INT32_MAX},
    {"INFINITY", Type::floating(32), std::numeric_limits<double>::infinity()},
    {"NAN", Type::floating(32), std::numeric_limits<double>::quiet_NaN()},
    {"FLT_MAX", Type::floating(32), std::numeric_limits<float>::max()},
    {"FLT_MIN", Type::floating(32), std::numeric_limits<float>::min()},
    {"FLT_EPSILON", Type::floating(32), std::numeric_limits<float>::epsilon()},
    {"INT_MAX", Type::index(), INT32_MAX},
    {"INT_MIN", Type::index(), INT32_MIN},
    {"INT32_MAX", Type::index(), INT32_MAX},
    {"INT32_MIN", Type::index(), INT32_MIN},
    {"INT16_MAX", Type::index(), INT16_MAX},
    {"INT16_MIN", Type::index(), INT16_MIN},
    {"INT8_MAX", Type::index(), INT8_MAX},
    {"INT8_MIN", Type::index(), INT8_MIN},
    {"UINT8_MAX", Type::index(), UINT8_MAX},
    {"UINT16_MAX", Type::index(), UINT16_MAX},
    {"UINT32_MAX", Type::unsigned_int(32), UINT32_MAX},
    {"SCHAR_MAX", Type::index(), SCHAR_MAX},
    {"SCHAR_MIN", Type::index(), SCHAR_MIN},
    {"FLT_RADIX", Type::index(), FLT_RADIX},
    {"FLT_DIG", Type::index(), FLT_DIG},
    {"DBL_DIG", Type::index(), DBL_DIG},
    {"FLT_MANT_DIG", Type::index(), FLT_MANT_DIG},
    {"DBL_MANT_DIG", Type::index(), DBL_MANT_DIG},
    {"FLT_MAX_EXP", Type::index(), FLT_MAX_EXP},
    {"FLT_MIN_EXP", Type::index(), FLT_MIN_EXP},
    {"DBL_MAX_EXP", Type::index(), DBL_MAX_EXP},
    {"DBL_MIN_EXP", Type::index(), DBL_MIN_EXP},
    {"FLT_DECIMAL_DIG", Type::index(), FLT_DECIMAL_DIG},
    {"DBL_DECIMAL_DIG", Type::index(), DBL_DECIMAL_DIG},
    {"FP_NAN", Type::index(), FP_NAN},
    {"FP_INFINITE", Type::index(), FP_INFINITE},
    {"FP_ZERO", Type::index(), FP_ZERO},
    {"FP_SUBNORMAL", Type::index(), FP_SUBNORMAL},
    {"FP_NORMAL", Type::index(), FP_NORMAL},
    {"EOF", Type::index(), EOF},
    {"_IOFBF", Type::index(), _IOFBF},
    {"_IOLBF", Type::index(), _IOLBF},
    {"_IONBF", Type::index(), _IONBF},
    {"ERANGE", Type::index(), ERANGE},
    {"EDOM", Type::index(), EDOM},
    {"FLT_TRUE_MIN", Type::floating(32), FLT_TRUE_MIN},
    {"HUGE_VALF", Type::floating(32), HUGE_VAL},
    {"M_PIf", Type::floating(32), std::numbers::pi},
    {"M_PIl", Type::floating(64), std::numbers::pi},
    {"EXIT_SUCCESS", Type::index(), 0},
    {"EXIT_FAILURE", Type::index(), 1}};

bool are_all_single(const Call& c) {
    return std::ranges::all_of(c.args, [](const Value& arg) { return arg->number.type == Type::floating(32); });
}

/// The result is a float only if every argument is.
Value real_function(Call& c) {
    const RealFunction& function = *std::ranges::find_if(real_functions, [&](const RealFunction& known) {
        return known.name == c.entry.name || known.single_name == c.entry.name;
    });
    const bool is_single = are_all_single(c);
    const double result = function.of_one ? function.of_one(c.real(0)) : function.of_two(c.real(0), c.real(1));
    return c.give(Scalar::from_double(Type::floating(is_single ? 32 : 64), result));
}

Value numeric_constant(Call& c) {
    const NumericConstant& constant = *std::ranges::find(numeric_constants, c.entry.name, &NumericConstant::name);
    return c.give(Scalar::from_double(constant.type, constant.value));
}

Value wide_limit(Call& c) {
    const Type type = c.entry.name[0] == 'I' ? Type::signed_int(64) : Type::unsigned_int(64);
    return c.give(c.entry.name.ends_with("MAX") ? Scalar::highest(type) : Scalar::lowest(type));
}

Value rounded_to_integer(Call& c) {
    return c.give(Scalar::from_double(Type::signed_int(64), c.entry.name.find("rint") != std::string_view::npos
                                                                ? std::rint(c.real(0))
                                                                : std::round(c.real(0))));
}

Value scaled_by_two(Call& c) {
    const bool is_single =
        c.entry.name.ends_with("f") || (c.entry.owner == "std" && c.args[0]->number.type == Type::floating(32));
    return c.give(Scalar::from_double(Type::floating(is_single ? 32 : 64),
                                      std::ldexp(c.real(0), static_cast<int>(c.integer(1)))));
}

Value fused_product(Call& c) {
    if (are_all_single(c)) {
        const auto single = [&](size_t i) { return static_cast<float>(c.real(i)); };
        return c.give(Scalar::from_double(Type::floating(32), std::fma(single(0), single(1), single(2))));
    }
    return c.give(Scalar::from_double(Type::floating(64), std::fma(c.real(0), c.real(1), c.real(2))));
}

/// `frexp` and `modf`, which give one part through a pointer.
Value split_real(Call& c) {
    if (c.args[1].kind() != Kind::Pointer) {
        throw Rejection(c.args[1].span, "'{}' takes a pointer here, but this is '{}'", c.entry.name,
                        c.args[1]->type->name);
    }
    int power = 0;
    double whole = 0;
    const bool is_power = c.entry.name.starts_with("frexp");
    const double rest = is_power ? std::frexp(c.real(0), &power) : std::modf(c.real(0), &whole);
    c.interpreter.assign(c.interpreter.dereference(c.args[1], 0, c.span),
                         c.give(Scalar::from_double(Type::floating(64), is_power ? power : whole)), c.span);
    return c.give(Scalar::from_double(Type::floating(c.args[0]->number.type == Type::floating(32) ? 32 : 64), rest));
}

template <int (*count)(uint64_t)>
Value count_bits(Call& c) {
    return c.give_int(count(c.integer(0)));
}

Value next_real(Call& c) {
    if (are_all_single(c)) {
        return c.give(Scalar::from_double(
            Type::floating(32), std::nextafter(static_cast<float>(c.real(0)), static_cast<float>(c.real(1)))));
    }
    return c.give(Scalar::from_double(Type::floating(64), std::nextafter(c.real(0), c.real(1))));
}

Value length_in_space(Call& c) {
    const auto single = [&](size_t i) { return static_cast<float>(c.real(i)); };
    return c.give(are_all_single(c)
                      ? Scalar::from_double(Type::floating(32), std::hypot(single(0), single(1), single(2)))
                      : Scalar::from_double(Type::floating(64), std::hypot(c.real(0), c.real(1), c.real(2))));
}

Value magnitude(Call& c) {
    if (c.entry.owner == "C" && c.args[0]->number.type.is_float()) {
        throw Rejection(c.name_span, "with g++ a plain 'abs' cuts a C++ float to an integer; write 'std::abs'")
            .fix(c.name_span, "std::abs");
    }
    const Scalar sign{Type::index(), std::signbit(c.real(0)) ? -1 : 1};
    return c.interpreter.binary("*", c.args[0], c.give(sign), c.span);
}

/// The arguments of `std::min` and its kin, which must have one type unless it is given.
Values of_one_type(const Call& c) {
    Values values = c.args;
    if (c.entry.parameters.ends_with("less)")) {
        values.pop_back();
    }
    if (values.size() == 1) {
        values = values[0].kind() == Kind::Braces ? Values(values[0]->as<Values>()) : Values{};
    }
    if (values.empty()) {
        throw Rejection(c.span, "'std::{}' takes two values, or a braced list of them", c.entry.name);
    }
    for (Value& value : values) {
        const HostType* type = c.template_arguments.empty() ? nullptr : c.template_arguments[0].type;
        value = type ? c.interpreter.convert(value, type) : Interpreter::decay(value);
        if (is_symbolic(value->type)) {
            throw Rejection(c.name_span, "'std::{0}' cannot compare Exprs; write Halide's '{0}', without 'std::'",
                            c.entry.name);
        }
        if (value->type != values[0]->type) {
            throw Rejection(c.span, "'std::{}' needs values of one type, but is given '{}' and '{}'", c.entry.name,
                            values[0]->type->name, value->type->name);
        }
    }
    return values;
}

bool is_less(const Call& c, const Value& a, const Value& b) {
    return c.interpreter.truth(c.entry.parameters.ends_with("less)") ? c.interpreter.call(c.args.back(), {a, b}, c.span)
                                                                     : c.interpreter.binary("<", a, b, c.span));
}

Value least_or_greatest(Call& c) {
    const Values values = of_one_type(c);
    const auto less = [&](const Value& a, const Value& b) { return is_less(c, a, b); };
    return c.entry.name == "min" ? *std::ranges::min_element(values, less) : *std::ranges::max_element(values, less);
}

Value clamp_number(Call& c) {
    const Values values = of_one_type(c);
    return is_less(c, values[0], values[1]) ? values[1] : is_less(c, values[2], values[0]) ? values[2] : values[0];
}

const HostType* limits_type(const TypeRequest& r) {
    if (!r.type_at(0)->is(Kind::Number)) {
        throw Rejection(r.span, "'numeric_limits' needs a type of number, not '{}'", r.type_at(0)->name);
    }
    return r.types.intern(
        {.kind = Kind::Limits, .name = "numeric_limits", .arguments = {r.type_at(0)}, .owners = {"limits"}});
}

template <typename Float>
double float_limit(std::string_view name) {
    using Limits = std::numeric_limits<Float>;
    if (name == "max" || name == "lowest") {
        return name == "max" ? Limits::max() : Limits::lowest();
    }
    if (name == "denorm_min" || name == "round_error") {
        return name == "denorm_min" ? Limits::denorm_min() : Limits::round_error();
    }
    if (name.ends_with("NaN")) {
        return Limits::quiet_NaN();
    }
    return name == "min" ? Limits::min() : name == "epsilon" ? Limits::epsilon() : Limits::infinity();
}

Value numeric_limit(Call& c) {
    const Type type = c.type->element()->number;
    const std::string_view name = c.entry.name;
    if (type.is_float()) {
        return c.give(
            Scalar::from_double(type, type.bits == 32 ? float_limit<float>(name) : float_limit<double>(name)));
    }
    return c.give(name == "max"                       ? Scalar::highest(type)
                  : name == "min" || name == "lowest" ? Scalar::lowest(type)
                                                      : Scalar{type});
}

/// A member of `numeric_limits` that is the same for all integers.
struct LimitsFact {
    std::string_view name;
    int of_integer = 0;
    int of_float = 0;
    int of_double = 0;
};

constexpr LimitsFact limits_facts[] = {
    {"max_digits10", 0, 9, 17},     {"max_exponent", 0, 128, 1024},   {"min_exponent", 0, -125, -1021},
    {"max_exponent10", 0, 38, 308}, {"min_exponent10", 0, -37, -307}, {"radix", 2, 2, 2},
    {"is_specialized", 1, 1, 1},    {"is_bounded", 1, 1, 1},          {"is_integer", 1, 0, 0},
    {"is_exact", 1, 0, 0},          {"is_iec559", 0, 1, 1},           {"has_infinity", 0, 1, 1},
    {"has_quiet_NaN", 0, 1, 1}};

Value limits_fact(Call& c) {
    const Type type = c.type->element()->number;
    const LimitsFact& fact = *std::ranges::find(limits_facts, c.entry.name, &LimitsFact::name);
    const int value = !type.is_float() ? fact.of_integer : type.bits == 32 ? fact.of_float : fact.of_double;
    return fact.name.starts_with("is_") || fact.name.starts_with("has_") ? c.give_bool(value != 0) : c.give_int(value);
}

Value count_digits(Call& c) {
    const Type type = c.type->element()->number;
    const int bits = type.is_float() ? (type.bits == 32 ? 24 : 53) : type.bits - (type.is_int() ? 1 : 0);
    return c.give_int(
        c.entry.name == "digits" ? bits : static_cast<int>((bits - (type.is_float() ? 1 : 0)) * std::log10(2.0)));
}

Value check_assertion(Call& c) {
    if (!c.interpreter.truth(c.args[0])) {
        throw Fatal(c.span, "this assertion fails");
    }
    return c.give_nothing();
}

constexpr ApiEntry numeric_rows[] = {
    {"C", "int32_t", "", "", nullptr, [](const TypeRequest&) { return int_type(); }},
    {"C", "ptrdiff_t", "", "", nullptr, [](const TypeRequest&) { return type_named("int64_t"); }},
    {"C", "abs", "(number x)", "", magnitude},
    {"std", "abs", "(number x)", "", magnitude},
    {"C", "intptr_t", "", "", nullptr, [](const TypeRequest&) { return type_named("int64_t"); }},
    {"C", "ssize_t", "", "", nullptr, [](const TypeRequest&) { return type_named("int64_t"); }},
    {"C", "uint", "", "", nullptr, [](const TypeRequest&) { return type_named("uint32_t"); }},
    {"C", "INT64_MAX", "", "", wide_limit},
    {"C", "INT64_MIN", "", "", wide_limit},
    {"C", "UINT64_MAX", "", "", wide_limit},
    {"C", "SIZE_MAX", "", "", wide_limit},
    {"C", "lround", "(double x)", "", rounded_to_integer},
    {"C", "lroundf", "(float x)", "", rounded_to_integer},
    {"C", "llround", "(double x)", "", rounded_to_integer},
    {"C", "lrint", "(double x)", "", rounded_to_integer},
    {"C", "ldexp", "(double x, int power)", "", scaled_by_two},
    {"C", "ldexpf", "(float x, int power)", "", scaled_by_two},
    {"std", "ldexp", "(number x, int power)", "", scaled_by_two},
    {"std", "isnan", "(double x)", "", [](Call& c) { return c.give_bool(std::isnan(c.real(0))); }},
    {"std", "isinf", "(double x)", "", [](Call& c) { return c.give_bool(std::isinf(c.real(0))); }},
    {"std", "isfinite", "(double x)", "", [](Call& c) { return c.give_bool(std::isfinite(c.real(0))); }},
    {"std", "signbit", "(double x)", "", [](Call& c) { return c.give_bool(std::signbit(c.real(0))); }},
    {"std", "__leading_zeros", "(uint64_t bits)", "", count_bits<std::countl_zero<uint64_t>>},
    {"std", "__trailing_zeros", "(uint64_t bits)", "", count_bits<std::countr_zero<uint64_t>>},
    {"std", "__ones", "(uint64_t bits)", "", count_bits<std::popcount<uint64_t>>},
    {"C", "nextafter", "(double x, double towards)", "", next_real},
    {"C", "nextafterf", "(float x, float towards)", "", next_real},
    {"std", "nextafter", "(number x, number towards)", "", next_real},
    {"std", "hypot", "(number x, number y, number z)", "", length_in_space},
    {"C", "scalbn", "(double x, int power)", "", scaled_by_two},
    {"C", "scalbnf", "(float x, int power)", "", scaled_by_two},
    {"std", "scalbn", "(number x, int power)", "", scaled_by_two},
    {"C", "llroundf", "(float x)", "", rounded_to_integer},
    {"C", "llrint", "(double x)", "", rounded_to_integer},
    {"C", "isfinite", "(double x)", "", [](Call& c) { return c.give_bool(std::isfinite(c.real(0))); }},
    {"C", "signbit", "(double x)", "", [](Call& c) { return c.give_bool(std::signbit(c.real(0))); }},
    {"C", "labs", "(int64_t x)", "", magnitude},
    {"C", "llabs", "(int64_t x)", "", magnitude},
    {"C", "lrintf", "(float x)", "", rounded_to_integer},
    {"C", "uintptr_t", "", "", nullptr, [](const TypeRequest&) { return size_type(); }},
    {"C", "fma", "(double a, double b, double c)", "", fused_product},
    {"C", "fmaf", "(float a, float b, float c)", "", fused_product},
    {"std", "fma", "(number a, number b, number c)", "", fused_product},
    {"std", "frexp", "(number x, any power)", "", split_real},
    {"C", "frexp", "(double x, any power)", "", split_real},
    {"C", "frexpf", "(float x, any power)", "", split_real},
    {"std", "modf", "(number x, any whole)", "", split_real},
    {"C", "modf", "(double x, any whole)", "", split_real},
    {"C", "modff", "(float x, any whole)", "", split_real},
    {"C", "isnan", "(double x)", "", [](Call& c) { return c.give_bool(std::isnan(c.real(0))); }},
    {"C", "isinf", "(double x)", "", [](Call& c) { return c.give_bool(std::isinf(c.real(0))); }},
    {"C", "assert", "(any condition)", "", check_assertion},
    {"std", "min", "<T?>(number a, number b)", "", least_or_greatest},
    {"std", "max", "<T?>(number a, number b)", "", least_or_greatest},
    {"std", "min", "<T?>(any list)", "", least_or_greatest},
    {"std", "max", "<T?>(any list)", "", least_or_greatest},
    {"std", "min", "<T?>(any a, any b, function less)", "", least_or_greatest},
    {"std", "max", "<T?>(any a, any b, function less)", "", least_or_greatest},
    {"limits", "digits", "", "", count_digits},
    {"limits", "digits10", "", "", count_digits},
    {"limits", "is_signed", "", "",
     [](Call& c) { return c.give_bool(c.type->element()->number.is_int() || c.type->element()->number.is_float()); }},
    {"std", "clamp", "<T?>(number value, number low, number high)", "", clamp_number},
    {"std", "clamp", "<T?>(any value, any low, any high, function less)", "", clamp_number},
    {"std", "numeric_limits", "<T>", "", nullptr, limits_type},
};

} // namespace

std::vector<SourceRow> real_function_aliases() {
    std::vector<SourceRow> rows;
    for (const RealFunction& f : real_functions) {
        const auto add = [&](const std::string& name, std::string_view type) {
            rows.push_back(
                made_row(name,
                         fmt::format(fmt::runtime(f.of_one ? "{0} {1}({0} x) {{ return std::{2}(x); }}"
                                                           : "{0} {1}({0} x, {0} y) {{ return std::{2}(x, y); }}"),
                                     type, name, f.name),
                         "C"));
        };
        add(fmt::format("{}l", f.name), "double");
        add(fmt::format("__builtin_{}", f.name), "double");
        add(fmt::format("__builtin_{}", f.single_name), "float");
    }
    return rows;
}

ApiRows numeric_api() {
    static const std::vector<ApiEntry> rows = [] {
        std::vector<ApiEntry> all(std::begin(numeric_rows), std::end(numeric_rows));
        for (const std::string_view name : {"void", "bool", "char", "float", "double", "size_t", "int8_t", "int16_t",
                                            "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t"}) {
            all.push_back({"C", name, "", "", nullptr, type_of_that_name});
        }
        for (const RealFunction& f : real_functions) {
            all.push_back({"C", f.name, f.of_one ? "(double x)" : "(double x, double y)", "", real_function});
            all.push_back({"C", f.single_name, f.of_one ? "(float x)" : "(float x, float y)", "", real_function});
            all.push_back({"std", f.name, f.of_one ? "(number x)" : "(number x, number y)", "", real_function});
        }
        for (const LimitsFact& fact : limits_facts) {
            all.push_back({"limits", fact.name, "", "", limits_fact});
        }
        for (const NumericConstant& constant : numeric_constants) {
            all.push_back({"C", constant.name, "", "", numeric_constant});
        }
        for (const std::string_view name : {"min", "max", "lowest", "epsilon", "infinity", "quiet_NaN", "signaling_NaN",
                                            "denorm_min", "round_error"}) {
            all.push_back({"limits", name, "static ()", "", numeric_limit});
        }
        return all;
    }();
    return rows;
}

} // namespace lw::front
