#pragma once

#include "engine/base/listing.h"

namespace lw {

class Evaluator;
struct Lowered;
struct Pipeline;

/// The schedule as one C function, with the current sizes written in: the lowered program from before its loops are
/// partitioned, unrolled and vectorized, without its checks. `values` holds the shapes and the scalars.
/// The head of a loop has that Loop as its place, and a store its Point. It only reads the pipeline.
Listing plain_loops(const Pipeline& pipeline, const Lowered& lowered, Evaluator& values);

} // namespace lw
