#pragma once

#include "engine/lower/machine/sum.h"

#include <map>

namespace lw::machine {

/// Gives indices the names that people know them by, where the form is kept. Otherwise it leaves them as they are.
class IndexNames {
public:
    explicit IndexNames(Builder& builder) : builder_(builder) {}

    Sum variable(const Sum& sum, VarId var) { return named(sum, var, 0); }
    /// Of the buffer that new instructions are made for.
    Sum measure(const Sum& sum, Measure which, size_t dimension);
    /// What differs from a named index by a constant is written in terms of that, so unrolled copies stay neighbours.
    Sum abbreviated(const Sum& sum) const;

private:
    Sum named(const Sum& sum, VarId var, int64_t payload);

    Builder& builder_;
    /// The terms that have a name, and the same sum in that name.
    std::map<std::vector<Sum::Term>, Sum> names_;
};

} // namespace lw::machine
