#pragma once

#include "engine/ir/ir.h"
#include "engine/runtime/buffer.h"
#include "engine/runtime/checking/copies.h"
#include "engine/runtime/checking/races.h"
#include "engine/runtime/heap.h"
#include "engine/runtime/memo_cache.h"

#include <stop_token>
#include <utility>

namespace lw {

/// Runs the readable form statement by statement, on one thread, with parallel loops in order. The sides of a Fork take
/// turns, the consumer first, always in the same way.
/// A Kernel runs block by block, and in a block each thread in turn runs to the next Barrier.
/// Throws RunError and Cancelled. Throws InternalError for an access outside a buffer, a wait that nothing can end, a
/// Barrier that some threads miss, a race between the threads of a Kernel, and any use of a stale copy of a buffer.
class Interpreter {
public:
    /// Sees each statement first, and says whether it has run it.
    using Delegate = std::function<bool(StmtId)>;

    enum class Side : uint8_t { Producer, Consumer };

    explicit Interpreter(const Ir& ir, Delegate delegate = {}, const Placement& placement = {});
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;
    virtual ~Interpreter() = default;

    /// Takes the line of each Print, unless it is empty.
    LinePrinter printer = to_standard_error;
    /// A leading producer runs until it must wait, which shows whether it can overwrite what is still needed. A leading
    /// consumer gets a turn after every release, which shows whether it can read too early.
    Side leader = Side::Producer;
    /// The last block of a Kernel, and the last thread of a block, go first.
    bool reverses_threads = false;

    /// It keeps heap blocks and the results of Cached statements from run to run.
    void run(StmtId root, const Arguments& arguments, const std::stop_token& stop = {});

    /// For the delegate.
    Scalar variable(VarId var, int lane = 0) const;
    const Buffer& buffer(BufferId id) const;
    /// Its count, which stays where it is while the variable is in scope.
    int64_t& semaphore(VarId var);
    MemoCache& cache() { return cache_; }
    Depot& depot() { return depot_; }

protected:
    // What follows is also for a subclass that decides for itself whose turn it is.

    /// A value that holds for as long as its stamp is that of the current statement, or for a vector, lane.
    struct Memo {
        int64_t stamp = 0;
        Scalar value;
    };

    /// A statement that has begun and not ended.
    struct Frame {
        StmtId stmt;
        /// What is left of a Block or a loop. For a Signal, `end` is the count.
        int64_t next = 0;
        int64_t end = 0;
        /// Of a Cached statement.
        std::vector<int64_t> key;
    };

    /// Who can see a buffer.
    enum class Scope : uint8_t { Program, Block, Thread };

    struct Storage {
        Buffer buffer;
        BufferCopies copies;
        Scope scope = Scope::Program;
        /// The last launch that touched it, and how.
        int64_t launch = 0;
        RaceFinder races;
    };

    /// The thread of a Kernel whose turn it is.
    struct Running {
        int64_t block = 0;
        int64_t thread = 0;
        /// How many Barriers the block has passed, and how many of them fenced device memory.
        int64_t barriers = 0;
        int64_t fences = 0;
        /// The first since the last Barrier. It counts only if no thread fails a Check before the next.
        std::string race;
    };

    /// The blocks of a Kernel or the threads of a block, numbered with x innermost.
    struct Grid;

    /// Stands for a thread. It keeps its own stack, so that it can be set aside while it waits.
    struct Strand {
        const Strand* parent = nullptr;
        std::vector<Frame> frames;
        /// What a side of a Fork, a block or a thread has bound. The others may bind the same ids.
        std::unordered_map<VarId, std::vector<Scalar>> variables;
        std::unordered_map<BufferId, std::optional<Storage>> buffers;
        /// Of the Fork that it is in.
        std::unique_ptr<Strand> producer;
        std::unique_ptr<Strand> consumer;
    };

    /// Forgets the last run, and binds the arguments in the main strand.
    void prepare(const Arguments& arguments, const std::stop_token& stop);
    void bind(BufferId id, const Buffer& given);
    void bind_constant(BufferId id);
    const std::vector<Scalar>& lanes_of(VarId var) const;
    std::vector<Scalar>& to_bind(VarId var);
    std::optional<Storage>& to_bind(BufferId id);
    const Storage& storage(BufferId id) const;
    Storage& storage(BufferId id) { return const_cast<Storage&>(std::as_const(*this).storage(id)); }

    /// Gives true once it has ended, and false when it is another strand's turn.
    bool resume(Strand& strand);
    /// These take one step in the current strand's innermost frame, and give false when it is another strand's turn.
    bool advance(Frame& frame);
    bool advance(const Frame& frame, const Signal& signal);
    bool advance_both_sides();
    /// Runs a statement, or leaves a frame for what remains of it.
    void begin(StmtId id);
    void execute(StmtId id, const Block& block);
    void execute(StmtId id, const Let& let);
    void execute(StmtId id, const For& loop);
    void execute(StmtId id, const If& branch);
    void execute(StmtId id, const Store& store);
    void execute(StmtId id, const Allocate& allocate);
    void execute(StmtId id, const Free& free);
    void execute(StmtId id, const Produce& produce);
    void execute(StmtId id, const Check& check);
    void execute(StmtId id, const Print& print);
    void execute(StmtId id, const Atomic& atomic);
    void execute(StmtId id, const Prefetch& prefetch);
    void execute(StmtId id, const Fork& fork);
    void execute(StmtId id, const Semaphore& semaphore);
    void execute(StmtId id, const Signal& signal);
    void execute(StmtId id, const Cached& cached);
    void execute(StmtId id, const Kernel& kernel);
    void execute(StmtId id, const Barrier& barrier);
    void execute(StmtId id, const Transfer& transfer);
    std::vector<std::span<std::byte>> contents_of(const Cached& cached) const;

    Grid grid_of(std::span<const StmtId> loops);
    /// Of the current strand, which is a block.
    void run_threads(const Grid& grid, StmtId body);
    /// Gives false if they have all ended.
    bool pass_barrier(std::span<Strand> threads);
    /// Checks an access by a thread of a Kernel, before it is made. It is a read if nothing is stored.
    void watch_thread(BufferId id, const std::byte* element, const Scalar* stored);

    void begin_lane(int lane);
    Scalar evaluate(Expr e);
    Scalar evaluate_anew(Expr e);
    std::vector<Scalar> evaluate_all(std::span<const Expr> list);
    Scalar reduce(Op op, Expr vector);
    virtual Scalar load(Expr e);
    std::byte* address(BufferId id, const Buffer& buffer, std::span<const Expr> coordinates);

    const Ir& ir_;
    Delegate delegate_;
    std::stop_token stop_;
    Placement placement_;
    Depot depot_{placement_.workspace_alignment};
    Heap heap_{depot_, placement_.guard};
    /// Copies of the constants that do not lie as they should, which last from run to run.
    Depot constants_depot_{placement_.constants_alignment};
    Heap constants_heap_{constants_depot_, placement_.guard};
    std::unordered_map<BufferId, void*> placed_constants_;
    MemoCache cache_;
    Strand main_;
    Strand* strand_ = &main_;
    /// Grows with everything that is done, so a round of turns in which it stands still is a deadlock.
    int64_t steps_ = 0;
    /// What the main strand has bound, by id, with a value for each lane.
    std::vector<std::vector<Scalar>> variables_;
    std::vector<std::optional<Storage>> buffers_;
    std::optional<Running> running_;
    int64_t launches_ = 0;
    std::vector<Memo> memos_;
    int64_t statement_stamp_ = 0;
    int64_t lane_stamp_ = 0;
    int lane_ = 0;
};

/// Why an Allocate of `count` elements failed.
RunError allocation_error(const Ir& ir, StmtId allocate, int64_t count);

} // namespace lw
