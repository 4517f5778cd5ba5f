// The fixed-point and bit functions, on values that crowd at the ends of each type. Column 0 holds each result's type.
#include "Halide.h"

using namespace Halide;
using namespace Halide::ConciseCasts;

class FixedPoint : public Generator<FixedPoint> {
public:
    Input<Buffer<uint64_t, 2>> input{"input"};
    Output<Buffer<int64_t, 2>> output{"output"};

    Var x{"x"}, c{"c"};

    Expr sample(Type type, int row) {
        Expr bits = input(x, row);
        Expr near = cast(type, bits >> 62);
        return mux(i32(bits >> 8) & 7, {type.min() + near, type.max() - near, near, cast(type, bits >> 3)});
    }

    void generate() {
        Expr a8 = sample(UInt(8), 0), b8 = sample(UInt(8), 1), s8 = sample(Int(8), 1);
        Expr s16 = sample(Int(16), 0), t16 = sample(Int(16), 1), a16 = sample(UInt(16), 0);
        Expr s32 = sample(Int(32), 0), t32 = sample(Int(32), 1), a32 = sample(UInt(32), 1);
        Expr s64 = sample(Int(64), 0), t64 = sample(Int(64), 1), a64 = sample(UInt(64), 0), b64 = sample(UInt(64), 1);
        // Halide 21 is wrong where fast_integer_divide takes a negative number by 1.
        Expr amount = u8(x % 8), either_way = i8(x % 15 - 7), divisor = max(b8, 2);

        std::vector<Expr> results = {
            widening_add(a8, s16), widening_sub(a8, a16), widening_mul(a16, s8), widening_mul(s32, t32),
            widen_right_add(a16, b8), widen_right_sub(s16, s8), widen_right_mul(s16, s8),
            widening_shift_left(a8, 5), widening_shift_left(s8, either_way), widening_shift_right(s16, amount),
            widening_shift_right(a8, -3),
            rounding_shift_right(a8, 3), rounding_shift_right(s8, either_way), rounding_shift_right(s32, amount),
            rounding_shift_left(s16, either_way), rounding_shift_left(a8, -7), rounding_shift_right(a64, 9),
            saturating_add(s32, t32), saturating_sub(a32, a16), saturating_add(s64, t64), saturating_sub(s64, t64),
            saturating_add(a64, b64), saturating_sub(a64, b64),
            halving_add(a8, s8), halving_sub(a8, b8), halving_sub(s16, t16), rounding_halving_add(s32, t32),
            halving_add(s64, t64), halving_sub(a64, b64), halving_sub(s64, t64), rounding_halving_add(a64, b64),
            mul_shift_right(a8, b8, 5), mul_shift_right(s16, t16, amount), mul_shift_right(a8, b8, u16(amount)),
            rounding_mul_shift_right(s16, t16, 15), rounding_mul_shift_right(s32, t32, 31),
            rounding_mul_shift_right(a8, s8, amount),
            extract_bits<uint8_t>(s32, amount * 3), extract_bits(Int(16), a64, x % 60), extract_bits<int32_t>(s8, 2),
            extract_bits<int32_t>(f32(s16), 20), concat_bits({a8, b8}), concat_bits({s16, t16, t16, s16}),
            fast_integer_divide(a8, divisor), fast_integer_divide(s8, divisor), fast_integer_divide(s32, divisor),
            fast_integer_divide_round_to_zero(s16, divisor), fast_integer_modulo(s16, divisor),
            fast_integer_modulo(a32, divisor), fast_integer_divide(a16, 7),
            div_round_to_zero(s16, max(t16, 2)), mod_round_to_zero(s16, min(t16, -2)), div_round_to_zero(a32, divisor),
            popcount(s64), count_leading_zeros(s8), count_trailing_zeros(a32),
            lerp(a8 > 9, s8 > 0, b8), lerp(s16, t16, a8 > 99), saturating_cast<uint32_t>(s64),
            saturating_cast<int64_t>(a64), unsafe_promise_clamped(amount, 0, Expr()),
        };
        for (Expr &result : results) {
            const Type type = result.type();
            result = select(x == 0, i64(type.bits() * 10 + type.code()), i64(result));
        }
        output(x, c) = mux(c, results);

        input.set_estimates({{0, 120}, {0, 2}});
        output.set_estimates({{0, 120}, {0, (int)results.size()}});
    }
};

HALIDE_REGISTER_GENERATOR(FixedPoint, fixed_point)
