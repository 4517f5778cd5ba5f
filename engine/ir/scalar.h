#pragma once

#include "engine/ir/op.h"
#include "engine/ir/type.h"

#include <span>

namespace lw {

/// One value of any scalar type.
struct Scalar {
    Type type;
    /// An integer, extended by its own sign, or for either float type the bits of a double.
    int64_t payload = 0;

    /// Both convert as Op::Cast does.
    static Scalar from_int(Type type, int64_t value);
    static Scalar from_double(Type type, double value);
    static Scalar lowest(Type type);
    static Scalar highest(Type type);

    Scalar cast_to(Type to) const;
    double to_double() const;

    bool operator==(const Scalar&) const = default;
};

/// What an operator means, from Op::Cast to Op::Likely, Op::Linear aside. Folding and evaluation both come here.
Scalar compute(Op op, Type result, std::span<const Scalar> operands);

int64_t euclidean_div(int64_t a, int64_t b);
int64_t euclidean_mod(int64_t a, int64_t b);

} // namespace lw
