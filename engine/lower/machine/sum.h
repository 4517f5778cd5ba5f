#pragma once

#include "engine/lower/machine/builder.h"

namespace lw::machine {

/// A wide integer that is not computed yet: constant + sum of coefficient * value. Indices stay in this form for as
/// long as they can, so that a buffer's min cancels against a coordinate and the rest can be added up outermost first.
struct Sum {
    struct Term {
        Value value = 0;
        int64_t coefficient = 0;

        auto operator<=>(const Term&) const = default;
    };

    int64_t constant = 0;
    /// In the order of their values, each value once, and no coefficient zero.
    std::vector<Term> terms;

    bool is_constant() const { return terms.empty(); }
    bool is(int64_t number) const { return is_constant() && constant == number; }
};

Sum operator+(const Sum& a, const Sum& b);
Sum operator-(const Sum& a, const Sum& b);
Sum operator*(const Sum& a, int64_t factor);

/// Of a wide value.
Sum sum_of(const Builder& builder, Value value);
/// Computes it.
Value total(Builder& builder, const Sum& sum);
/// Computes it, and narrows it to int32.
Value narrow_total(Builder& builder, const Sum& sum);
Sum product(Builder& builder, const Sum& a, const Sum& b);
/// Op::Div or Op::Mod, by a positive number.
Sum divide(Builder& builder, Op op, const Sum& sum, int64_t divisor);
/// Op::Equal, Op::NotEqual, Op::Less or Op::LessEqual.
Value compare(Builder& builder, Op op, const Sum& a, const Sum& b);
/// Op::Min or Op::Max.
Sum extreme(Builder& builder, Op op, const Sum& a, const Sum& b);
/// A constant that is large enough to be a size becomes an argument, so that units do not differ by their sizes.
Sum pin(Builder& builder, const Sum& sum);
/// The terms in groups that vary together, outermost first, without the constant.
/// All that are at `outermost` or further out make one group.
std::vector<Sum> by_depth(const Builder& builder, const Sum& sum, int outermost = 0);

} // namespace lw::machine
