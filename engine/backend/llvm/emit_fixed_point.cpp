#include "engine/backend/llvm/emitter.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsAArch64.h>
#include <llvm/IR/IntrinsicsX86.h>

#include <array>
#include <bit>

namespace lw {

namespace {

using machine::FixedPoint;

/// One of x86's instructions, for registers of 128, 256 and 512 bits.
using ByWidth = std::array<llvm::Intrinsic::ID, 3>;

constexpr ByWidth pair_products{llvm::Intrinsic::x86_sse2_pmadd_wd, llvm::Intrinsic::x86_avx2_pmadd_wd,
                                llvm::Intrinsic::x86_avx512_pmaddw_d_512};
constexpr ByWidth high_products{llvm::Intrinsic::x86_sse2_pmulh_w, llvm::Intrinsic::x86_avx2_pmulh_w,
                                llvm::Intrinsic::x86_avx512_pmulh_w_512};
constexpr ByWidth unsigned_high_products{llvm::Intrinsic::x86_sse2_pmulhu_w, llvm::Intrinsic::x86_avx2_pmulhu_w,
                                         llvm::Intrinsic::x86_avx512_pmulhu_w_512};
constexpr ByWidth rounded_products{llvm::Intrinsic::x86_ssse3_pmul_hr_sw_128, llvm::Intrinsic::x86_avx2_pmul_hr_sw,
                                   llvm::Intrinsic::x86_avx512_pmul_hr_sw_512};
constexpr ByWidth byte_dots{llvm::Intrinsic::x86_avx512_vpdpbusd_128, llvm::Intrinsic::x86_avx512_vpdpbusd_256,
                            llvm::Intrinsic::x86_avx512_vpdpbusd_512};

unsigned lanes_in(llvm::Value* vector) {
    return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
}

/// Each is written so that LLVM finds the instruction itself, or else names it where the target has one.
class FixedPointEmitter {
public:
    using Value = llvm::Value*;

    /// `type` is that of the result.
    FixedPointEmitter(llvm::IRBuilder<>& builder, const Target& target, Type type)
        : b_(builder), target_(target), type_(type), result_(llvm_type(builder.getContext(), type)) {
        const bool fills_registers = type.bits * type.lanes % 128 == 0;
        on_x86_ = fills_registers && target.arch == "x86" && target.implies("sse41");
        on_neon_ = fills_registers && target.arch == "arm" && target.bits == 64 && !target.has("no_neon");
    }

    Value emit(FixedPoint kind, bool is_signed, Value a, Value b) {
        is_signed_ = is_signed;
        switch (kind) {
        case FixedPoint::SaturatingAdd:
            return b_.CreateBinaryIntrinsic(is_signed ? llvm::Intrinsic::sadd_sat : llvm::Intrinsic::uadd_sat, a, b);
        case FixedPoint::SaturatingSub:
            return b_.CreateBinaryIntrinsic(is_signed ? llvm::Intrinsic::ssub_sat : llvm::Intrinsic::usub_sat, a, b);
        case FixedPoint::Average:
            return shifted_down(b_.CreateAdd(widened(a), widened(b)), 1);
        case FixedPoint::RoundedAverage:
            return rounded_average(a, b);
        case FixedPoint::WideningProduct:
            return widening_product(a, b);
        case FixedPoint::HighProduct:
            return high_product(a, b);
        case FixedPoint::RoundedProduct:
            return rounded_product(a, b);
        default:
            return rounding_shift(a, b);
        }
    }

    Value dot(Value total, Type a_type, Value a, Type b_type, Value b) {
        const bool has_bytes = a_type.bits == 8;
        const bool has_byte_dots =
            target_.implies("avx512_zen4") || (target_.implies("avxvnni") && !target_.implies("avx512_skylake"));
        if (on_x86_ && has_bytes && has_byte_dots && a_type != b_type) {
            return a_type.is_uint() ? x86(byte_dots, {total, a, b}) : x86(byte_dots, {total, b, a});
        }
        if (on_x86_ && has_bytes) {
            Value even = x86(pair_products, {even_bytes(a, a_type), even_bytes(b, b_type)});
            Value odd = x86(pair_products, {odd_bytes(a, a_type), odd_bytes(b, b_type)});
            return b_.CreateAdd(total, b_.CreateAdd(even, odd));
        }
        if (on_x86_) {
            return b_.CreateAdd(total, x86(pair_products, {a, b}));
        }
        if (on_neon_ && has_bytes && a_type == b_type && target_.implies("arm_dot_prod")) {
            return neon(a_type.is_int() ? llvm::Intrinsic::aarch64_neon_sdot : llvm::Intrinsic::aarch64_neon_udot,
                        {total, a, b});
        }
        const unsigned group = a_type.lanes / type_.lanes;
        for (unsigned member = 0; member < group; ++member) {
            const auto factor = [&](Value all, Type type) {
                Value own = b_.CreateShuffleVector(all, llvm::createStrideMask(member, group, type_.lanes));
                return b_.CreateIntCast(own, result_, type.is_int());
            };
            Value first = factor(a, a_type);
            total = b_.CreateAdd(total, b_.CreateMul(first, factor(b, b_type)));
        }
        return total;
    }

private:
    static Value like(Value vector, uint64_t number) { return llvm::ConstantInt::get(vector->getType(), number); }
    Value widened(Value a) { return b_.CreateIntCast(a, a->getType()->getExtendedType(), is_signed_); }
    Value shifted_down(Value wide, int amount) { return b_.CreateTrunc(b_.CreateLShr(wide, amount), result_); }
    Value shifted_right(Value a, Value amount) {
        return is_signed_ ? b_.CreateAShr(a, amount) : b_.CreateLShr(a, amount);
    }

    Value as_words(Value bytes) {
        return b_.CreateBitCast(bytes, llvm::FixedVectorType::get(b_.getInt16Ty(), lanes_in(bytes) / 2));
    }
    Value odd_bytes(Value bytes, Type type) {
        return type.is_int() ? b_.CreateAShr(as_words(bytes), 8) : b_.CreateLShr(as_words(bytes), 8);
    }
    Value even_bytes(Value bytes, Type type) {
        return type.is_int() ? b_.CreateAShr(b_.CreateShl(as_words(bytes), 8), 8) : b_.CreateAnd(as_words(bytes), 255);
    }

    Value rounded_average(Value a, Value b) {
        Value sum = b_.CreateAdd(widened(a), widened(b));
        return shifted_down(b_.CreateAdd(sum, like(sum, 1)), 1);
    }

    /// With zeros for the second of each pair, a sum of two products is one. That is quicker than a product of int32.
    Value widening_product(Value a, Value b) {
        if (on_x86_ && is_signed_ && type_.bits == 32) {
            return x86(pair_products, {b_.CreateZExt(a, result_), b_.CreateZExt(b, result_)});
        }
        return b_.CreateMul(widened(a), widened(b));
    }

    Value high_product(Value a, Value b) {
        if (on_x86_ && type_.bits == 16) {
            return x86(is_signed_ ? high_products : unsigned_high_products, {a, b});
        }
        return shifted_down(b_.CreateMul(widened(a), widened(b)), type_.bits);
    }

    Value rounded_product(Value a, Value b) {
        if (on_neon_) {
            return neon(llvm::Intrinsic::aarch64_neon_sqrdmulh, {a, b});
        }
        Value wrapped = nullptr;
        if (on_x86_ && type_.bits == 16) {
            wrapped = x86(rounded_products, {a, b});
        } else {
            Value product = b_.CreateMul(widened(a), widened(b));
            wrapped =
                shifted_down(b_.CreateAdd(product, like(product, uint64_t{1} << (type_.bits - 2))), type_.bits - 1);
        }
        // Only the square of the lowest value overflows, and nothing else gives the lowest.
        if (const auto* constant = llvm::dyn_cast<llvm::Constant>(b); constant && constant->isNotMinSignedValue()) {
            return wrapped;
        }
        Value overflows = b_.CreateICmpEQ(wrapped, like(wrapped, uint64_t{1} << (type_.bits - 1)));
        return b_.CreateXor(wrapped, b_.CreateSExt(overflows, result_));
    }

    Value rounding_shift(Value a, Value amount) {
        if (on_neon_) {
            return neon(is_signed_ ? llvm::Intrinsic::aarch64_neon_srshl : llvm::Intrinsic::aarch64_neon_urshl,
                        {a, b_.CreateNeg(amount)});
        }
        Value doubled = shifted_right(a, b_.CreateSub(amount, like(a, 1)));
        if (on_x86_ && !is_signed_ && type_.bits == 16) {
            return x86({llvm::Intrinsic::x86_sse2_pavg_w, llvm::Intrinsic::x86_avx2_pavg_w,
                        llvm::Intrinsic::x86_avx512_pavg_w_512},
                       {doubled, like(a, 0)});
        }
        return b_.CreateSub(doubled, shifted_right(doubled, like(a, 1)));
    }

    Value x86(const ByWidth& instruction, llvm::ArrayRef<Value> operands) {
        const int64_t asked = target_.number("vector-width");
        int bits = target_.implies("avx512_skylake") ? 512 : target_.implies("avx2") ? 256 : 128;
        while (bits > 128 && (type_.bits * type_.lanes % bits != 0 || (asked > 0 && bits > asked))) {
            bits /= 2;
        }
        const llvm::Intrinsic::ID id = instruction[std::countr_zero(static_cast<unsigned>(bits / 128))];
        const llvm::FunctionType* signature = llvm::Intrinsic::getType(b_.getContext(), id);
        return by_registers(bits, operands, [&](std::vector<Value> parts) {
            for (unsigned i = 0; i < parts.size(); ++i) {
                parts[i] = b_.CreateBitCast(parts[i], signature->getParamType(i));
            }
            return b_.CreateIntrinsic(signature->getReturnType(), id, parts);
        });
    }

    Value neon(llvm::Intrinsic::ID id, llvm::ArrayRef<Value> operands) {
        return by_registers(128, operands, [&](const std::vector<Value>& parts) {
            return b_.CreateIntrinsic(parts[0]->getType(), id, parts);
        });
    }

    /// LLVM does not split a processor's own instructions. All operands have as many bits as the result.
    Value by_registers(int bits, llvm::ArrayRef<Value> operands, llvm::function_ref<Value(std::vector<Value>)> apply) {
        const unsigned count = type_.bits * type_.lanes / bits;
        std::vector<Value> results;
        for (unsigned i = 0; i < count; ++i) {
            std::vector<Value> parts;
            for (Value whole : operands) {
                const unsigned lanes = lanes_in(whole) / count;
                parts.push_back(count == 1
                                    ? whole
                                    : b_.CreateShuffleVector(whole, llvm::createSequentialMask(i * lanes, lanes, 0)));
            }
            results.push_back(apply(std::move(parts)));
        }
        return count == 1 ? results[0] : llvm::concatenateVectors(b_, results);
    }

    llvm::IRBuilder<>& b_;
    const Target& target_;
    Type type_;
    llvm::Type* result_;
    bool on_x86_ = false;
    bool on_neon_ = false;
    /// Of the operands.
    bool is_signed_ = false;
};

} // namespace

llvm::Value* emit_fixed_point(llvm::IRBuilder<>& builder, const Target& target, const machine::Instruction& instruction,
                              std::span<const Type> types, std::span<llvm::Value* const> operands) {
    FixedPointEmitter emitter(builder, target, instruction.type);
    if (instruction.code == machine::Code::Dot) {
        return emitter.dot(operands[0], types[1], operands[1], types[2], operands[2]);
    }
    return emitter.emit(static_cast<FixedPoint>(instruction.payload), types[0].is_int(), operands[0], operands[1]);
}

} // namespace lw
