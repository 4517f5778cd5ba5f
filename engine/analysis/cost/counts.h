#pragma once

#include "engine/base/source.h"
#include "engine/ir/stmt.h"

#include <map>
#include <stop_token>

namespace lw {

class Evaluator;
struct Lowered;
struct Pipeline;

/// What one run does at given sizes, worked out from the lowered program without running it.
/// Counts are doubles so that no schedule overflows them. They are whole numbers where `exact` is set.
struct Counts {
    /// How the lanes of one load or store lie in memory.
    enum class Pattern : uint8_t {
        Scalar,
        /// Side by side, in either direction.
        Dense,
        /// A constant number of elements apart.
        Strided,
        /// Each lane's address is worked out on its own: a gather, or for a store, a scatter.
        Scattered,
    };

    struct Access {
        StmtId stmt;
        /// The load. Undefined for a store.
        Expr load;
        BufferId buffer;
        /// The user's words, which may be those of an inlined Func.
        Span span;
        Pattern pattern = Pattern::Scalar;
        int lanes = 1;
        /// If Dense or Strided.
        int64_t stride = 0;
        /// If Scattered: the coordinates are read from memory, so that no schedule can make it dense.
        bool depends_on_data = false;
        /// How often it is made.
        double times = 0;
    };

    /// A definition that has loops of its own, together with its specializations and the Funcs inlined into it.
    struct Stage {
        StageId stage;
        FuncId func;
        std::string name;
        /// The points that it stores. The values of a Tuple are one point.
        double points = 0;
        /// The points that it would store if it were computed once, at the root, with no tail. 0 if that is not known.
        double needed = 0;
        /// Arithmetic on values, one for each lane. Addresses and loop counters are left out.
        double operations = 0;
        /// An element that the innermost loop keeps to counts once for the loop, since a register holds it.
        double bytes_loaded = 0;
        double bytes_stored = 0;
        /// What it touches of inputs, outputs and storage outside all loops, each byte once: the least that must pass
        /// between the caches and memory, unless they hold it all.
        double root_bytes = 0;
        /// How many times it stores, a vector counting once. So `points / steps` is the mean of the lanes used.
        double steps = 0;
        /// The points that are stored as part of a vector.
        double vector_points = 0;
        int widest_lanes = 1;
        /// The points of leading edges and tails, as against the steady state.
        double edge_points = 0;
        /// The points that are stored inside a parallel loop, and inside a kernel.
        double parallel_points = 0;
        double device_points = 0;
        /// Of the parallel loops that it runs in, its consumers' too: how often one starts, and their turns.
        double parallel_launches = 0;
        double parallel_tasks = 0;
        /// Of the kernels that it runs in.
        double kernel_launches = 0;
        /// The boxes of what it reads and writes in one turn of the innermost loop around it in which a Func is
        /// computed, or without such a loop, in the whole run. So much must stay in a cache for a value to be found
        /// there again.
        double working_set = 0;
        /// In the order of the program, without those that are never made.
        std::vector<Access> accesses;

        /// 1 if nothing is computed twice. 0 if that is not known.
        double recomputation() const { return needed > 0 ? points / needed : 0; }
        double mean_lanes() const { return steps > 0 ? points / steps : 0; }
    };

    /// A Func that has no loops, and is computed wherever it is called.
    struct Inlined {
        FuncId func;
        std::string name;
        /// Calls of one point of a consumer that have equal coordinates count once.
        double points = 0;
        double needed = 0;
        /// The arithmetic of its own definition at one point.
        double operations_per_point = 0;
        /// The stages that it is computed in, in data-flow order.
        std::vector<StageId> consumers;

        double recomputation() const { return needed > 0 ? points / needed : 0; }
    };

    /// The memory of a Func that is no output. The buffers of a Tuple are one allocation.
    struct Storage {
        FuncId func;
        /// Of its first Allocate.
        StmtId stmt;
        double allocations = 0;
        /// Those of them that are not on the stack, in registers or in a kernel.
        double heap_allocations = 0;
        double largest_bytes = 0;
        /// The largest, times the threads that may hold one at once.
        double peak_bytes = 0;
    };

    /// All the copies that lowering made of one loop of the tree. A loop that is a vector, unrolled, or of one turn has
    /// no statement, and so no record.
    struct Loop {
        StageId stage;
        LoopKind kind = LoopKind::Serial;
        /// How often it starts with at least one turn, and all its turns.
        double entries = 0;
        double turns = 0;
        /// The turns of its leading edge and tail.
        double edge_turns = 0;
        /// Of all that runs inside it, other stages too.
        double operations = 0;
    };

    /// Both in data-flow order.
    std::vector<Stage> stages;
    std::vector<Inlined> inlined;
    std::map<FuncId, Storage> storage;
    std::map<PlaceId, Loop> loops;
    /// How often each statement of `Lowered::program` runs, by its index. Use `times`.
    std::vector<double> executions;

    /// Of the whole run.
    double operations = 0;
    double bytes_moved = 0;
    double allocations = 0;
    /// The most memory that is held at once, without inputs and outputs.
    double peak_bytes = 0;
    /// Otherwise some loop was too irregular to follow turn by turn, or a branch or a bound depends on the data. Such a
    /// branch counts as taken, and what is memoized as computed.
    bool exact = true;

    /// Null if it has no loops. A specialization is found under its definition only.
    const Stage* find(StageId stage) const;
    double times(StmtId stmt) const;
    /// Of all stages and the inlined Funcs that do arithmetic. 0 if that is not known.
    double recomputation() const;
};

struct CountOptions {
    /// How many threads run parallel loops, for the peak of memory.
    int threads = 1;
    /// Leaves out `needed`, `inlined`, `working_set` and `root_bytes`, which a prediction of work and memory can do
    /// without.
    bool totals_only = false;
    /// Throws Cancelled.
    std::stop_token stop;
};

/// `values` holds the shapes of inputs and outputs, and the scalars. It only reads the Ir, and takes milliseconds at
/// any size.
Counts count_work(const Pipeline& pipeline, const Lowered& lowered, Evaluator& values,
                  const CountOptions& options = {});

} // namespace lw
