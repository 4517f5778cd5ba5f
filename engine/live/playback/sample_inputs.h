#pragma once

#include "engine/live/bindings/bind.h"

namespace lw {

/// What a generated input holds at a point: a whole number from 0 to 9, in a pattern of diamonds 8 wide. `input` is
/// its place among the pipeline's.
int64_t sample_value(size_t input, std::span<const int64_t> point);

/// The data of each input at these sizes: the first part of what is bound to it, or else sample values.
/// Throws DataError.
std::vector<SharedArray> playback_inputs(const Setup& setup, const Sizes& sizes);

} // namespace lw
