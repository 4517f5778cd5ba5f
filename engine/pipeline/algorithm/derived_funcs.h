#pragma once

// Halide's helpers that define a Func of their own.

#include "engine/pipeline/algorithm/writer.h"

namespace lw {

/// `sum`, `product`, `minimum` or `maximum`, for Add, Mul, Min or Max: a call to a new Func over the Vars of `value`.
/// Without a domain, it reduces over the one RDom in `value`.
Expr inline_reduction(const Writer& w, Op op, Expr value, DomainId domain, const std::string& name);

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
                          std::span<const Range> region, Expr exterior);

} // namespace lw
