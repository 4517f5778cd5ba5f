#pragma once

#include "engine/ir/stmt.h"

namespace lw::source {

/// What sets one C-like language apart from the others, in the statements of a kernel.
class Dialect {
public:
    virtual ~Dialect() = default;

    virtual std::string type(Type type) const = 0;
    /// Of a type that `in_register` leaves as it is.
    virtual std::string literal(Scalar value) const = 0;
    /// The pattern that converts `$0`.
    virtual std::string conversion(Type from, Type to) const = 0;
    /// The name of a function, built in or the dialect's own. A word is an Op's spelling or one like `atomic_add`.
    virtual std::string function(std::string_view word, Type type) const = 0;
    /// Where a thread is along one axis of the grid or of its block.
    virtual std::string position(LoopKind kind, int axis) const = 0;
    /// What stands before the declaration of a float that must be rounded just as it is written.
    virtual std::string_view exact() const = 0;
    virtual bool is_keyword(std::string_view word) const = 0;
    virtual bool is_type(std::string_view word) const = 0;
    /// Of the other names that no variable may have, such as those of macros.
    virtual bool is_reserved(std::string_view /*word*/) const { return false; }
};

/// Narrow integers are computed in 32 bits, as C does. That asks nothing of a device.
inline Type in_register(Type type) {
    return type.is_integer() && type.bits < 32 ? Type{type.code, 32} : type.element();
}

} // namespace lw::source
