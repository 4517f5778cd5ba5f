// The helpers of namespace `Halide::Internal` that generators borrow.

#include "engine/front/library/algorithm/rows.h"
#include "engine/pipeline/algorithm/math.h"

namespace lw::front {
namespace {

template <int value>
Value small_constant(Call& c) {
    return c.give(writer_for(c).number(c.has(0) ? c.type_at(0) : Type::boolean(), value));
}

/// Whether it is a constant that passes the test.
template <typename Test>
Value constant_that(const Call& c, Test test) {
    const Expr e = c.args[0]->expr;
    return c.give_bool(e && e->op == Op::Constant && test(e->scalar().to_double()));
}

Value lossless_cast(Call& c) {
    return c.give(casts_losslessly(c.type_at(0), c.expr(1)) ? writer_for(c).cast(c.type_at(0), c.expr(1)) : Expr());
}

Value match_types(Call& c) {
    Expr a = c.expr(0);
    Expr b = c.expr(1);
    writer_for(c).promote(a, b);
    c.interpreter.assign(c.args[0], c.give(a), c.span);
    c.interpreter.assign(c.args[1], c.give(b), c.span);
    return c.give_nothing();
}

Value raise_to_integer_power(Call& c) {
    const Writer writer = writer_for(c);
    return c.give(math::pow(writer, c.expr(0), writer.number(Type::signed_int(64), c.integer(1))));
}

constexpr ApiEntry internal_rows[] = {
    {"Internal", "make_const", "(Type type, number value)", "A constant of that type.",
     [](Call& c) { return c.give(writer_for(c).constant(c.args[1]->number.cast_to(c.type_at(0)))); }},
    {"Internal", "make_zero", "(Type type)", "0 in that type.", small_constant<0>},
    {"Internal", "make_one", "(Type type)", "1 in that type.", small_constant<1>},
    {"Internal", "make_two", "(Type type)", "2 in that type.", small_constant<2>},
    {"Internal", "make_bool", "(bool value)", "A constant bool.",
     [](Call& c) { return c.give(writer_for(c).constant(c.args[0]->number)); }},
    {"Internal", "const_true", "()", "The bool that is true.", small_constant<1>},
    {"Internal", "const_false", "()", "The bool that is false.", small_constant<0>},
    {"Internal", "is_const", "(Expr e, int64_t value = any)", "Whether it is a constant, or that constant.",
     [](Call& c) { return constant_that(c, [&](double value) { return !c.has(1) || value == c.real(1); }); }},
    {"Internal", "is_const_zero", "(Expr e)", "Whether it is the constant 0.",
     [](Call& c) { return constant_that(c, [](double value) { return value == 0; }); }},
    {"Internal", "is_const_one", "(Expr e)", "Whether it is the constant 1.",
     [](Call& c) { return constant_that(c, [](double value) { return value == 1; }); }},
    {"Internal", "is_positive_const", "(Expr e)", "Whether it is a constant above 0.",
     [](Call& c) { return constant_that(c, [](double value) { return value > 0; }); }},
    {"Internal", "is_negative_const", "(Expr e)", "Whether it is a constant below 0.",
     [](Call& c) { return constant_that(c, [](double value) { return value < 0; }); }},
    {"Internal", "is_undef", "(Expr e)", "Whether it is `undef`.",
     [](Call& c) { return c.give_bool(c.expr(0)->op == Op::Undef); }},
    {"Internal", "lossless_cast", "(Type type, Expr value)",
     "The value in that type if it surely fits, else an undefined Expr.", lossless_cast},
    {"Internal", "match_types", "(Expr a, Expr b)", "Casts both variables to the type that their sum would have.",
     match_types},
    {"Internal", "raise_to_integer_power", "(Expr x, int64_t power)", "x to a constant power, multiplied out.",
     raise_to_integer_power},
};

} // namespace

ApiRows internal_api() {
    return internal_rows;
}

} // namespace lw::front
