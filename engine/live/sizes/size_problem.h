#pragma once

#include "engine/live/array.h"
#include "engine/lower/lower.h"

#include <compare>
#include <map>

namespace lw {

struct Couplings;
struct InnerCheck;

/// One dimension of one output.
struct OutputAxis {
    size_t output = 0;
    size_t dimension = 0;

    auto operator<=>(const OutputAxis&) const = default;
};

/// One dimension of one buffer input.
struct InputAxis {
    size_t input = 0;
    size_t dimension = 0;

    auto operator<=>(const InputAxis&) const = default;
};

/// An input's data, where the user gave some.
struct GivenInput {
    Shape shape;
    bool suggests_size = true;
    /// A file has no mins, so a constraint can give it some.
    bool may_shift = false;
};

/// What stays as it is while sizes are tried.
struct SizeProblem {
    const Pipeline& pipeline;
    const Lowered& lowered;
    /// As `evaluator_for` takes them.
    std::vector<Scalar> scalars;
    std::vector<std::optional<GivenInput>> inputs;
    /// For each output, whether its size is ours to change. Empty if none is.
    std::vector<bool> chosen_outputs;
    /// Extents of generated inputs that a check asks for. They take the place of estimates.
    std::map<InputAxis, int64_t> demanded;
    /// For `couplings_of` alone. It is only true of the present scalars.
    mutable std::shared_ptr<const Couplings> couplings;
    /// For SizeTrial alone.
    mutable std::shared_ptr<const std::vector<InnerCheck>> inner_checks;
};

} // namespace lw
