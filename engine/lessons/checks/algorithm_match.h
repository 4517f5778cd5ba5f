#pragma once

#include "engine/pipeline/pipeline.h"

#include <map>

namespace lw::grading {

/// How a learner's algorithm stands to that of the starting text.
struct AlgorithmMatch {
    /// A sentence on the earliest difference. Empty if there is none.
    std::string difference;
    /// For each Func of the starting text, the learner's, as far as they can be paired.
    std::map<FuncId, FuncId> counterparts;
    /// The Shape variables that the definitions use: the starting text's, and the learner's.
    std::map<VarId, VarId> shapes;
};

/// Compares the definitions as they were written, from the outputs back. A Func is known by where it is used and a Var
/// by its place, so both may have other names. Inputs are bound by name, and so are known by it.
AlgorithmMatch match_algorithms(const Pipeline& start, const Pipeline& own, const Sources& own_sources);

} // namespace lw::grading
