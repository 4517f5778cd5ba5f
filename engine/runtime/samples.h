#pragma once

#include "engine/base/id.h"

#include <vector>

namespace lw {

/// Where the threads were found, at even intervals of wall time. Counts, `idle` and `unattributed` add up to `total`.
struct Samples {
    struct Count {
        /// A statement of the readable form, whose site gives the stage and the place.
        StmtId stmt;
        /// The node within it. Absent for the statement's own work, such as counting a loop or storing.
        ExprId expr;
        int64_t count = 0;
    };

    /// Ordered by statement and expression, each pair once.
    std::vector<Count> counts;
    /// Threads that were waiting for work or handing it out.
    int64_t idle = 0;
    int64_t unattributed = 0;
    int64_t total = 0;
    int threads = 1;

    /// Pools the samples of further runs of the same program.
    void add(const Samples& more);
};

} // namespace lw
