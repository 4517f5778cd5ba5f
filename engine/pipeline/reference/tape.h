#pragma once

#include "engine/pipeline/pipeline.h"

namespace lw {

/// A definition as a list of operations, each after its operands, so that working it out can pause at any of them.
struct Tape {
    struct Step {
        Expr node;
        /// Indices of earlier steps.
        std::vector<int> operands;
        /// For a variable: the dimension whose Var it is, or which RVar of the domain.
        int dimension = -1;
        int rvar = -1;
    };
    struct Condition {
        int step = 0;
        /// Its steps, and those of the conditions before it, lie below this index.
        int end = 0;
    };

    Tape(const Func& func, const Definition& definition);

    /// The ranges of the domain come first, then each condition, then the coordinates and values.
    std::vector<Step> steps;
    int ranges_end = 0;
    int conditions_end = 0;
    std::vector<int> mins;
    std::vector<int> extents;
    std::vector<Condition> conditions;
    std::vector<int> args;
    std::vector<int> values;
    /// For each dimension, whether its Var stands there. Each setting of those Vars has a slice of the Func to itself.
    std::vector<bool> pure;
    /// How many stores `scatter` and `gather` make of the definition.
    int alternatives = 1;
};

} // namespace lw
