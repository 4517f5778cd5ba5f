#pragma once

// What a library says of itself, as the numbers that fill the structs of `resources/export/runtime`.

#include "engine/ir/scalar.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace lw {

/// A `halide_filter_argument_t`, and its entry in `lw_pipeline::needs`.
struct ArgumentFacts {
    std::string name;
    /// A `halide_argument_kind_t`.
    int32_t kind = 0;
    int32_t dimensions = 0;
    /// A `halide_type_code_t`. There is always one lane.
    uint8_t type_code = 0;
    uint8_t type_bits = 0;
    /// The default, the min, the max and the estimate of a scalar, in its own type.
    std::array<std::optional<Scalar>, 4> values;
    /// A min and an extent for each dimension.
    std::vector<std::optional<int64_t>> estimates;
    int32_t need = 0;
};

struct LibraryFacts {
    std::string name;
    std::string target;
    std::vector<ArgumentFacts> arguments;
    /// Those of `lw_pipeline`.
    int32_t flags = 0;
    /// It defines the replaceable `halide_` functions. If not, the runtime is compiled with `LW_NO_RUNTIME`.
    bool has_runtime = true;
};

} // namespace lw
