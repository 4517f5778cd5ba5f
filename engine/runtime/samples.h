#pragma once

#include "engine/base/id.h"

#include <string>
#include <vector>

namespace lw {

/// What a device did in some runs, by its own clock.
struct DeviceTimes {
    struct Entry {
        /// A Kernel or a Transfer.
        StmtId stmt;
        /// Over all the runs: launches or copies that were really made, their time, and the bytes copied.
        int64_t count = 0;
        double ms = 0;
        int64_t bytes = 0;
        /// A copy of an input or an output that the timed runs leave out, as they find the data in place.
        bool outside_total = false;
    };

    /// Empty if no device took part.
    std::string device;
    bool is_software = false;
    int64_t runs = 0;
    /// Ordered by statement, each once.
    std::vector<Entry> entries;

    void add(const DeviceTimes& more);
};

/// Where the threads were found, at even intervals of wall time. Counts, `idle` and `unattributed` add up to `total`.
struct Samples {
    struct Count {
        /// A statement of the readable form, whose site gives the stage and the place.
        StmtId stmt;
        /// The node within it. Absent for the statement's own work, such as counting a loop or storing.
        ExprId expr;
        int64_t count = 0;
    };

    /// A place in the machine code.
    struct Spot {
        /// Of the machine form: which use of a unit, and which of its instructions.
        int32_t instance = 0;
        int32_t instruction = 0;
        /// Counts the processor's instructions in the unit. It is -1 for time in a library.
        int32_t position = -1;
        int64_t count = 0;
    };

    /// Ordered by statement and expression, each pair once.
    std::vector<Count> counts;
    /// Threads that were waiting for work or handing it out.
    int64_t idle = 0;
    int64_t unattributed = 0;
    int64_t total = 0;
    int threads = 1;
    DeviceTimes on_device;
    /// The same samples as those of `counts` that fell in compiled code. Ordered, and each place once.
    std::vector<Spot> spots;
    /// What buffers other than inputs and outputs have taken. The first is the most that the depot has held, with the
    /// memoized results, and the second the same without gaps. The third is the most that one thread can have on its
    /// stack.
    int64_t heap_bytes = 0;
    int64_t live_bytes = 0;
    int64_t stack_bytes = 0;

    /// Pools the samples of further runs of the same program.
    void add(const Samples& more);
};

} // namespace lw
