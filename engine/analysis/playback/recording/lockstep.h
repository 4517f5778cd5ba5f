#pragma once

#include "engine/analysis/playback/trace.h"
#include "engine/ir/kernel.h"
#include "engine/runtime/interpreter.h"

#include <array>
#include <deque>
#include <set>

namespace lw::tracing {

/// What the recorder keeps for each fiber.
struct FiberNotes {
    struct OpenTurn {
        uint64_t key = 0;
        TurnId turn;
    };

    struct LaneRead {
        Trace::Read read;
        /// Negative if all lanes share it.
        int lane = -1;
    };

    /// Those of its last event, outermost first.
    std::vector<OpenTurn> turns;
    /// The Produces that have begun since then.
    std::vector<StmtId> productions;
    /// What each Let or If that feeds a Store read when it last ran.
    std::unordered_map<StmtId, std::vector<LaneRead>> fed;
};

/// The Stmt interpreter with threads that run side by side: those of parallel loops, of async producers and of
/// kernels. In each tick every thread runs until a subclass ends its turn. Then the tick's writes are made, and then
/// its Atomics, one after another. It makes none of the Interpreter's checks of races and copies.
class Lockstep : protected Interpreter {
protected:
    using Extents = std::array<int64_t, 3>;

    /// The work that a fiber has handed to its children: the turns of a parallel loop, or the blocks of a kernel.
    struct Share {
        StmtId stmt;
        int64_t next = 0;
        int64_t end = 0;
        KernelParts parts;
        std::vector<StmtId> frees;
        Extents blocks{};
        Extents threads{};
        int32_t launch = 0;
    };

    /// One thread's part in one parallel loop, Fork or kernel, or the whole run.
    struct Fiber {
        enum class Role : uint8_t { Plain, Worker, Block, GpuThread };

        Role role = Role::Plain;
        Fiber* parent = nullptr;
        /// An index into the trace's threads.
        int32_t thread = 0;
        Strand own;
        Strand* strand = &own;
        /// What it has yet to begin.
        StmtId start;
        std::vector<std::unique_ptr<Fiber>> children;
        /// How many of them have not ended, and how many wait at a Barrier.
        size_t running = 0;
        size_t at_barrier = 0;
        std::unique_ptr<Share> share;
        /// Of a block in its launch, or of a thread in its block.
        Extents position{};
        FiberNotes notes;
    };

    /// It adds the threads to `trace`, and keeps its `ticks` at the current one.
    Lockstep(const Ir& ir, int threads, Trace& trace);

    /// Binds the arguments, so that the buffers can be looked at before `run_all`.
    using Interpreter::prepare;
    void run_all(StmtId root);

    /// Sees each statement first, and says whether it has run it.
    virtual bool observe(StmtId id) = 0;
    /// The body of a Cached statement has ended.
    virtual void remembering(StmtId cached) = 0;
    /// A launch or a barrier takes the current tick.
    virtual void happen(Trace::Moment::Kind kind, StmtId stmt, int32_t thread) = 0;
    virtual void make_writes() = 0;

    /// The current fiber has done what it does in this tick. In an Atomic that only makes its writes.
    void end_turn();
    Fiber& fiber() { return *fiber_; }
    Tick tick() const { return trace_.ticks; }

private:
    bool take_over(StmtId id);
    void run_until_writes();
    void run_atomics();
    void give_turn(Fiber& fiber);
    /// Gives false if a fiber has no more to do.
    bool take_work(Fiber& fiber);
    void finish(Fiber& fiber);
    Fiber& add_child(Fiber& parent, Fiber::Role role, int32_t thread, std::deque<Fiber*>& queue);

    void share_out(StmtId id, const For& loop);
    void employ_idle_threads();
    bool take_loop_turn(Fiber& worker);
    void fork(const Fork& fork);
    int32_t add_cpu_thread(Trace::Thread::Kind kind);

    void launch(StmtId kernel);
    Extents extents_of(std::span<const StmtId> loops);
    void place(Fiber& fiber, std::span<const StmtId> loops, const Extents& extents, int64_t number);
    bool take_block(Fiber& block);
    void wait_at(StmtId barrier);

    int thread_count_;
    Trace& trace_;
    Fiber root_;
    Fiber* fiber_ = &root_;
    bool has_ended_ = false;
    /// The current fiber is to go no further for now.
    bool is_halted_ = false;
    bool is_in_atomic_ = false;
    /// Those that have yet to act in this tick, those that have, and those that wait for a semaphore.
    std::deque<Fiber*> ready_;
    std::deque<Fiber*> next_;
    std::vector<Fiber*> blocked_;
    std::vector<std::pair<Fiber*, StmtId>> atomics_;
    /// The fibers whose parallel loops are under way, oldest first.
    std::vector<Fiber*> sharing_;
    /// Threads that have worked before and are idle now, and how many of the pool have never worked.
    std::set<int32_t> idle_workers_;
    std::set<int32_t> idle_producers_;
    int unused_workers_;
    int32_t cpu_threads_ = 0;
    int32_t launch_count_ = 0;
};

} // namespace lw::tracing
