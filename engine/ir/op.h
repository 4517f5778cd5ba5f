#pragma once

#include <cstdint>
#include <string_view>

namespace lw {

/// Unless a comment says otherwise, operands and result have one type, lanes included.
enum class Op : uint8_t {
    /// A scalar. The payload is that of `Scalar`.
    Constant,
    /// The payload is a VarId.
    Var,
    /// Converts the value. To an integer: floats truncate and saturate, NaN gives the lowest value, and integers wrap.
    /// To bool: not zero.
    Cast,
    /// Keeps the bits, so both types have one width.
    Reinterpret,
    /// payload + sum of coefficients[i] * args[i]: the canonical form of scalar int32 arithmetic that reads no memory.
    Linear,
    Add,
    Sub,
    Mul,
    /// Euclidean on integers, and zero for a zero divisor.
    Div,
    /// As Div. On floats, a - b * floor(a / b).
    Mod,
    /// Both give the second operand if either is NaN.
    Min,
    Max,
    /// Comparisons give bool. Greater is Less with its operands swapped.
    Equal,
    NotEqual,
    Less,
    LessEqual,
    And,
    Or,
    Not,
    /// (condition, if true, if false). The condition has the lanes of the result. Both sides are evaluated.
    Select,
    BitAnd,
    BitOr,
    BitXor,
    BitNot,
    /// The amount has the value's width. If its type is signed and it is negative, the direction reverses.
    /// Shifting by the width or more shifts every bit out.
    ShiftLeft,
    ShiftRight,
    /// Abs and AbsDiff of integers are unsigned.
    Abs,
    AbsDiff,
    /// Of integers. Zero has as many leading and trailing zeros as its type has bits.
    Popcount,
    LeadingZeros,
    TrailingZeros,
    Floor,
    Ceil,
    /// Halves go to even.
    Round,
    Trunc,
    Sqrt,
    Exp,
    Log,
    Pow,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Asinh,
    Acosh,
    Atanh,
    Tanh,
    /// Its operand, marked as the side of a select that the steady state takes. Gone after partitioning.
    Likely,
    /// No value: a definition that would store it stores nothing. This and the next three are gone after inlining.
    Undef,
    /// (value, condition, values...) is the value, and stops the run unless the condition holds.
    /// The payload is a TextId, in which each `{}` stands for one of the values.
    Require,
    /// As Require, but writes the text if the condition holds.
    Print,
    /// (alternatives...), for `scatter` and `gather`: the definition makes one store for each, after all have been
    /// read.
    Several,
    /// A Func at int32 coordinates. The payload is made by `call_payload`. Gone once the loops are built.
    Call,
    /// A buffer at int32 coordinates, each a scalar or a vector with the result's lanes. The payload is a BufferId.
    Load,
    /// A Load whose last operand is a vector of bool. Lanes that are off are not read, and hold any value.
    MaskedLoad,
    /// (base, stride), both scalar int32: lane i is base + i * stride.
    Ramp,
    /// One scalar in every lane.
    Broadcast,
    /// All lanes of a vector, combined into a scalar. The payload is an associative and commutative Op.
    Reduce,
};

/// The operator (`+`) or function (`min`) as Halide source spells it.
std::string_view spelling(Op op);

} // namespace lw
