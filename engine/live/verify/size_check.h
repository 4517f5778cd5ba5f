#pragma once

#include <cstdint>
#include <string>

namespace lw {

/// What came of holding the compiled schedule against the reference evaluator at one size.
struct SizeCheck {
    enum class Finding : uint8_t { Same, Differs, Skipped };

    /// Of the outputs, such as `259 × 67`.
    std::string size;
    /// Why this size, such as `one more than a tile`.
    std::string purpose;
    bool was_permitted = true;
    Finding finding = Finding::Skipped;
    /// The first differing point with both values, or why it was skipped.
    std::string detail;
    int64_t compared = 0;
    int64_t differing = 0;
    /// Points that differ only because float rounding decides a comparison or a cast.
    int64_t on_edge = 0;
    /// Which of the output buffers differs, counted through all Tuples.
    int output = 0;
};

} // namespace lw
