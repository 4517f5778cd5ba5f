#pragma once

#include "engine/pipeline/reference/reference.h"
#include "engine/runtime/buffer.h"

namespace lw {

/// A float may be off by this much of the largest magnitude in its output.
constexpr double float_tolerance = 1e-4;
/// The share of an output's points that may differ further, where rounding decides a comparison or a cast.
constexpr double most_on_edge = 0.01;

struct Difference {
    BufferId buffer;
    std::vector<int64_t> point;
    Scalar got;
    /// Absent if the algorithm needs an element there that an input does not have.
    std::optional<Scalar> wanted;
};

/// How the outputs of a run stand to what the algorithm means.
struct Comparison {
    /// In the first output that has one, with dimension 0 running fastest.
    std::optional<Difference> first;
    int64_t compared = 0;
    int64_t differing = 0;
    /// Points that differ, and are let pass because float rounding decides them.
    int64_t on_edge = 0;
    /// Points for which any value is right.
    int64_t unspecified = 0;
    /// The algorithm's signed arithmetic overflowed on these inputs, so no result is wrong.
    bool overflowed = false;
};

struct ComparisonOptions {
    /// Every byte of the outputs before the run, which `undef` leaves as it is.
    std::byte fill{};
    /// Makes no allowance for rounding.
    bool exact = false;
    int64_t budget = Reference::default_budget;
    /// As for a Reference.
    std::function<void()> now_and_then;
};

/// Holds the outputs in `arguments` against the reference evaluator's, for the inputs there.
/// Throws what `Reference::at` throws.
Comparison compare_with_reference(const Pipeline& pipeline, const Arguments& arguments,
                                  const ComparisonOptions& options = {});

/// `blur(3, -1) is 17, but the algorithm gives 18`.
std::string to_string(const Pipeline& pipeline, const Difference& difference);

} // namespace lw
