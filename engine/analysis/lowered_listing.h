#pragma once

#include "engine/ir/print.h"

namespace lw {

class Evaluator;
struct Lowered;
struct Pipeline;
struct Place;

/// The readable program, with trip counts, sizes and current values as remarks.
/// `values` holds the current shapes of inputs and outputs, and the scalars. `program` may be that of an earlier pass.
Listing list_lowered(const Pipeline& pipeline, const Lowered& lowered, const Sources& sources, Evaluator& values,
                     StmtId program = {});

/// Those with which it is printed.
PrintOptions print_options_for(const Pipeline& pipeline, const Table<PlaceId, Place>& tree);
/// Its first line: `pipeline corners(input, edge_penalty) -> output`.
Listing::Line signature_of(const Pipeline& pipeline);
/// A current value, as its remarks give it.
std::string scalar_text(Scalar value);

} // namespace lw
