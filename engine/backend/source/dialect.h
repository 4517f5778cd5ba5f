#pragma once

#include "engine/backend/source/language.h"
#include "engine/ir/stmt.h"

namespace lw::source {

/// What sets one C-like language apart from the others, in the statements of a kernel.
class Dialect : public Language {
public:
    /// Of a type that `in_register` leaves as it is.
    virtual std::string literal(Scalar value) const = 0;
    /// The pattern that converts `$0`.
    virtual std::string conversion(Type from, Type to) const = 0;
    /// The name of a function, built in or the dialect's own. A word is an Op's spelling or one like `atomic_add`.
    virtual std::string function(std::string_view word, Type type) const = 0;
    /// Where a thread is along one axis of the grid or of its block.
    virtual std::string position(LoopKind kind, int axis) const = 0;

    /// Whether a signed integer wraps, as in GLSL. In C it must never overflow.
    virtual bool wraps_signed_integers() const { return true; }
    /// The pattern that gives `$1` if `$0` holds and else `$2`, if that is an operator and no function.
    virtual std::string_view conditional() const { return {}; }
    /// The function that multiplies floats, if only that keeps an exact product out of a fused multiply-add.
    virtual std::string_view exact_product(Type /*type*/) const { return {}; }
    /// An atomic function's call, up to the element that it changes.
    virtual std::string atomic(std::string_view word, Type type) const { return function(word, type) + "("; }
    /// The lines of a Barrier.
    virtual std::vector<std::string> barrier(const Barrier& barrier) const;
    /// Where a thread is among all along the x axis, if a launch can choose the size of a group.
    virtual std::string_view position_in_grid() const { return {}; }
};

/// Of a bool or an integer. `wide_suffix` marks one of 64 bits.
std::string integer_literal(Scalar value, std::string_view wide_suffix);
/// The shortest digits that give a float back, with a point or an exponent. Nothing for what only its bits can spell.
std::optional<std::string> float_digits(Scalar value);

/// Narrow integers are computed in 32 bits, as C does. That asks nothing of a device.
inline Type in_register(Type type) {
    return type.is_integer() && type.bits < 32 ? Type{type.code, 32} : type.element();
}

} // namespace lw::source
