// Expr, and the functions of Exprs.

#include "engine/front/library/algorithm/rows.h"
#include "engine/ir/evaluate.h"
#include "engine/pipeline/algorithm/approximations.h"
#include "engine/pipeline/algorithm/math.h"

#include <algorithm>

namespace lw::front {
namespace {

template <Op op>
Value of_float(Call& c) {
    return c.give(math::of_float(writer_for(c), op, c.expr(0)));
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

/// A GeneratorParam has become its value by now, which is constant and yet no variable.
bool is_of_generator_param(const Value& value) {
    return value.is_const && !value.is_lvalue;
}

template <Op op>
Value min_or_max(Call& c) {
    Value result = c.args.back();
    const Writer writer = writer_for(c);
    for (size_t i = c.args.size() - 1; i-- > 0;) {
        if (c.args[i]->type->is_arithmetic() && result->type->is_arithmetic()) {
            if (c.args.size() == 2 && std::ranges::any_of(c.args, is_of_generator_param)) {
                const bool takes_first =
                    c.interpreter.truth(c.interpreter.binary(op == Op::Min ? "<" : ">", c.args[0], result, c.span));
                return c.interpreter.convert(c.args[takes_first ? 0 : 1], common_type(c.args[0]->type, result->type));
            }
            throw Rejection(c.span, "Halide's '{0}' needs an Expr; for two C++ numbers write 'std::{0}'", c.entry.name)
                .fix(c.name_span, fmt::format("std::{}", c.entry.name));
        }
        result = c.give(combine(c.interpreter, writer, op, c.args[i], result));
    }
    return result;
}

Expr mark_likely(const Writer& w, Expr e) {
    return w.likely(e);
}

/// The clamp is really made, so a broken promise cannot reach outside a buffer.
Value promise_clamped(Call& c) {
    const Writer writer = writer_for(c);
    const Expr value = c.expr(0);
    const Expr low = c.args[1]->expr ? c.args[1]->expr : writer.constant(Scalar::lowest(value->type));
    const Expr high = c.args[2]->expr ? c.args[2]->expr : writer.constant(Scalar::highest(value->type));
    return c.give(writer.clamp(value, low, high));
}

Value make_strict(Call& c) {
    c.builder.pipeline.strict_float = true;
    return c.give(c.expr(0));
}

Value tag_for_memoize(Call& c) {
    c.builder.pipeline.has_memoize_tag = true;
    return c.give(exprs_given(c)[0]);
}

Value same_expr(Call& c) {
    const Expr a = c.self->expr;
    const Expr b = c.args[0]->expr;
    // Each use of a Var is a node of its own.
    return c.give_bool(a == b || (a && b && a->op == Op::Var && is_bare(b, a->var())));
}

Value random_value(Call& c) {
    const Writer w = writer_for(c);
    const Expr seed = c.has(0) ? c.args[0]->expr : Expr();
    if (seed && (!seed->type.is_integer() || seed->type.bits != 32)) {
        throw Rejection(c.args[0].span, "the seed of '{}' must be a 32-bit integer, but is {}", c.entry.name,
                        to_string(seed->type));
    }
    const Expr bits = c.builder.algorithm.random_bits(w.origin(), seed);
    if (c.entry.name != "random_float") {
        return c.give(c.entry.name == "random_int" ? math::reinterpret(w, Type::index(), bits) : bits);
    }
    // 23 bits fill a float exactly. The clamp tells interval analysis the range.
    const Type type = Type::floating(32);
    const Expr whole = w.cast(type, w.cast(Type::index(), w.binary(Op::ShiftRight, bits, 9)));
    return c.give(w.clamp(w.binary(Op::Mul, whole, w.real(type, 0x1p-23)), w.number(type, 0), w.number(type, 1)));
}

Expr inverse(const Writer& w, Expr e) {
    return w.binary(Op::Div, w.real(Type::floating(32), 1), e);
}

Expr inverse_sqrt(const Writer& w, Expr e) {
    return inverse(w, math::of_float(w, Op::Sqrt, e));
}

Value clamped(Call& c) {
    const Expr low = c.expr(1);
    const Expr high = c.expr(2);
    if (low->op == Op::Constant && high->op == Op::Constant && low->scalar().to_double() > high->scalar().to_double()) {
        c.builder.warn(c.span, "the low limit of this 'clamp' is above its high one, so it always gives the low one");
    }
    return c.give(writer_for(c).clamp(c.expr(0), low, high));
}

constexpr ApiEntry expr_rows[] = {
    {"", "Expr", "", "A value that the pipeline computes.", nullptr, type_of_that_name},
    {"Expr", "Expr", "()", "An undefined Expr, to be given a value later.", make_expr},
    {"Expr", "Expr", "(number value)", "A constant of the number's own type.", make_expr},
    {"Expr", "Expr", "(string text)", "A text, for `print` and `require`.", [](Call& c) { return c.give(c.text(0)); }},
    {"Expr", "type", "()", "The type of its value.", [](Call& c) { return c.give(defined_expr(c.self)->type); }},
    {"Expr", "defined", "()", "Whether it has been given a value.",
     [](Call& c) { return c.give_bool(static_cast<bool>(c.self->expr)); }},
    {"Expr", "same_as", "(Expr other)", "Whether they are the very same expression, and not merely equal.", same_expr},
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
     clamped},
    {"", "lerp", "(Expr zero, Expr one, Expr weight)",
     "Mixes two values. An integer weight counts up to its type's highest.",
     [](Call& c) { return c.give(math::lerp(writer_for(c), c.expr(0), c.expr(1), c.expr(2))); }},
    {"", "likely", "(Expr value)", "Marks the side of a select, min or max that the steady state takes.",
     of_one<mark_likely>},
    {"", "likely_if_innermost", "(Expr value)", "As `likely`, meant for an innermost loop. Here it is `likely` itself.",
     of_one<mark_likely>},
    {"", "unsafe_promise_clamped", "(Expr value, Expr low, Expr high)",
     "The value, promised to lie between two limits. Here it is `clamp`.", promise_clamped},
    {"", "strict_float", "(Expr value)", "The value. It makes the whole pipeline keep to IEEE arithmetic.",
     make_strict},
    {"", "memoize_tag", "(Expr value, Expr... keys)",
     "The value. Here the keys are not needed, since `memoize` finds its own.", tag_for_memoize},
    {"", "random_float", "(Expr seed = none)",
     "A float in [0, 1) that depends only on the point, the definition and the seed.", random_value},
    {"", "random_uint", "(Expr seed = none)", "A uint32 that depends only on the point, the definition and the seed.",
     random_value},
    {"", "random_int", "(Expr seed = none)", "An int32 that depends only on the point, the definition and the seed.",
     random_value},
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
    {"", "asinh", "(Expr x)", "The inverse of sinh.", of_float<Op::Asinh>},
    {"", "acosh", "(Expr x)", "The inverse of cosh.", of_float<Op::Acosh>},
    {"", "atanh", "(Expr x)", "The inverse of tanh.", of_float<Op::Atanh>},
    {"", "fast_exp", "(Expr x)", "exp, to about five digits.", of_one<math::fast_exp>},
    {"", "fast_log", "(Expr x)", "log of a positive number, to about five digits.", of_one<math::fast_log>},
    {"", "fast_pow", "(Expr x, Expr y)", "pow of an x that is not negative, to about five digits.",
     of_two<math::fast_pow>},
    {"", "fast_sin", "(Expr x)", "sin, to about six places, in all lanes at once.", of_one<math::fast_sin>},
    {"", "fast_cos", "(Expr x)", "cos, to about six places, in all lanes at once.", of_one<math::fast_cos>},
    {"", "fast_inverse", "(Expr x)", "An approximate 1 / x. Here it is a division.", of_one<inverse>},
    {"", "fast_inverse_sqrt", "(Expr x)", "An approximate 1 / sqrt(x). Here it is a division.", of_one<inverse_sqrt>},
    {"", "is_nan", "(Expr x)", "Whether a float is not a number.", of_one<math::is_nan>},
    {"", "is_inf", "(Expr x)", "Whether a float is infinite.", of_one<math::is_inf>},
    {"", "is_finite", "(Expr x)", "Whether a float is neither infinite nor NaN.", of_one<math::is_finite>},

    {"ConciseCasts", "f16", "(Expr value)", "Not supported: 16-bit floats.", refuse_half_float},
    {"ConciseCasts", "bf16", "(Expr value)", "Not supported: 16-bit floats.", refuse_half_float},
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
