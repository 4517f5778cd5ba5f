#pragma once

#include "engine/ir/evaluate.h"
#include "engine/live/sizes/size_problem.h"

namespace lw {

/// What decides how much of each dimension of an input is read.
struct Couplings {
    enum class Use : uint8_t {
        /// The outputs' size alone, or nothing.
        Part,
        /// Its own extent, as with a mirrored edge or a warp.
        Whole,
        /// An RDom runs over it.
        Reduced,
        /// An RDom runs over it, and slides over other data: it is a side of a filter.
        Window,
    };
    /// Each step along the output reads `rate` elements further along the input.
    struct Link {
        OutputAxis output;
        InputAxis input;
        double rate = 1;
    };

    std::map<InputAxis, Use> uses;
    /// Of each output, at most one dimension is linked to any one dimension of an input.
    std::vector<Link> links;

    /// Whether some dimension is a Window.
    bool is_filter(size_t input) const;
    /// The dimension of this input that goes with the output's.
    const Link* find(OutputAxis output, size_t input) const;
    bool links_output(OutputAxis output) const;
    bool links_input(InputAxis input, size_t output) const;
};

/// The extent that is made up for a side of a filter.
constexpr int64_t default_window = 3;

const Couplings& couplings_of(const SizeProblem& problem);

/// The part of an input that is read. Nothing if it is not read, or if that depends on the data.
std::optional<Shape> region_read(const SizeProblem& problem, size_t input, Evaluator& values);

} // namespace lw
