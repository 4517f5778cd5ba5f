#pragma once

// The directives that make no loop, in the words in which the nest shows them.

#include "engine/analysis/nest.h"
#include "engine/lower/lower.h"

namespace lw {

/// The definition that a stage is a specialization of, else the stage itself. People know only those.
StageId definition_of(const Pipeline& pipeline, StageId stage);
/// The definitions that have loops of their own, in data-flow order.
std::vector<StageId> computed_stages(const Pipeline& pipeline, const Lowered& lowered);

/// For a Production, `async` and `memoize`; for a Loop, the prefetches in it. Each comes with its directive.
std::vector<std::pair<Nest::Mark, DirectiveId>> marks_at(const Pipeline& pipeline, const Place& place,
                                                         Evaluator& values);
/// What its stores are subject to, and which directive made its Func.
std::vector<Nest::Mark> marks_of(const Pipeline& pipeline, StageId stage);
/// How a Storage departs from the default: "on the stack", "hoisted to the root".
std::vector<std::string> storage_notes(const Pipeline& pipeline, const LoopTree& tree, const Place& storage,
                                       Evaluator& values);

} // namespace lw
