#pragma once

#include "engine/pipeline/pipeline.h"

namespace lw {

/// The associative operator by which an update folds new terms into a point. The update may then be run over parts of
/// its domain, each starting from the identity, and the partial results merged in order.
struct Reducer {
    /// What one element of the Tuple does.
    struct Element {
        enum class Kind : uint8_t {
            /// `op` is Add, Mul, Min, Max or a logical or bitwise operator.
            Plain,
            SaturatingAdd,
            /// Takes the new term's value when `partner`, a Min or Max, does: the index of an argmin.
            Follower,
            /// The parts of a complex product. Each is the other's partner.
            Real,
            Imaginary,
        };

        Kind kind = Kind::Plain;
        Op op = Op::Add;
        size_t partner = 0;
        /// Of a Follower: the earlier of two equal terms wins.
        bool keeps_first = false;
    };

    std::vector<Element> elements;
    /// False for the forms that Halide 21 is known not to prove: `-=`, bitwise operators, an argmin that keeps the
    /// first.
    bool is_known_to_halide = true;

    /// Whether the order of the terms decides between equal ones. It matters in no other way.
    bool has_ties() const;
    Scalar identity(size_t element, Type type) const;
    /// The value of one element after a later partial result is merged into an earlier one.
    Expr merge(size_t element, const std::vector<Expr>& earlier, const std::vector<Expr>& later) const;
};

/// The outcome of a proof.
struct Associativity {
    std::optional<Reducer> reducer;
    /// If there is none: why not, as a sentence about "this update", and the words to blame.
    std::string obstacle;
    OriginId origin;
};

/// It may fail on an update that is associative, but never succeeds on one that is not. Floats count as exact.
Associativity prove_associative(const Stage& stage);

/// Whether an update only folds new terms into the points that it writes, by an operator for which order does not
/// matter, as `f(x) += g(r)` does.
bool is_order_free(const Stage& stage);

} // namespace lw
