#pragma once

#include "engine/ir/evaluate.h"
#include "engine/lower/lower.h"

namespace lw {

/// If a check of the prologue has failed because an input is too small, points its error at the access that reaches
/// furthest outside, and adds the directives that widened the region. `values` has the shapes and the scalars.
void explain_short_input(const Pipeline& pipeline, const Lowered& lowered, StmtId check, const Evaluator& values,
                         Diagnostic& error);

} // namespace lw
