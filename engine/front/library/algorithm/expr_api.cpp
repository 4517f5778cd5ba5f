// Expr, and the functions of Exprs.

#include "engine/front/library/algorithm/rows.h"
#include "engine/pipeline/algorithm/math.h"

namespace lw::front {
namespace {

template <Expr (*function)(const Writer&, Expr)>
Value of_one(Call& c) {
    return c.give(function(writer_for(c), c.expr(0)));
}

template <Expr (*function)(const Writer&, Expr, Expr)>
Value of_two(Call& c) {
    return c.give(function(writer_for(c), c.expr(0), c.expr(1)));
}

template <Op op>
Value of_float(Call& c) {
    return c.give(math::of_float(writer_for(c), op, c.expr(0)));
}

template <Op op>
Value widening(Call& c) {
    return c.give(math::widening(writer_for(c), op, c.expr(0), c.expr(1)));
}

template <Op op>
Value saturating(Call& c) {
    return c.give(math::saturating(writer_for(c), op, c.expr(0), c.expr(1)));
}

template <Op op, int rounding>
Value halving(Call& c) {
    return c.give(math::halving(writer_for(c), op, c.expr(0), c.expr(1), rounding));
}

Expr plain_cast(const Writer& w, Type type, Expr e) {
    return w.cast(type, e);
}

/// For `f<T>(e)` and `f(type, e)` alike.
template <Expr (*function)(const Writer&, Type, Expr)>
Value to_type(Call& c) {
    return c.give(function(writer_for(c), c.has(1) ? c.type_at(0) : c.template_type(), c.expr(c.args.size() - 1)));
}

/// `u8`, `i16_sat` and so on, which their names describe.
Value concise_cast(Call& c) {
    const std::string name(c.entry.name);
    const Type::Code code = name[0] == 'f' ? Type::Code::Float : name[0] == 'u' ? Type::Code::UInt : Type::Code::Int;
    const Type type{code, static_cast<uint8_t>(std::stoi(name.substr(1)))};
    return c.give((name.ends_with("_sat") ? math::saturating_cast : plain_cast)(writer_for(c), type, c.expr(0)));
}

Value make_expr(Call& c) {
    if (!c.has(0)) {
        return c.give(Expr());
    }
    // Written out, `Expr(value)` keeps the type of any number but a bool or a char.
    const Value& value = c.args[0];
    const bool keeps_type = value.kind() == Kind::Number && !value->number.type.is_bool() && value->type != char_type();
    return c.give(writer_for(c).constant(keeps_type ? value->number : value->number.cast_to(Type::index())));
}

template <Op op>
Value min_or_max(Call& c) {
    Value result = c.args.back();
    const Writer writer = writer_for(c);
    for (size_t i = c.args.size() - 1; i-- > 0;) {
        if (c.args[i]->type->is_arithmetic() && result->type->is_arithmetic()) {
            throw Rejection(c.span, "Halide's '{0}' needs an Expr; for two C++ numbers write 'std::{0}'", c.entry.name)
                .fix(c.name_span, fmt::format("std::{}", c.entry.name));
        }
        result = c.give(combine(c.interpreter, writer, op, c.args[i], result));
    }
    return result;
}

Value select_value(Call& c) {
    require_last_value(c);
    const Writer writer = writer_for(c);
    Expr result = c.expr(c.args.size() - 1);
    for (size_t i = c.args.size() - 1; i >= 2; i -= 2) {
        result = writer.select(c.expr(i - 2), c.expr(i - 1), result);
    }
    return c.give(result);
}

Expr mark_likely(const Writer& w, Expr e) {
    return w.likely(e);
}

Expr inverse(const Writer& w, Expr e) {
    return w.binary(Op::Div, w.real(Type::floating(32), 1), e);
}

Expr inverse_sqrt(const Writer& w, Expr e) {
    return inverse(w, math::of_float(w, Op::Sqrt, e));
}

Expr float_pow(const Writer& w, Expr base, Expr exponent) {
    return math::pow(w, is_int_constant(exponent) ? base : w.cast(Type::floating(32), base), exponent);
}

constexpr ApiEntry expr_rows[] = {
    {"", "Expr", "", "A value that the pipeline computes.", nullptr, type_of_that_name},
    {"Expr", "Expr", "()", "An undefined Expr, to be given a value later.", make_expr},
    {"Expr", "Expr", "(number value)", "A constant of the number's own type.", make_expr},
    {"Expr", "type", "()", "The type of its value.", [](Call& c) { return c.give(defined_expr(c.self)->type); }},
    {"Expr", "defined", "()", "Whether it has been given a value.",
     [](Call& c) { return c.give_bool(static_cast<bool>(c.self->expr)); }},

    {"", "cast", "<T>(Expr value)", "Converts to T: floats truncate, and integers wrap.", to_type<plain_cast>},
    {"", "cast", "(Type type, Expr value)", "Converts to a type: floats truncate, and integers wrap.",
     to_type<plain_cast>},
    {"", "saturating_cast", "<T>(Expr value)", "Converts to T, stopping at the ends of its range.",
     to_type<math::saturating_cast>},
    {"", "saturating_cast", "(Type type, Expr value)", "Converts to a type, stopping at the ends of its range.",
     to_type<math::saturating_cast>},
    {"", "reinterpret", "<T>(Expr value)", "The same bits, read as a T.", to_type<math::reinterpret>},
    {"", "reinterpret", "(Type type, Expr value)", "The same bits, read as another type.", to_type<math::reinterpret>},

    {"", "min", "(Expr|int a, Expr|int b, Expr|int... more)", "The least of its arguments.", min_or_max<Op::Min>},
    {"", "max", "(Expr|int a, Expr|int b, Expr|int... more)", "The greatest of its arguments.", min_or_max<Op::Max>},
    {"", "clamp", "(Expr value, Expr low, Expr high)", "The value, held between two limits. It also bounds an index.",
     [](Call& c) { return c.give(writer_for(c).clamp(c.expr(0), c.expr(1), c.expr(2))); }},
    {"", "select", "(Expr condition, Expr value, Expr otherwise, any... more)",
     "The value after the first condition that holds, else the last. All values are computed.", select_value},
    {"", "mux", "(Expr index, vector<Expr> values)", "The value with that index, else the last.",
     [](Call& c) { return c.give(math::mux(writer_for(c), c.expr(0), defined_exprs(c.args[1]))); }},
    {"", "lerp", "(Expr zero, Expr one, Expr weight)",
     "Mixes two values. An integer weight counts up to its type's highest.",
     [](Call& c) { return c.give(math::lerp(writer_for(c), c.expr(0), c.expr(1), c.expr(2))); }},
    {"", "likely", "(Expr value)", "Marks the side of a select, min or max that the steady state takes.",
     of_one<mark_likely>},
    {"", "abs", "(Expr x)", "The magnitude, which for an integer is unsigned.", of_one<math::abs>},
    {"", "absd", "(Expr a, Expr b)", "The distance between two values, without overflow.", of_two<math::absd>},

    {"", "floor", "(Expr x)", "Rounds down, to a float.", of_float<Op::Floor>},
    {"", "ceil", "(Expr x)", "Rounds up, to a float.", of_float<Op::Ceil>},
    {"", "round", "(Expr x)", "Rounds to the nearest whole float, halves to even.", of_float<Op::Round>},
    {"", "trunc", "(Expr x)", "Rounds toward zero, to a float.", of_float<Op::Trunc>},
    {"", "fract", "(Expr x)", "What trunc drops, with the sign of x.", of_one<math::fract>},
    {"", "sqrt", "(Expr x)", "The square root.", of_float<Op::Sqrt>},
    {"", "hypot", "(Expr x, Expr y)", "sqrt(x * x + y * y).", of_two<math::hypot>},
    {"", "exp", "(Expr x)", "e to the power x.", of_float<Op::Exp>},
    {"", "log", "(Expr x)", "The natural logarithm.", of_float<Op::Log>},
    {"", "pow", "(Expr x, Expr y)", "x to the power y. A constant integer power is multiplied out.", of_two<math::pow>},
    {"", "erf", "(Expr x)", "The error function of a float.", of_one<math::erf>},
    {"", "sin", "(Expr x)", "The sine of an angle in radians.", of_float<Op::Sin>},
    {"", "cos", "(Expr x)", "The cosine of an angle in radians.", of_float<Op::Cos>},
    {"", "tan", "(Expr x)", "The tangent of an angle in radians.", of_float<Op::Tan>},
    {"", "asin", "(Expr x)", "The angle whose sine is x.", of_float<Op::Asin>},
    {"", "acos", "(Expr x)", "The angle whose cosine is x.", of_float<Op::Acos>},
    {"", "atan", "(Expr x)", "The angle whose tangent is x.", of_float<Op::Atan>},
    {"", "atan2", "(Expr y, Expr x)", "The angle of the point (x, y).", of_two<math::atan2>},
    {"", "sinh", "(Expr x)", "The hyperbolic sine.", of_float<Op::Sinh>},
    {"", "cosh", "(Expr x)", "The hyperbolic cosine.", of_float<Op::Cosh>},
    {"", "tanh", "(Expr x)", "The hyperbolic tangent.", of_float<Op::Tanh>},
    {"", "asinh", "(Expr x)", "The inverse of sinh.", of_one<math::asinh>},
    {"", "acosh", "(Expr x)", "The inverse of cosh.", of_one<math::acosh>},
    {"", "atanh", "(Expr x)", "The inverse of tanh.", of_one<math::atanh>},
    {"", "fast_exp", "(Expr x)", "An approximate exp. Here it is exp itself.", of_float<Op::Exp>},
    {"", "fast_log", "(Expr x)", "An approximate log. Here it is log itself.", of_float<Op::Log>},
    {"", "fast_pow", "(Expr x, Expr y)", "An approximate pow. Here it is pow itself.", of_two<float_pow>},
    {"", "fast_sin", "(Expr x)", "An approximate sin. Here it is sin itself.", of_float<Op::Sin>},
    {"", "fast_cos", "(Expr x)", "An approximate cos. Here it is cos itself.", of_float<Op::Cos>},
    {"", "fast_inverse", "(Expr x)", "An approximate 1 / x. Here it is a division.", of_one<inverse>},
    {"", "fast_inverse_sqrt", "(Expr x)", "An approximate 1 / sqrt(x). Here it is a division.", of_one<inverse_sqrt>},
    {"", "is_nan", "(Expr x)", "Whether a float is not a number.", of_one<math::is_nan>},
    {"", "is_inf", "(Expr x)", "Whether a float is infinite.", of_one<math::is_inf>},
    {"", "is_finite", "(Expr x)", "Whether a float is neither infinite nor NaN.", of_one<math::is_finite>},

    {"", "popcount", "(Expr x)", "How many bits are set.", of_one<math::popcount>},
    {"", "count_leading_zeros", "(Expr x)", "How many zero bits stand above the highest one.",
     of_one<math::count_leading_zeros>},
    {"", "count_trailing_zeros", "(Expr x)", "How many zero bits stand below the lowest one.",
     of_one<math::count_trailing_zeros>},
    {"", "div_round_to_zero", "(Expr a, Expr b)", "Integer division as in C++.", of_two<math::div_round_to_zero>},
    {"", "mod_round_to_zero", "(Expr a, Expr b)", "The remainder as in C++, with the sign of a.",
     of_two<math::mod_round_to_zero>},
    {"", "widening_add", "(Expr a, Expr b)", "a + b in a type of twice the width.", widening<Op::Add>},
    {"", "widening_sub", "(Expr a, Expr b)", "a - b in a signed type of twice the width.", widening<Op::Sub>},
    {"", "widening_mul", "(Expr a, Expr b)", "a * b in a type of twice the width.", widening<Op::Mul>},
    {"", "saturating_add", "(Expr a, Expr b)", "a + b, stopping at the ends of the type.", saturating<Op::Add>},
    {"", "saturating_sub", "(Expr a, Expr b)", "a - b, stopping at the ends of the type.", saturating<Op::Sub>},
    {"", "halving_add", "(Expr a, Expr b)", "(a + b) / 2 without overflow.", halving<Op::Add, 0>},
    {"", "rounding_halving_add", "(Expr a, Expr b)", "(a + b + 1) / 2 without overflow.", halving<Op::Add, 1>},
    {"", "halving_sub", "(Expr a, Expr b)", "(a - b) / 2 without overflow.", halving<Op::Sub, 0>},

    {"ConciseCasts", "f32", "(Expr value)", "cast<float>.", concise_cast},
    {"ConciseCasts", "f64", "(Expr value)", "cast<double>.", concise_cast},
    {"ConciseCasts", "i8", "(Expr value)", "cast<int8_t>.", concise_cast},
    {"ConciseCasts", "i16", "(Expr value)", "cast<int16_t>.", concise_cast},
    {"ConciseCasts", "i32", "(Expr value)", "cast<int32_t>.", concise_cast},
    {"ConciseCasts", "i64", "(Expr value)", "cast<int64_t>.", concise_cast},
    {"ConciseCasts", "u8", "(Expr value)", "cast<uint8_t>.", concise_cast},
    {"ConciseCasts", "u16", "(Expr value)", "cast<uint16_t>.", concise_cast},
    {"ConciseCasts", "u32", "(Expr value)", "cast<uint32_t>.", concise_cast},
    {"ConciseCasts", "u64", "(Expr value)", "cast<uint64_t>.", concise_cast},
    {"ConciseCasts", "i8_sat", "(Expr value)", "saturating_cast<int8_t>.", concise_cast},
    {"ConciseCasts", "i16_sat", "(Expr value)", "saturating_cast<int16_t>.", concise_cast},
    {"ConciseCasts", "i32_sat", "(Expr value)", "saturating_cast<int32_t>.", concise_cast},
    {"ConciseCasts", "i64_sat", "(Expr value)", "saturating_cast<int64_t>.", concise_cast},
    {"ConciseCasts", "u8_sat", "(Expr value)", "saturating_cast<uint8_t>.", concise_cast},
    {"ConciseCasts", "u16_sat", "(Expr value)", "saturating_cast<uint16_t>.", concise_cast},
    {"ConciseCasts", "u32_sat", "(Expr value)", "saturating_cast<uint32_t>.", concise_cast},
    {"ConciseCasts", "u64_sat", "(Expr value)", "saturating_cast<uint64_t>.", concise_cast},
};

} // namespace

ApiRows expr_api() {
    return expr_rows;
}

} // namespace lw::front
