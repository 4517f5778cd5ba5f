#pragma once

#include "engine/ir/ir.h"

#include <unordered_map>

namespace lw {

/// Gives values to scalar expressions that read no memory, such as bounds, extents and the conditions of checks.
/// It only reads the Ir. A variable that was not set takes its definition, and a loop's the middle of its range.
class Evaluator {
public:
    explicit Evaluator(const Ir& ir) : ir_(ir) {}

    void set(VarId var, Scalar value);
    /// Sets the Shape variables of one dimension of an input or output.
    void set_shape(BufferId buffer, int dimension, int64_t min, int64_t extent, int64_t stride);

    /// Nothing if it needs memory or a variable without a value.
    std::optional<Scalar> value(Expr e);
    std::optional<int64_t> integer(Expr e);
    std::optional<Scalar> value_of_variable(VarId var);

private:
    std::optional<Scalar> value_of_operation(Expr e);

    const Ir& ir_;
    std::unordered_map<VarId, Scalar> given_;
    std::unordered_map<Expr, std::optional<Scalar>> known_;
};

/// Words of the user's as part of the message of a Check or a Print.
std::string as_message(std::string_view words);
/// The message of a Check or a Print, cut at each `{}` and with its doubled braces made single.
std::vector<std::string> pieces_of(std::string_view message);
/// That message with the values in it, spelt as Halide's `print` spells them.
std::string filled_in(std::string_view message, std::span<const Scalar> values);
/// The same for a Check, given the payload of each of its values.
std::string message_of(const Check& check, std::span<const int64_t> values);

} // namespace lw
