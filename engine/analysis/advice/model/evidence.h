#pragma once

#include "engine/analysis/cost/counts.h"
#include "engine/analysis/nest.h"
#include "engine/ir/evaluate.h"
#include "engine/lower/lower.h"

namespace lw {

struct CodeFacts;
struct Profile;

namespace advising {

/// What the model of time knows of the processor.
struct Processor {
    int threads = 1;
    int vector_bytes = 32;
    int vector_registers = 16;
    double first_cache_bytes = 32 << 10;
    /// The largest that a core has to itself.
    double own_cache_bytes = 1 << 20;
    bool has_gpu = false;

    int lanes_of(Type type) const { return std::max(1, vector_bytes / type.bytes()); }
};

/// All that is known of one version of a pipeline.
struct Evidence {
    const Pipeline& pipeline;
    const Lowered& lowered;
    const Nest& nest;
    const Counts& counts;
    /// Holds the shapes and scalars.
    Evaluator values;
    Processor processor;
    /// Both are null unless it has run.
    const Profile* profile = nullptr;
    const CodeFacts* code = nullptr;

    const Ir& ir() const { return *pipeline.ir; }
};

} // namespace advising
} // namespace lw
