#pragma once

#include "engine/ir/expr.h"

#include <string>
#include <variant>
#include <vector>

namespace lw {

enum class LoopKind : uint8_t { Serial, Parallel, Vector, Unrolled, GpuBlock, GpuThread, GpuLane };

constexpr bool is_gpu(LoopKind kind) {
    return kind >= LoopKind::GpuBlock;
}

/// Whether its turns may run at once, each on a thread of its own.
constexpr bool is_concurrent(LoopKind kind) {
    return kind == LoopKind::Parallel || is_gpu(kind);
}

/// Which part of a partitioned loop a copy runs. A WarmUp loop starts early once, to fill sliding windows.
enum class LoopPart : uint8_t { Whole, LeadingEdge, Steady, Tail, WarmUp };

/// Runs its statements in order. No Block stands directly in another.
struct Block {
    std::vector<StmtId> body;
};

/// Binds `var` until the end of the enclosing Block. Copies of a statement may bind it again, to the same value.
struct Let {
    VarId var;
    Expr value;
};

/// Runs `body` once for each value of `var` in [min, min + extent). The extent may be zero or negative.
struct For {
    VarId var;
    Expr min;
    Expr extent;
    LoopKind kind = LoopKind::Serial;
    StmtId body;
    LoopPart part = LoopPart::Whole;
};

/// What a guard becomes in a vector loop. With Loads or Stores, the other kind of access is safe in every lane.
enum class Masking : uint8_t { IfCheap, Everything, Loads, Stores };

/// The condition is a scalar, and `otherwise` may be absent.
struct If {
    Expr condition;
    StmtId then;
    StmtId otherwise;
    Masking masking = Masking::IfCheap;
    /// Of a guard, as that of a Store: what a trace is to record where the condition fails.
    std::vector<Expr> witness;
};

/// Each coordinate is a scalar or has the value's lanes. Where lanes meet in one element, the last wins.
struct Store {
    BufferId buffer;
    std::vector<Expr> coordinates;
    Expr value;
    /// If defined, a vector of bool that says which lanes are written.
    Expr mask;
    /// What a trace records beside the store, such as the point before its storage was folded. It is empty unless the
    /// program was lowered for a trace, and changes nothing of what the program does.
    std::vector<Expr> witness;
};

enum class MemoryType : uint8_t { Auto, Heap, Stack, Register, GpuShared };

/// Dense storage, until the Free that follows in the same Block.
/// An extent that is zero or negative means that nothing will be touched.
struct Allocate {
    BufferId buffer;
    std::vector<Range> shape;
    /// The dimensions as they lie in memory, innermost first. If it is empty, that is 0, 1, 2 and so on.
    std::vector<int> order;
    MemoryType memory = MemoryType::Auto;
};

struct Free {
    BufferId buffer;
};

/// Marks the statements that compute a Func, with the producers that are computed inside it.
struct Produce {
    FuncId func;
    StmtId body;
};

/// What a Check that fails has found. Each has the number of Halide's error code, which exported code gives.
enum class Fault : int8_t {
    BoundsTooSmall = -2,
    OutOfBounds = -4,
    Constraint = -8,
    BadFold = -25,
    FoldTooSmall = -26,
    Requirement = -27,
    NoSpecialization = -31,
    StorageTooSmall = -45,
    FactorNotPositive = -46,
};

/// Stops the run unless the scalar condition holds. Each `{}` in the message stands for one of the values, which are
/// scalars of any type. A brace that is the user's own is doubled.
struct Check {
    Expr condition;
    std::string message;
    std::vector<Expr> values;
    Fault fault = Fault::Requirement;
};

/// Writes a line for the user. The message is as that of a Check.
struct Print {
    std::string message;
    std::vector<Expr> values;
};

/// Snapshots and then Stores, all at one point of one Func, which other threads see as one step.
struct Atomic {
    StmtId body;
};

/// Asks for the cache line of an element, which need not be inside the buffer. The coordinates are scalars.
struct Prefetch {
    BufferId buffer;
    std::vector<Expr> coordinates;
};

/// Runs both at once, each on a thread of its own, and ends when both have. If one fails, the other stops waiting.
struct Fork {
    StmtId producer;
    StmtId consumer;
};

/// Binds a Semaphore variable until the end of the enclosing Block, with a count to start from.
struct Semaphore {
    VarId var;
    Expr count;
};

/// Adds to a semaphore, or waits until it can take that much from it. A count below one does nothing.
struct Signal {
    enum class Kind : uint8_t { Release, Acquire };

    Kind kind = Kind::Release;
    /// A variable.
    Expr semaphore;
    Expr count;
};

/// Fills the whole of these allocations: with what `body` left in them when it last ran with this key, in this run of
/// the program or an earlier one, or else by running it. The key is scalars of any type.
struct Cached {
    std::vector<BufferId> buffers;
    std::vector<Expr> key;
    StmtId body;
};

/// One launch on the device. `engine/ir/kernel.h` gives the form of the body.
struct Kernel {
    StmtId body;
};

/// Waits until all threads of the block have come here, and lets each see what the others have written.
/// Every thread of a block reaches it equally often.
struct Barrier {
    /// They also see what was written outside shared memory.
    bool fences_device_memory = false;
};

enum class MemorySide : uint8_t { Host, Device };

/// A buffer that kernels touch has a copy on each side. This brings one up to date, by copying only if it is stale.
/// An input starts current on the host, and a buffer that nothing has written is current on both sides.
struct Transfer {
    BufferId buffer;
    MemorySide to = MemorySide::Device;
    /// What follows writes it there, so that the other copy goes stale.
    bool will_write = false;
};

/// What every statement knows about where it came from.
struct Site {
    OriginId origin;
    PlaceId place;
    /// The stage that its time counts toward.
    StageId stage;
    /// The statement of an earlier pass that it was made from.
    StmtId replaces;
};

/// Statements form a tree: none stands in two places.
struct Stmt {
    using Node = std::variant<Block, Let, For, If, Store, Allocate, Free, Produce, Check, Print, Atomic, Prefetch, Fork,
                              Semaphore, Signal, Cached, Kernel, Barrier, Transfer>;

    Site site;
    Node node;

    template <typename Kind>
    const Kind* as() const {
        return std::get_if<Kind>(&node);
    }
};

/// The fields of a node that hold the statements directly inside it, absent ones too, in the order in which they run.
std::vector<StmtId*> child_fields(Stmt::Node& node);
/// The fields of a node that hold the expressions that it evaluates itself, undefined ones too.
std::vector<Expr*> operand_fields(Stmt::Node& node);

/// The statements directly inside one.
std::vector<StmtId> children(const Stmt& stmt);
/// The expressions that a statement itself evaluates.
std::vector<Expr> operands(const Stmt& stmt);

} // namespace lw
