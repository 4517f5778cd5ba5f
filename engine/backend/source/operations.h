#pragma once

#include "engine/backend/source/dialect.h"
#include "engine/backend/source/draft.h"

#include <unordered_map>

namespace lw::source {

struct FloatRules {
    /// No operation is fused with another or moved past it.
    bool is_exact = false;
    bool keeps_nan = true;
    bool may_use_reciprocals = false;
};

/// A scalar with its own type, which may be narrower than its register.
struct Operand {
    Value value;
    Type type;
    Facts facts;
};

/// Writes each Op on scalars so that it has our meaning, and is never undefined in the target language.
class Operations {
public:
    Operations(Draft& draft, const Dialect& dialect, FloatRules rules)
        : draft_(draft), dialect_(dialect), rules_(rules) {}

    /// From Op::Cast to Op::Likely, Op::Linear aside.
    Value apply(Op op, Type result, std::span<const Operand> operands);

    Value literal(Scalar value);
    Value literal(Type type, int64_t value) { return literal(Scalar::from_int(type, value)); }
    std::optional<Scalar> constant(Value value) const;

    // These work on registers, with the meaning that the language gives them.
    Value infix(Value a, std::string_view symbol, Value b);
    Value call(std::string_view word, Type result, std::vector<Value> operands);
    Value convert(Type to, Value value);
    Value select(Value condition, Value then, Value otherwise);
    /// Between a float or a signed integer and the unsigned integer of its register's width, in either direction.
    Value same_bits(Type to, Value value);

    /// The value of a narrow type that has these low bits.
    Value wrap(Type type, Value value);
    /// Something that is cheaper, and right only in the bits of the type.
    Value unwrapped(Type type, Value value);

private:
    Value on_bools(Op op, Type result, std::span<const Operand> operands);
    Value on_floats(Op op, Value a, Value b);
    Value on_integers(Op op, Type result, const Operand& a, const Operand& b);
    Value cast(Type to, const Operand& from);
    Value saturate(Type to, Value value);
    Value divide(Op op, const Operand& a, const Operand& b);
    Value shift(bool left, const Operand& value, const Operand& amount);
    Value shift_any_distance(bool left, const Operand& value, Value distance);
    Value count_bits(Op op, const Operand& operand);

    Draft& draft_;
    const Dialect& dialect_;
    FloatRules rules_;
    std::unordered_map<Value, Scalar> constants_;
    /// How many bits each wrap keeps.
    std::unordered_map<Value, int> wraps_;
};

} // namespace lw::source
