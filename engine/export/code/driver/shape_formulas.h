#pragma once

#include "engine/export/code/subject.h"

namespace lw {

/// The pipeline's constraints and requirements as C, so that a program can choose shapes that meet them. A bounds query
/// cannot tell it: its strides are those of the least buffer, and it knows no requirement. Where mins or extents are
/// constrained, a query fails for many a size that can run, so then the regions that are touched are written out too.
///
/// They only guide the search, and the pipeline's own checks judge what it finds. So one with an operator that sizes
/// hardly ever have is left out, and arithmetic is done in 64 bits.
std::string shape_formulas(const Subject& subject);

} // namespace lw
