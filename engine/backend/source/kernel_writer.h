#pragma once

#include "engine/backend/source/atomic_plan.h"
#include "engine/backend/source/reports.h"
#include "engine/ir/kernel.h"

namespace lw::source {

/// A Kernel, with the Allocates of the internal buffers as they stand around it.
struct KernelSite {
    StmtId kernel;
    const std::unordered_map<BufferId, StmtId>& allocations;
};

/// In the order of the program.
void for_each_kernel(const Ir& ir, StmtId program, const std::function<void(const KernelSite&)>& visit);

struct KernelOptions {
    FloatRules floats;
    bool has_float_atomics = true;
    /// Whether the device may be one that ends long loops in silence.
    bool checks_loops = true;
};

/// Drafts what one thread of a kernel runs. The dialect then puts its declarations around that.
class KernelWriter {
public:
    KernelWriter(const Ir& ir, const KernelSite& site, const Dialect& dialect, const KernelOptions& options);

    const KernelParts& parts() const { return parts_; }
    Draft& draft() { return draft_; }
    const std::deque<Storage>& storages() const { return memory_.all(); }
    const std::vector<Indices::Argument>& arguments() const { return indices_.arguments(); }
    Value status() const { return reports_.status(); }
    /// Whether threads read what others have written to device memory.
    bool needs_coherence() const { return needs_coherence_; }
    /// Whether the launch chooses how many blocks along x make one group, as its threads.
    bool is_grouped() const { return is_grouped_; }
    /// Filled in as far as the statements decide it: the status block, and what the atomics need.
    KernelCode& code() { return code_; }

private:
    /// The compare-and-swap loop that is open.
    struct Attempt {
        Memory::Address at;
        Value seen;
        Value wanted;
    };

    void add_storages(const KernelSite& site);
    int64_t most_turns(StmtId id) const;
    bool can_be_grouped() const;
    void bind_positions(const std::vector<StmtId>& loops);

    void write(StmtId id);
    void write_plain(StmtId id);
    void write_store(const Store& store);
    void write_branch(StmtId id, const If& branch);
    void write_loop(const For& loop);
    void write_allocate(const Allocate& allocate);
    void write_barrier(const Barrier& barrier);
    void write_step(const AtomicPlan& plan);
    void write_instruction(const AtomicPlan& plan, const Storage& storage, const Memory::Address& at);
    void write_retries(const AtomicPlan& plan, const Memory::Address& at);

    const Ir& ir_;
    const Dialect& dialect_;
    KernelParts parts_;
    KernelCode code_;
    Draft draft_;
    Operations operations_;
    Indices indices_;
    Memory memory_;
    Expressions expressions_;
    Reports reports_;
    /// Of the Atomics whose elements other threads can see.
    std::unordered_map<StmtId, AtomicPlan> plans_;
    bool loops_may_be_cut_ = false;
    bool needs_coherence_ = false;
    bool is_grouped_ = false;
    /// The Atomic that is being written, if it has a plan.
    StmtId atomic_;
    std::optional<Attempt> attempt_;
};

} // namespace lw::source
