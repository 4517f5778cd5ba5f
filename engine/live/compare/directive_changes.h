#pragma once

#include "engine/live/compare/explanation.h"

namespace lw {

/// The calls on a stage and its specializations that only one side makes, in the user's words. Calls are compared by
/// what they do, so `vectorize(x, lanes)` counts as changed if `lanes` is, and is then given with its values.
/// With `with_name`, each starts with the stage's name.
std::vector<Explanation::Item> directive_changes(const LoweredResult& before, const LoweredResult& after,
                                                 const std::string& stage, bool with_name = false);

} // namespace lw
