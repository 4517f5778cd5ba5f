#pragma once

#include "engine/ir/ir.h"
#include "engine/runtime/buffer.h"
#include "engine/runtime/heap.h"

#include <stop_token>

namespace lw {

/// Runs the readable form statement by statement, on one thread, with parallel loops in order.
/// Throws RunError and Cancelled, and InternalError for an access outside a buffer.
class Interpreter {
public:
    /// Sees each statement first, and says whether it has run it.
    using Delegate = std::function<bool(StmtId)>;

    explicit Interpreter(const Ir& ir, Delegate delegate = {});

    /// It keeps heap blocks from run to run.
    void run(StmtId root, const Arguments& arguments, const std::stop_token& stop = {});

    /// For the delegate.
    Scalar variable(VarId var, int lane = 0) const;
    const Buffer& buffer(BufferId id) const;

private:
    /// A value that holds for as long as its stamp is that of the current statement, or for a vector, lane.
    struct Memo {
        int64_t stamp = 0;
        Scalar value;
    };

    void bind(BufferId id, const Buffer& given);
    void execute(StmtId id);
    void execute(StmtId id, const Block& block);
    void execute(StmtId id, const Let& let);
    void execute(StmtId id, const For& loop);
    void execute(StmtId id, const If& branch);
    void execute(StmtId id, const Store& store);
    void execute(StmtId id, const Allocate& allocate);
    void execute(StmtId id, const Free& free);
    void execute(StmtId id, const Produce& produce);
    void execute(StmtId id, const Check& check);
    void execute(StmtId, const auto&) { throw std::logic_error("a statement cannot be interpreted"); }
    void begin_lane(int lane);
    Scalar evaluate(Expr e);
    Scalar evaluate_anew(Expr e);
    std::byte* address(BufferId id, std::span<const Expr> coordinates);

    const Ir& ir_;
    Delegate delegate_;
    std::stop_token stop_;
    Heap heap_;
    /// By id, with a value for each lane.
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
