#pragma once

#include "engine/backend/source/draft.h"
#include "engine/ir/expr.h"

namespace lw::source {

/// Writes the host's side of the statements that need a device: a Kernel, a Transfer, and the Free of a buffer that has
/// a twin there. They may stand in loops, parallel ones too.
class DeviceWriter {
public:
    struct Buffer {
        BufferId id;
        /// The pointer to the element at its mins.
        Value host;
        /// An int64, which is zero for the caller's buffers.
        Value bytes;
        /// Only of the caller's: the `struct halide_buffer_t *`.
        Value descriptor;
    };

    struct Call {
        StmtId stmt;
        /// The `lw_run *`.
        Value run;
        /// All that it touches and that no kernel allocates itself.
        std::vector<Buffer> buffers;
        /// Of a Kernel: one for each of `values_for`, in its own type.
        std::vector<Value> values;
    };

    /// An expression that is not zero if it has failed, and that is evaluated once, after the lines that were added.
    struct Failing {
        std::string pattern;
        std::vector<Value> operands;
    };

    virtual ~DeviceWriter() = default;

    /// The scalars that the host must work out for a launch.
    virtual std::vector<Expr> values_for(StmtId kernel) = 0;
    /// Gives nothing if it cannot fail.
    virtual std::optional<Failing> write(Draft& draft, const Call& call) = 0;
};

} // namespace lw::source
