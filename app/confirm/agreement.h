#pragma once

#include "engine/live/results.h"

namespace lw {

/// How one of our outputs stands to Halide's.
struct Agreement {
    /// From best to worst.
    enum class Finding : uint8_t { Same, WithinRounding, Differs };

    std::string output;
    Finding finding = Finding::Same;
    int64_t points = 0;
    /// Those that are off by more than a float may be.
    int64_t differing = 0;
    double largest_difference = 0;
    /// The first of them, with both values.
    std::string first;
};

/// The two have the same type and shape. Where the pipeline computes with floats, rounding may move an integer by one.
Agreement compare_output(const NamedArray& ours, const Array& halides, bool uses_floats);

bool computes_with_floats(const LoweredResult& version);

} // namespace lw
