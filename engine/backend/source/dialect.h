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
};

/// Narrow integers are computed in 32 bits, as C does. That asks nothing of a device.
inline Type in_register(Type type) {
    return type.is_integer() && type.bits < 32 ? Type{type.code, 32} : type.element();
}

} // namespace lw::source
