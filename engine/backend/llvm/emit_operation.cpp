#include "engine/backend/llvm/emitter.h"
#include "engine/base/diagnostics.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>

#include <cmath>

namespace lw {

namespace {

/// The value of an integer constant, or of a vector that has one in every lane.
const llvm::ConstantInt* uniform_integer(llvm::Value* value) {
    auto* constant = llvm::dyn_cast<llvm::Constant>(value);
    const bool is_vector = constant && constant->getType()->isVectorTy();
    return llvm::dyn_cast_or_null<llvm::ConstantInt>(is_vector ? constant->getSplatValue() : constant);
}

/// For an operator that we write as several, which count on each rounding and on infinity, whatever fast-math permits.
void keep_roundings(llvm::IRBuilder<>& builder) {
    llvm::FastMathFlags harmless;
    harmless.setAllowContract();
    harmless.setNoSignedZeros();
    builder.getFastMathFlags() &= harmless;
}

/// The operators of one type of operand.
class Arithmetic {
public:
    using Value = llvm::Value*;

    Arithmetic(llvm::IRBuilder<>& builder, Type type) : b_(builder), type_(type), llvm_(in_registers(type)) {}

    Value unary(Op op, Type result, Value a) {
        switch (op) {
        case Op::Cast:
            return cast(a, result);
        case Op::Reinterpret:
            return b_.CreateBitCast(a, in_registers(result));
        case Op::Broadcast:
            return b_.CreateVectorSplat(result.lanes, a);
        case Op::Not:
        case Op::BitNot:
            return b_.CreateNot(a);
        case Op::Abs:
            return abs(a);
        case Op::Popcount:
            return b_.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, a);
        case Op::LeadingZeros:
            return b_.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, a, b_.getFalse());
        case Op::TrailingZeros:
            return b_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, a, b_.getFalse());
        case Op::Floor:
            return to_whole(llvm::Intrinsic::floor, a);
        case Op::Ceil:
            return to_whole(llvm::Intrinsic::ceil, a);
        case Op::Round:
            return to_whole(llvm::Intrinsic::nearbyint, a);
        case Op::Trunc:
            return to_whole(llvm::Intrinsic::trunc, a);
        case Op::Sqrt:
            return b_.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, a);
        case Op::Exp:
            return type_.bits == 32 ? emit_exp(b_, a) : call_library(op, {a});
        case Op::Log:
            return type_.bits == 32 ? emit_log(b_, a) : call_library(op, {a});
        default:
            return call_library(op, {a});
        }
    }

    Value binary(Op op, Value a, Value b) {
        const bool is_float = type_.is_float();
        switch (op) {
        case Op::Add:
            return is_float ? b_.CreateFAdd(a, b) : b_.CreateAdd(a, b);
        case Op::Sub:
            return is_float ? b_.CreateFSub(a, b) : b_.CreateSub(a, b);
        case Op::Mul:
            return is_float ? b_.CreateFMul(a, b) : b_.CreateMul(a, b);
        case Op::Div:
            return is_float ? b_.CreateFDiv(a, b) : divide(a, b);
        case Op::Mod:
            return is_float ? b_.CreateFSub(a, b_.CreateFMul(b, to_whole(llvm::Intrinsic::floor, b_.CreateFDiv(a, b))))
                            : remainder(a, b);
        case Op::Min:
            return min(a, b);
        case Op::Max:
            return max(a, b);
        case Op::Equal:
            return is_float ? b_.CreateFCmpOEQ(a, b) : b_.CreateICmpEQ(a, b);
        case Op::NotEqual:
            return is_float ? b_.CreateFCmpUNE(a, b) : b_.CreateICmpNE(a, b);
        case Op::Less:
            return is_float ? b_.CreateFCmpOLT(a, b) : type_.is_int() ? b_.CreateICmpSLT(a, b) : b_.CreateICmpULT(a, b);
        case Op::LessEqual:
            return is_float ? b_.CreateFCmpOLE(a, b) : type_.is_int() ? b_.CreateICmpSLE(a, b) : b_.CreateICmpULE(a, b);
        case Op::And:
        case Op::BitAnd:
            return b_.CreateAnd(a, b);
        case Op::Or:
        case Op::BitOr:
            return b_.CreateOr(a, b);
        case Op::BitXor:
            return b_.CreateXor(a, b);
        case Op::AbsDiff:
            return is_float ? abs(b_.CreateFSub(a, b)) : absolute_difference(a, b);
        case Op::Pow:
            return type_.bits == 32 ? emit_pow(b_, a, b) : call_library(op, {a, b});
        default:
            return call_library(op, {a, b});
        }
    }

    Value reduce(Op op, Value a) {
        if (type_.is_float()) {
            return reduce_floats(op, a);
        }
        switch (op) {
        case Op::Add:
            return b_.CreateAddReduce(a);
        case Op::Mul:
            return b_.CreateMulReduce(a);
        case Op::Min:
            return b_.CreateIntMinReduce(a, type_.is_int());
        case Op::Max:
            return b_.CreateIntMaxReduce(a, type_.is_int());
        case Op::And:
        case Op::BitAnd:
            return b_.CreateAndReduce(a);
        case Op::Or:
        case Op::BitOr:
            return b_.CreateOrReduce(a);
        default:
            return b_.CreateXorReduce(a);
        }
    }

    Value shift(Value value, Value amount, bool leftward, bool amount_is_signed) {
        if (!amount_is_signed) {
            return shift_one_way(value, amount, leftward);
        }
        if (const llvm::ConstantInt* constant = uniform_integer(amount)) {
            return constant->isNegative() ? shift_one_way(value, b_.CreateNeg(amount), !leftward)
                                          : shift_one_way(value, amount, leftward);
        }
        Value reversed = shift_one_way(value, b_.CreateNeg(amount), !leftward);
        Value forward = shift_one_way(value, amount, leftward);
        return b_.CreateSelect(b_.CreateICmpSLT(amount, integer(0)), reversed, forward);
    }

private:
    llvm::Type* in_registers(Type type) const { return llvm_type(b_.getContext(), type); }
    Value integer(uint64_t value) const { return llvm::ConstantInt::get(llvm_, value); }
    Value real(double value) const { return llvm::ConstantFP::get(llvm_, value); }

    /// Half against half, unless floats are strict, and then lane after lane.
    Value reduce_floats(Op op, Value a) {
        int lanes = type_.lanes;
        while (b_.getFastMathFlags().any() && lanes % 2 == 0) {
            lanes /= 2;
            Value low = b_.CreateShuffleVector(a, llvm::createSequentialMask(0, lanes, 0));
            a = binary(op, low, b_.CreateShuffleVector(a, llvm::createSequentialMask(lanes, lanes, 0)));
        }
        Value result = b_.CreateExtractElement(a, uint64_t{0});
        for (int lane = 1; lane < lanes; ++lane) {
            result = binary(op, result, b_.CreateExtractElement(a, lane));
        }
        return result;
    }

    // On floats these are the processor's own minimum and maximum, which give `b` if either is NaN.
    Value min(Value a, Value b) {
        if (type_.is_float()) {
            return b_.CreateSelect(b_.CreateFCmpOLT(a, b), a, b);
        }
        return b_.CreateBinaryIntrinsic(type_.is_int() ? llvm::Intrinsic::smin : llvm::Intrinsic::umin, a, b);
    }
    Value max(Value a, Value b) {
        if (type_.is_float()) {
            return b_.CreateSelect(b_.CreateFCmpOGT(a, b), a, b);
        }
        return b_.CreateBinaryIntrinsic(type_.is_int() ? llvm::Intrinsic::smax : llvm::Intrinsic::umax, a, b);
    }

    Value abs(Value a) {
        if (type_.is_float()) {
            return b_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, a);
        }
        return type_.is_int() ? b_.CreateBinaryIntrinsic(llvm::Intrinsic::abs, a, b_.getFalse()) : a;
    }

    Value absolute_difference(Value a, Value b) {
        Value larger = max(a, b);
        return b_.CreateSub(larger, min(a, b));
    }

    Value to_whole(llvm::Intrinsic::ID rounding, Value a) {
        return type_.is_float() ? b_.CreateUnaryIntrinsic(rounding, a) : a;
    }

    Value cast(Value a, Type to) {
        llvm::Type* result = in_registers(to);
        if (to.is_bool()) {
            return type_.is_float() ? b_.CreateFCmpUNE(a, real(0)) : b_.CreateIsNotNull(a);
        }
        if (type_.is_float()) {
            return to.is_float() ? b_.CreateFPCast(a, result) : saturate_to_integer(a, to);
        }
        if (to.is_float()) {
            return type_.is_int() ? b_.CreateSIToFP(a, result) : b_.CreateUIToFP(a, result);
        }
        return b_.CreateIntCast(a, result, type_.is_int());
    }

    /// LLVM's own saturating conversion goes lane by lane on x86.
    Value saturate_to_integer(Value a, Type to) {
        llvm::Type* result = in_registers(to);
        const double past_highest = std::ldexp(1.0, to.is_int() ? to.bits - 1 : to.bits);
        Value raised = max(a, real(to.is_int() ? -past_highest : 0));
        if (to.bits < 32) {
            Value clamped = min(raised, real(past_highest - 1));
            return b_.CreateTrunc(b_.CreateFPToSI(clamped, in_registers(Type::index().with_lanes(to.lanes))), result);
        }
        Value converted = to.is_int() ? b_.CreateFPToSI(raised, result) : b_.CreateFPToUI(raised, result);
        Value highest = llvm::ConstantInt::get(result, Scalar::highest(to.element()).payload);
        return b_.CreateSelect(b_.CreateFCmpOLT(raised, real(past_highest)), converted, highest);
    }

    Value shift_one_way(Value value, Value amount, bool leftward) {
        const llvm::ConstantInt* constant = uniform_integer(amount);
        const bool fits = constant && constant->getValue().ult(type_.bits);
        if (!leftward && type_.is_int()) {
            return b_.CreateAShr(
                value,
                fits ? amount : b_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, amount, integer(type_.bits - 1)));
        }
        Value shifted = leftward ? b_.CreateShl(value, amount) : b_.CreateLShr(value, amount);
        return fits ? shifted : b_.CreateSelect(b_.CreateICmpULT(amount, integer(type_.bits)), shifted, integer(0));
    }

    /// Rounds toward minus infinity, for a divisor that is not zero and is read as unsigned.
    Value divide_down(Value a, Value magnitude) {
        const llvm::ConstantInt* constant = uniform_integer(magnitude);
        if (constant && constant->getValue().isPowerOf2()) {
            return shift_one_way(a, integer(constant->getValue().logBase2()), false);
        }
        if (!constant && type_.is_vector() && type_.bits <= 32) {
            return divide_as_floats(a, magnitude);
        }
        if (!type_.is_int()) {
            return b_.CreateUDiv(a, magnitude);
        }
        // For negative a, floor(a / m) is ~(~a / m).
        Value sign = b_.CreateAShr(a, type_.bits - 1);
        return b_.CreateXor(b_.CreateUDiv(b_.CreateXor(a, sign), magnitude), sign);
    }

    /// There is no vector division of integers. A float with some bits to spare has the exact floor of the quotient.
    Value divide_as_floats(Value a, Value magnitude) {
        llvm::Type* exact = in_registers(Type::floating(type_.bits <= 16 ? 32 : 64).with_lanes(type_.lanes));
        Value dividend = type_.is_int() ? b_.CreateSIToFP(a, exact) : b_.CreateUIToFP(a, exact);
        Value quotient = b_.CreateFDiv(dividend, b_.CreateUIToFP(magnitude, exact));
        return type_.is_int() ? b_.CreateFPToSI(b_.CreateUnaryIntrinsic(llvm::Intrinsic::floor, quotient), llvm_)
                              : b_.CreateFPToUI(quotient, llvm_);
    }

    /// One in place of zero.
    Value magnitude_of(Value divisor) {
        if (const llvm::ConstantInt* constant = uniform_integer(divisor)) {
            const llvm::APInt magnitude = type_.is_int() ? constant->getValue().abs() : constant->getValue();
            return integer(std::max<uint64_t>(magnitude.getZExtValue(), 1));
        }
        return b_.CreateBinaryIntrinsic(llvm::Intrinsic::umax, abs(divisor), integer(1));
    }

    Value divide(Value a, Value b) {
        Value quotient = divide_down(a, magnitude_of(b));
        const llvm::ConstantInt* constant = uniform_integer(b);
        if (constant && !constant->isZero()) {
            return type_.is_int() && constant->isNegative() ? b_.CreateNeg(quotient) : quotient;
        }
        if (type_.is_int()) {
            Value negated = b_.CreateNeg(quotient);
            quotient = b_.CreateSelect(b_.CreateICmpSLT(b, integer(0)), negated, quotient);
        }
        return b_.CreateSelect(b_.CreateIsNull(b), integer(0), quotient);
    }

    /// A zero divisor counts as one, which leaves no remainder.
    Value remainder(Value a, Value b) {
        Value magnitude = magnitude_of(b);
        const llvm::ConstantInt* constant = uniform_integer(magnitude);
        if (constant && constant->getValue().isPowerOf2()) {
            return b_.CreateAnd(a, integer(constant->getZExtValue() - 1));
        }
        return b_.CreateSub(a, b_.CreateMul(divide_down(a, magnitude), magnitude));
    }

    /// The C library's function of the operator's name, lane by lane.
    Value call_library(Op op, llvm::ArrayRef<Value> operands) {
        if (op < Op::Exp || op > Op::Tanh || !type_.is_float()) {
            throw InternalError(fmt::format("there is no code for '{}' on {}", spelling(op), short_name(type_)));
        }
        llvm::Type* element = llvm_->getScalarType();
        const std::vector<llvm::Type*> parameters(operands.size(), element);
        llvm::FunctionCallee function = b_.GetInsertBlock()->getModule()->getOrInsertFunction(
            std::string(spelling(op)) + (type_.bits == 32 ? "f" : ""),
            llvm::FunctionType::get(element, parameters, false));
        if (!type_.is_vector()) {
            return b_.CreateCall(function, operands);
        }
        Value result = llvm::PoisonValue::get(llvm_);
        for (int lane = 0; lane < type_.lanes; ++lane) {
            std::vector<Value> arguments;
            for (Value operand : operands) {
                arguments.push_back(b_.CreateExtractElement(operand, lane));
            }
            result = b_.CreateInsertElement(result, b_.CreateCall(function, arguments), lane);
        }
        return result;
    }

    llvm::IRBuilder<>& b_;
    Type type_;
    llvm::Type* llvm_;
};

} // namespace

llvm::FastMathFlags fast_math_flags(const Target& target) {
    // By default NaN and infinity are left to behave, so that they show in the picture and never make an index poison.
    llvm::FastMathFlags flags;
    flags.setAllowContract(target.flag("fast-math-contract"));
    flags.setNoSignedZeros(target.flag("fast-math-nsz"));
    flags.setNoNaNs(target.flag("fast-math-nnan"));
    flags.setNoInfs(target.flag("fast-math-ninf"));
    flags.setAllowReciprocal(target.flag("fast-math-arcp"));
    flags.setAllowReassoc(target.flag("fast-math-reassoc"));
    return flags;
}

llvm::Value* emit_operation(llvm::IRBuilder<>& builder, Op op, Type type, std::span<const Type> types,
                            std::span<llvm::Value* const> operands) {
    if (op == Op::Select) {
        return builder.CreateSelect(operands[0], operands[1], operands[2]);
    }
    const llvm::IRBuilderBase::FastMathFlagGuard guard(builder);
    if (op == Op::Cast || op == Op::Mod || op == Op::Exp || op == Op::Log || op == Op::Pow ||
        (op == Op::Div && !type.is_float())) {
        keep_roundings(builder);
    }
    Arithmetic arithmetic(builder, types[0]);
    if (op == Op::ShiftLeft || op == Op::ShiftRight) {
        return arithmetic.shift(operands[0], operands[1], op == Op::ShiftLeft, types[1].is_int());
    }
    return operands.size() == 1 ? arithmetic.unary(op, type, operands[0])
                                : arithmetic.binary(op, operands[0], operands[1]);
}

llvm::Value* emit_reduction(llvm::IRBuilder<>& builder, Op op, Type type, llvm::Value* vector) {
    return Arithmetic(builder, type).reduce(op, vector);
}

} // namespace lw
