#pragma once

#include "engine/ir/ir.h"
#include "engine/runtime/buffer.h"
#include "engine/runtime/heap.h"
#include "engine/runtime/memo_cache.h"

#include <stop_token>

namespace lw {

/// Runs the readable form statement by statement, on one thread, with parallel loops in order. The sides of a Fork take
/// turns, the consumer first, always in the same way.
/// Throws RunError and Cancelled, and InternalError for an access outside a buffer or a wait that nothing can end.
class Interpreter {
public:
    /// Sees each statement first, and says whether it has run it.
    using Delegate = std::function<bool(StmtId)>;

    enum class Side : uint8_t { Producer, Consumer };

    explicit Interpreter(const Ir& ir, Delegate delegate = {}, GuardPage guard = GuardPage::None);
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;

    /// Takes the line of each Print, unless it is empty.
    LinePrinter printer = to_standard_error;
    /// A leading producer runs until it must wait, which shows whether it can overwrite what is still needed. A leading
    /// consumer gets a turn after every release, which shows whether it can read too early.
    Side leader = Side::Producer;

    /// It keeps heap blocks and the results of Cached statements from run to run.
    void run(StmtId root, const Arguments& arguments, const std::stop_token& stop = {});

    /// For the delegate.
    Scalar variable(VarId var, int lane = 0) const;
    const Buffer& buffer(BufferId id) const;
    /// Its count, which stays where it is while the variable is in scope.
    int64_t& semaphore(VarId var);
    MemoCache& cache() { return cache_; }

private:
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

    /// Stands for a thread. It keeps its own stack, so that it can be set aside while it waits.
    struct Strand {
        const Strand* parent = nullptr;
        std::vector<Frame> frames;
        /// What a side of a Fork has bound. The other side may bind the same ids.
        std::unordered_map<VarId, std::vector<Scalar>> variables;
        std::unordered_map<BufferId, std::optional<Buffer>> buffers;
        /// Of the Fork that it is in.
        std::unique_ptr<Strand> producer;
        std::unique_ptr<Strand> consumer;
    };

    void bind(BufferId id, const Buffer& given);
    void bind_constant(BufferId id);
    const std::vector<Scalar>& lanes_of(VarId var) const;
    std::vector<Scalar>& to_bind(VarId var);
    std::optional<Buffer>& to_bind(BufferId id);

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
    void execute(StmtId /*id*/, const Kernel& kernel) { begin(kernel.body); }
    void execute(StmtId /*id*/, const Barrier& /*barrier*/) {}
    void execute(StmtId /*id*/, const Transfer& /*transfer*/) {}
    std::vector<std::span<std::byte>> contents_of(const Cached& cached) const;

    void begin_lane(int lane);
    Scalar evaluate(Expr e);
    Scalar evaluate_anew(Expr e);
    std::vector<Scalar> evaluate_all(std::span<const Expr> list);
    Scalar reduce(Op op, Expr vector);
    std::byte* address(BufferId id, std::span<const Expr> coordinates);

    const Ir& ir_;
    Delegate delegate_;
    std::stop_token stop_;
    GuardPage guard_;
    Heap heap_;
    MemoCache cache_;
    Strand main_;
    Strand* strand_ = &main_;
    /// Grows with everything that is done, so a round of turns in which it stands still is a deadlock.
    int64_t steps_ = 0;
    /// What the main strand has bound, by id, with a value for each lane.
    std::vector<std::vector<Scalar>> variables_;
    std::vector<std::optional<Buffer>> buffers_;
    std::vector<Memo> memos_;
    int64_t statement_stamp_ = 0;
    int64_t lane_stamp_ = 0;
    int lane_ = 0;
};

/// Why an Allocate of `count` elements failed.
RunError allocation_error(const Ir& ir, StmtId allocate, int64_t count);

} // namespace lw
