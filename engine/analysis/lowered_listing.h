#pragma once

#include "engine/base/listing.h"

namespace lw {

class Evaluator;
struct Lowered;
struct Pipeline;

/// The readable program, with trip counts, sizes and current values as remarks.
/// `values` holds the current shapes of inputs and outputs, and the scalars.
Listing list_lowered(const Pipeline& pipeline, const Lowered& lowered, const Sources& sources, Evaluator& values);

} // namespace lw
