#pragma once

// Inputs that need no file. All throw DataError.

#include "engine/live/array.h"

#include <optional>

namespace lw {

struct NoiseRange {
    Scalar low;
    Scalar high;
};

/// That of a `std::mt19937_64`, from which exported programs make the same noise.
uint64_t noise_seed(std::string_view name);
/// The same name always gives the same noise. Without a range, floats lie in [0, 1) and integers take any value.
void fill_noise(Array& array, std::string_view name, const std::optional<NoiseRange>& range = std::nullopt);

/// From `LOW..HIGH`.
NoiseRange parse_noise_range(Type type, std::string_view text);
/// From `640,480`. `kind` is the word before the colon.
Shape parse_made_size(std::string_view kind, std::string_view text);

/// From what follows `noise:`, as in `640,480` or `640,480:0..255`. A `fitted` shape takes the place of that size.
SharedArray make_noise(Type type, std::string_view name, std::string_view description,
                       const std::optional<Shape>& fitted = std::nullopt);

/// From what follows `values:`, as in `1,0,-1/2,0,-2`. Dimensions that the text does not reach have one element.
SharedArray make_values(Type type, int dimensions, std::string_view description);

} // namespace lw
