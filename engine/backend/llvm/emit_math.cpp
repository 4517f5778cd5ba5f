#include "engine/backend/llvm/emitter.h"

#include <bit>
#include <limits>
#include <numbers>

namespace lw {

namespace {

constexpr int mantissa_bits = 23;
constexpr int exponent_bias = 127;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Short ways to write float32 arithmetic with the lanes of one value.
struct Floats {
    using Value = llvm::Value*;

    Floats(llvm::IRBuilder<>& builder, Value like)
        : b(builder), reals(like->getType()), integers(reals->getWithNewType(builder.getInt32Ty())) {}

    Value real(double value) const { return llvm::ConstantFP::get(reals, value); }
    Value integer(uint32_t value) const { return llvm::ConstantInt::get(integers, value); }
    Value multiply_add(Value x, Value factor, Value term) const { return b.CreateFAdd(b.CreateFMul(x, factor), term); }

    /// The highest power's coefficient first.
    Value polynomial(Value x, std::initializer_list<double> coefficients) const {
        Value sum = nullptr;
        for (const double coefficient : coefficients) {
            sum = sum ? multiply_add(sum, x, real(coefficient)) : real(coefficient);
        }
        return sum;
    }

    llvm::IRBuilder<>& b;
    llvm::Type* reals;
    llvm::Type* integers;
};

} // namespace

/// exp(x) is 2^n * exp(r), where n is the nearest integer to x / ln 2. Results too small to be normal are zero.
llvm::Value* emit_exp(llvm::IRBuilder<>& builder, llvm::Value* x) {
    const Floats f(builder, x);
    x = builder.CreateSelect(builder.CreateFCmpOLT(x, f.real(-88)), f.real(-88), x);
    x = builder.CreateSelect(builder.CreateFCmpOGT(x, f.real(89)), f.real(89), x);

    // Adding this leaves no bits for a fraction, and n in the low ones.
    constexpr float rounder = 1.5F * (1 << mantissa_bits);
    llvm::Value* rounded = f.multiply_add(x, f.real(std::numbers::log2e), f.real(rounder));
    llvm::Value* n = builder.CreateFSub(rounded, f.real(rounder));
    // The first part of ln 2 has so few bits that its product with n is exact.
    constexpr double ln2_high = 355.0 / 512;
    llvm::Value* r = f.multiply_add(n, f.real(-ln2_high), x);
    r = f.multiply_add(n, f.real(ln2_high - std::numbers::ln2), r);
    // Fitted for the least greatest error. Its two halves do not wait for each other.
    llvm::Value* square = builder.CreateFMul(r, r);
    llvm::Value* even = f.polynomial(square, {0.0013814611, 0.0416683874, 0.499999935, 1});
    llvm::Value* series = f.multiply_add(f.polynomial(square, {0.00836871004, 0.166665207, 1}), r, even);

    // 2^128 is no float, though some of its multiples by the series are.
    llvm::Value* is_top = builder.CreateFCmpOGT(n, f.real(exponent_bias));
    series = builder.CreateSelect(is_top, builder.CreateFAdd(series, series), series);
    llvm::Value* biased = builder.CreateAdd(builder.CreateBitCast(rounded, f.integers),
                                            f.integer(exponent_bias - std::bit_cast<uint32_t>(rounder)));
    biased = builder.CreateBinaryIntrinsic(llvm::Intrinsic::smin, biased, f.integer(2 * exponent_bias));
    return builder.CreateFMul(series, builder.CreateBitCast(builder.CreateShl(biased, mantissa_bits), f.reals));
}

/// With x = 2^e * m and m within a factor of sqrt 2 of one, log(x) is e ln 2 + 2 atanh((m - 1) / (m + 1)).
llvm::Value* emit_log(llvm::IRBuilder<>& builder, llvm::Value* x) {
    const Floats f(builder, x);
    llvm::Value* bits = builder.CreateBitCast(x, f.integers);
    const auto lowest_m = std::bit_cast<uint32_t>(std::numbers::sqrt2_v<float> / 2);
    llvm::Value* e = builder.CreateAShr(builder.CreateSub(bits, f.integer(lowest_m)), mantissa_bits);
    llvm::Value* m = builder.CreateBitCast(builder.CreateSub(bits, builder.CreateShl(e, mantissa_bits)), f.reals);
    llvm::Value* below = builder.CreateFSub(m, f.real(1));
    llvm::Value* s = builder.CreateFDiv(below, builder.CreateFAdd(m, f.real(1)));
    llvm::Value* series = f.polynomial(builder.CreateFMul(s, s), {2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3, 2});
    llvm::Value* of_m = builder.CreateFMul(s, series);
    llvm::Value* result = f.multiply_add(builder.CreateSIToFP(e, f.reals), f.real(std::numbers::ln2), of_m);

    result = builder.CreateSelect(builder.CreateFCmpOLT(x, f.real(infinity)), result, x);
    llvm::Value* special =
        builder.CreateSelect(builder.CreateFCmpOEQ(x, f.real(0)), f.real(-infinity), f.real(not_a_number));
    return builder.CreateSelect(builder.CreateFCmpOGT(x, f.real(0)), result, special);
}

llvm::Value* emit_pow(llvm::IRBuilder<>& builder, llvm::Value* x, llvm::Value* y) {
    const Floats f(builder, x);
    const auto is_whole = [&](llvm::Value* value) {
        return builder.CreateFCmpOEQ(builder.CreateUnaryIntrinsic(llvm::Intrinsic::floor, value), value);
    };
    llvm::Value* logarithm = emit_log(builder, builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x));
    llvm::Value* magnitude = emit_exp(builder, builder.CreateFMul(logarithm, y));

    llvm::Value* sign = builder.CreateSelect(is_whole(y), f.real(-1), f.real(not_a_number));
    sign = builder.CreateSelect(is_whole(builder.CreateFMul(y, f.real(0.5))), f.real(1), sign);
    sign = builder.CreateSelect(builder.CreateFCmpOLT(x, f.real(0)), sign, f.real(1));
    llvm::Value* result = builder.CreateFMul(magnitude, sign);
    return builder.CreateSelect(builder.CreateFCmpOEQ(y, f.real(0)), f.real(1), result);
}

} // namespace lw
