#pragma once

// Halide's helpers that define a Func of their own.

#include "engine/pipeline/algorithm/writer.h"

namespace lw {

enum class Reduction : uint8_t { Sum, SaturatingSum, Product, Minimum, Maximum, ArgMin, ArgMax };

/// Defines `func` over the Vars of `value`, and calls it. Without a domain, it reduces over the one RDom in `value`.
/// ArgMin and ArgMax give the coordinates of the first best point and then its value, and the others one value.
Tuple inline_reduction(const Writer& w, Reduction kind, Expr value, DomainId domain, FuncId func);

/// The Func that stands for an input wherever a Func is wanted.
FuncId wrap_buffer(const Writer& w, BufferId buffer);

enum class Boundary : uint8_t { ConstantExterior, RepeatEdge, RepeatImage, MirrorImage, MirrorInterior };

/// What a boundary condition is put on: a Func, or else an input.
struct BoundarySource {
    FuncId func;
    BufferId buffer;
};

/// A Func that equals the source inside `region` and is defined everywhere. A range with neither a min nor an extent,
/// and any dimension past the last range, is left unbounded. Only ConstantExterior reads `exterior`.
FuncId boundary_condition(const Writer& w, Boundary kind, std::string name, BoundarySource source,
                          std::span<const Range> region, const Tuple& exterior);

} // namespace lw
