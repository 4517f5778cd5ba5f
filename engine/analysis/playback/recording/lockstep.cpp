#include "engine/analysis/playback/recording/lockstep.h"

#include "engine/base/diagnostics.h"
#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw::tracing {
namespace {

int64_t count_in(const std::array<int64_t, 3>& extents) {
    return std::min<int64_t>(extents[0] * extents[1], INT32_MAX) * extents[2];
}

} // namespace

Lockstep::Lockstep(const Ir& ir, int threads, Trace& trace)
    : Interpreter(ir, [this](StmtId id) { return observe(id) || take_over(id); }), thread_count_(std::max(threads, 1)),
      trace_(trace), unused_workers_(thread_count_ - 1) {
    printer = {};
}

void Lockstep::run_all(StmtId root) {
    root_.thread = add_cpu_thread(Trace::Thread::Kind::Cpu);
    root_.strand = &main_;
    root_.start = root;
    ready_.push_back(&root_);
    for (run_until_writes(); !has_ended_; run_until_writes()) {
        if (next_.empty()) {
            throw InternalError("every thread waits, and none can let another go on");
        }
        make_writes();
        run_atomics();
        trace_.ticks++;
        std::swap(ready_, next_);
    }
}

void Lockstep::run_until_writes() {
    for (int64_t retried_at = -1;; retried_at = steps_) {
        while (!ready_.empty()) {
            Fiber* first = ready_.front();
            ready_.pop_front();
            give_turn(*first);
        }
        if (blocked_.empty() || steps_ == retried_at) {
            return;
        }
        ready_.assign(blocked_.begin(), blocked_.end());
        blocked_.clear();
    }
}

void Lockstep::run_atomics() {
    is_in_atomic_ = true;
    for (const auto& [fiber, body] : atomics_) {
        fiber_ = fiber;
        strand_ = fiber->strand;
        const size_t depth = strand_->frames.size();
        begin(body);
        while (strand_->frames.size() > depth) {
            advance(strand_->frames.back());
        }
    }
    atomics_.clear();
    is_in_atomic_ = false;
}

void Lockstep::give_turn(Fiber& fiber) {
    fiber_ = &fiber;
    strand_ = fiber.strand;
    for (is_halted_ = false; !is_halted_;) {
        if (fiber.start) {
            begin(std::exchange(fiber.start, {}));
        } else if (!strand_->frames.empty()) {
            Frame& frame = strand_->frames.back();
            if (frame.end == 0 && ir_[frame.stmt].as<Cached>()) {
                remembering(frame.stmt);
            }
            if (!advance(frame)) {
                blocked_.push_back(&fiber);
                return;
            }
        } else if (!take_work(fiber)) {
            finish(fiber);
            return;
        }
    }
}

void Lockstep::end_turn() {
    if (is_in_atomic_) {
        make_writes();
        return;
    }
    is_halted_ = true;
    next_.push_back(fiber_);
}

bool Lockstep::take_over(StmtId id) {
    const Stmt& stmt = ir_[id];
    if (const auto* loop = stmt.as<For>(); loop && loop->kind == LoopKind::Parallel) {
        share_out(id, *loop);
    } else if (const auto* sides = stmt.as<Fork>()) {
        fork(*sides);
    } else if (stmt.as<Kernel>()) {
        launch(id);
    } else if (stmt.as<Barrier>()) {
        wait_at(id);
    } else if (const auto* atomic = stmt.as<Atomic>()) {
        atomics_.emplace_back(fiber_, atomic->body);
        end_turn();
    } else {
        return false;
    }
    return true;
}

bool Lockstep::take_work(Fiber& fiber) {
    return fiber.role == Fiber::Role::Worker ? take_loop_turn(fiber)
                                             : fiber.role == Fiber::Role::Block && take_block(fiber);
}

void Lockstep::finish(Fiber& fiber) {
    Fiber* parent = fiber.parent;
    if (!parent) {
        has_ended_ = true;
        return;
    }
    if (--parent->running == 0) {
        std::erase(sharing_, parent);
        ready_.push_front(parent);
    }
    const Trace::Thread::Kind kind = trace_.threads[fiber.thread].kind;
    if (kind != Trace::Thread::Kind::Gpu && fiber.thread != parent->thread) {
        (kind == Trace::Thread::Kind::Async ? idle_producers_ : idle_workers_).insert(fiber.thread);
        employ_idle_threads();
    }
}

Lockstep::Fiber& Lockstep::add_child(Fiber& parent, Fiber::Role role, int32_t thread, std::deque<Fiber*>& queue) {
    if (parent.running++ == 0) {
        parent.children.clear();
    }
    Fiber& child = *parent.children.emplace_back(std::make_unique<Fiber>());
    child.role = role;
    child.parent = &parent;
    child.thread = thread;
    child.own.parent = parent.strand;
    queue.push_back(&child);
    return child;
}

/// The thread that meets the loop takes the first turn, and each thread the next one as soon as it is free.
void Lockstep::share_out(StmtId id, const For& loop) {
    begin_lane(0);
    statement_stamp_ = lane_stamp_;
    const int64_t first = evaluate(loop.min).payload;
    fiber_->share = std::make_unique<Share>(Share{id, first, first + evaluate(loop.extent).payload});
    sharing_.push_back(fiber_);
    take_loop_turn(add_child(*fiber_, Fiber::Role::Worker, fiber_->thread, ready_));
    employ_idle_threads();
    is_halted_ = true;
}

void Lockstep::employ_idle_threads() {
    for (Fiber* owner : sharing_) {
        while (owner->share->next < owner->share->end && (!idle_workers_.empty() || unused_workers_ > 0)) {
            if (idle_workers_.empty()) {
                unused_workers_--;
                idle_workers_.insert(add_cpu_thread(Trace::Thread::Kind::Cpu));
            }
            const int32_t thread = idle_workers_.extract(idle_workers_.begin()).value();
            take_loop_turn(add_child(*owner, Fiber::Role::Worker, thread, ready_));
        }
    }
}

bool Lockstep::take_loop_turn(Fiber& worker) {
    Share& share = *worker.parent->share;
    if (share.next >= share.end) {
        return false;
    }
    const For& loop = *ir_[share.stmt].as<For>();
    worker.own.variables[loop.var] = {Scalar::from_int(Type::index(), share.next++)};
    worker.start = loop.body;
    return true;
}

void Lockstep::fork(const Fork& fork) {
    const int32_t producer = idle_producers_.empty() ? add_cpu_thread(Trace::Thread::Kind::Async)
                                                     : idle_producers_.extract(idle_producers_.begin()).value();
    add_child(*fiber_, Fiber::Role::Plain, producer, ready_).start = fork.producer;
    add_child(*fiber_, Fiber::Role::Plain, fiber_->thread, ready_).start = fork.consumer;
    is_halted_ = true;
}

int32_t Lockstep::add_cpu_thread(Trace::Thread::Kind kind) {
    trace_.threads.push_back({.kind = kind, .number = cpu_threads_++});
    return static_cast<int32_t>(trace_.threads.size()) - 1;
}

void Lockstep::launch(StmtId kernel) {
    begin_lane(0);
    statement_stamp_ = lane_stamp_;
    Share share{.stmt = kernel, .parts = parts_of(ir_, kernel), .launch = launch_count_++};
    share.blocks = extents_of(share.parts.blocks);
    share.threads = extents_of(share.parts.threads);
    share.end = count_in(share.threads) > 0 ? count_in(share.blocks) : 0;
    for_each_stmt(ir_, kernel, [&](StmtId id) {
        const auto* free = ir_[id].as<Free>();
        const auto is_freed = [&](StmtId shared) { return ir_[shared].as<Allocate>()->buffer == free->buffer; };
        if (free && std::ranges::any_of(share.parts.shared, is_freed)) {
            share.frees.push_back(id);
        }
    });
    const int64_t at_once = std::min<int64_t>(share.end, thread_count_);
    fiber_->share = std::make_unique<Share>(std::move(share));
    happen(Trace::Moment::Kind::Launch, kernel, fiber_->thread);
    if (at_once == 0) {
        end_turn();
        return;
    }
    for (int64_t block = 0; block < at_once; block++) {
        add_child(*fiber_, Fiber::Role::Block, fiber_->thread, next_);
    }
    is_halted_ = true;
}

Lockstep::Extents Lockstep::extents_of(std::span<const StmtId> loops) {
    Extents extents{1, 1, 1};
    for (size_t axis = 0; axis < loops.size(); axis++) {
        extents.at(axis) = std::max<int64_t>(evaluate(ir_[loops[axis]].as<For>()->extent).payload, 0);
    }
    return extents;
}

void Lockstep::place(Fiber& fiber, std::span<const StmtId> loops, const Extents& extents, int64_t number) {
    for (size_t axis = 0; axis < loops.size(); axis++) {
        fiber.position[axis] = number % extents[axis];
        fiber.own.variables[ir_[loops[axis]].as<For>()->var] = {Scalar::from_int(Type::index(), fiber.position[axis])};
        number /= extents[axis];
    }
}

/// Ends the block that this fiber has run, if any, and begins the next that no other has taken.
bool Lockstep::take_block(Fiber& block) {
    Share& share = *block.parent->share;
    if (!block.children.empty()) {
        std::ranges::for_each(share.frees, [this](StmtId free) { begin(free); });
    }
    if (share.next >= share.end) {
        return false;
    }
    const auto number = static_cast<int32_t>(share.next++);
    place(block, share.parts.blocks, share.blocks, number);
    block.thread = static_cast<int32_t>(trace_.threads.size());
    for (int32_t thread = 0; thread < count_in(share.threads); thread++) {
        trace_.threads.push_back({Trace::Thread::Kind::Gpu, thread, number, share.launch});
        Fiber& child = add_child(block, Fiber::Role::GpuThread, block.thread + thread, ready_);
        place(child, share.parts.threads, share.threads, thread);
        child.start = share.parts.body;
    }
    std::ranges::for_each(share.parts.shared, [this](StmtId allocate) { begin(allocate); });
    is_halted_ = true;
    return true;
}

void Lockstep::wait_at(StmtId barrier) {
    if (fiber_->role != Fiber::Role::GpuThread) {
        throw InternalError("a barrier stands outside every kernel");
    }
    is_halted_ = true;
    Fiber& block = *fiber_->parent;
    if (++block.at_barrier < block.children.size()) {
        return;
    }
    block.at_barrier = 0;
    happen(Trace::Moment::Kind::Barrier, barrier, block.thread);
    for (const std::unique_ptr<Fiber>& thread : block.children) {
        next_.push_back(thread.get());
    }
}

} // namespace lw::tracing
