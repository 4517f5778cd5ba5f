// The functions for bits and for fixed-point arithmetic.

#include "engine/front/library/algorithm/rows.h"
#include "engine/pipeline/algorithm/integers.h"

#include <algorithm>

namespace lw::front {
namespace {

using Arithmetic = Expr (*)(const Writer&, Op, Expr, Expr);

template <Arithmetic function, Op op>
Value arithmetic_of_two(Call& c) {
    return c.give(function(writer_for(c), op, c.expr(0), c.expr(1)));
}

template <Op op>
Value count_bits(Call& c) {
    return c.give(math::count_bits(writer_for(c), op, c.expr(0)));
}

Value extract_bits(Call& c) {
    const size_t first = c.args.size() - 2;
    return c.give(math::extract_bits(writer_for(c), first == 1 ? c.type_at(0) : c.template_type(), c.expr(first),
                                     c.expr(first + 1)));
}

template <Op op, bool rounds_to_zero>
Value by_small_divisor(Call& c) {
    return c.give(math::by_small_divisor(writer_for(c), op, c.expr(0), c.expr(1), rounds_to_zero));
}

template <Op op, int rounding>
Value halving(Call& c) {
    return c.give(math::halving(writer_for(c), op, c.expr(0), c.expr(1), rounding));
}

bool is_host_integer(const Value& value) {
    return value->type->is_arithmetic() && !value->number.type.is_float();
}

template <Arithmetic function, Op op>
Value shift_with(Call& c) {
    const Writer writer = writer_for(c);
    const Expr value = c.expr(0);
    return c.give(function(writer, op, value,
                           is_host_integer(c.args[1]) ? writer.literal_beside(op, value, c.integer(1)) : c.expr(1)));
}

template <bool rounds>
Value mul_shift_right(Call& c) {
    const Writer writer = writer_for(c);
    const Expr a = c.expr(0);
    const Expr b = c.expr(1);
    if (!is_host_integer(c.args[2])) {
        return c.give(math::mul_shift_right(writer, a, b, c.expr(2), rounds));
    }
    const Scalar amount = c.args[2]->number;
    if (!represents(Type::unsigned_int(8), amount)) {
        throw Rejection(c.args[2].span, "'{}' cannot shift by {}", c.entry.name, amount.payload);
    }
    return c.give(math::mul_shift_right(writer, a, b, writer.number(Type::unsigned_int(8), amount.payload), rounds));
}

constexpr ApiEntry integer_rows[] = {
    {"", "popcount", "(Expr x)", "How many bits are set.", count_bits<Op::Popcount>},
    {"", "count_leading_zeros", "(Expr x)", "How many zero bits stand above the highest one.",
     count_bits<Op::LeadingZeros>},
    {"", "count_trailing_zeros", "(Expr x)", "How many zero bits stand below the lowest one.",
     count_bits<Op::TrailingZeros>},
    {"", "extract_bits", "<T>(Expr value, Expr lowest)", "The bits of a value from that one up, as a T.", extract_bits},
    {"", "extract_bits", "(Type type, Expr value, Expr lowest)",
     "The bits of a value from that one up, as another type.", extract_bits},
    {"", "concat_bits", "(vector<Expr> pieces)", "One wide value from the bits of several, the lowest first.",
     [](Call& c) { return c.give(math::concat_bits(writer_for(c), exprs_given(c))); }},

    {"", "div_round_to_zero", "(Expr a, Expr b)", "Integer division as in C++.", of_two<math::div_round_to_zero>},
    {"", "mod_round_to_zero", "(Expr a, Expr b)", "The remainder as in C++, with the sign of a.",
     of_two<math::mod_round_to_zero>},
    {"", "fast_integer_divide", "(Expr a, Expr b)",
     "a / b for a uint8 b, rounded down, in the type of a. 0 stands for 256.", by_small_divisor<Op::Div, false>},
    {"", "fast_integer_divide_round_to_zero", "(Expr a, Expr b)",
     "a / b for a uint8 b, rounded toward zero, in the type of a.", by_small_divisor<Op::Div, true>},
    {"", "fast_integer_modulo", "(Expr a, Expr b)", "a % b for a uint8 b, in the type of a.",
     by_small_divisor<Op::Mod, false>},

    {"", "widening_add", "(Expr a, Expr b)", "a + b in a type of twice the width.",
     arithmetic_of_two<math::widening, Op::Add>},
    {"", "widening_sub", "(Expr a, Expr b)", "a - b in a signed type of twice the width.",
     arithmetic_of_two<math::widening, Op::Sub>},
    {"", "widening_mul", "(Expr a, Expr b)", "a * b in a type of twice the width.",
     arithmetic_of_two<math::widening, Op::Mul>},
    {"", "widening_shift_left", "(Expr a, Expr|int amount)", "a << amount in a type of twice the width.",
     shift_with<math::widening, Op::ShiftLeft>},
    {"", "widening_shift_right", "(Expr a, Expr|int amount)", "a >> amount in a type of twice the width.",
     shift_with<math::widening, Op::ShiftRight>},
    {"", "widen_right_add", "(Expr a, Expr b)", "a + b, where b is half as wide as a.",
     arithmetic_of_two<math::widen_right, Op::Add>},
    {"", "widen_right_sub", "(Expr a, Expr b)", "a - b, where b is half as wide as a.",
     arithmetic_of_two<math::widen_right, Op::Sub>},
    {"", "widen_right_mul", "(Expr a, Expr b)", "a * b, where b is half as wide as a.",
     arithmetic_of_two<math::widen_right, Op::Mul>},
    {"", "saturating_add", "(Expr a, Expr b)", "a + b, stopping at the ends of the type.",
     arithmetic_of_two<math::saturating, Op::Add>},
    {"", "saturating_sub", "(Expr a, Expr b)", "a - b, stopping at the ends of the type.",
     arithmetic_of_two<math::saturating, Op::Sub>},
    {"", "halving_add", "(Expr a, Expr b)", "(a + b) / 2 without overflow.", halving<Op::Add, 0>},
    {"", "rounding_halving_add", "(Expr a, Expr b)", "(a + b + 1) / 2 without overflow.", halving<Op::Add, 1>},
    {"", "halving_sub", "(Expr a, Expr b)", "(a - b) / 2 without overflow.", halving<Op::Sub, 0>},
    {"", "rounding_shift_left", "(Expr a, Expr|int amount)",
     "a << amount, rounded to the nearest if the amount is negative.", shift_with<math::rounding_shift, Op::ShiftLeft>},
    {"", "rounding_shift_right", "(Expr a, Expr|int amount)", "a >> amount, rounded to the nearest, halves up.",
     shift_with<math::rounding_shift, Op::ShiftRight>},
    {"", "mul_shift_right", "(Expr a, Expr b, Expr|int amount)",
     "(a * b) >> amount without overflow, stopping at the ends of the type.", mul_shift_right<false>},
    {"", "rounding_mul_shift_right", "(Expr a, Expr b, Expr|int amount)",
     "As `mul_shift_right`, but rounded to the nearest.", mul_shift_right<true>},
};

} // namespace

ApiRows integer_api() {
    static const std::vector<ApiEntry> rows = [] {
        std::vector<ApiEntry> all(std::begin(integer_rows), std::end(integer_rows));
        // The fixed-point functions began in `Internal`, and sources still take them from there.
        const auto first = std::ranges::find(integer_rows, "widening_add", &ApiEntry::name);
        for (const ApiEntry& row : std::span(first, std::end(integer_rows))) {
            all.push_back({"Internal", row.name, row.parameters, "", row.run});
        }
        all.push_back({"Internal", "rounding_halving_sub", "(Expr a, Expr b)", "(a - b + 1) / 2 without overflow.",
                       halving<Op::Sub, 1>});
        return all;
    }();
    return rows;
}

} // namespace lw::front
