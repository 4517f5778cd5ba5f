#pragma once

#include "engine/analysis/advice/model/cycles.h"
#include "engine/pipeline/schedule/move.h"

namespace lw::advising {

/// A loop of the tree, at the current sizes.
struct RunningLoop {
    PlaceId place;
    /// The definition that it belongs to.
    StageId stage;
    FuncId func;
    std::string name;
    LoopOrder::Loop scheduled;
    LoopKind kind = LoopKind::Serial;
    /// 0 if that depends on the data.
    int64_t trips = 0;
    bool has_constant_trips = false;
    /// The dimension of the Func that it runs along, or -1 for an RVar.
    int dimension = -1;

    bool is_serial() const { return kind == LoopKind::Serial; }
    /// Whether its turns may run at once.
    bool is_pure() const { return !scheduled.exact; }
    /// The inner loop of `vectorize(x, 8)` has no Var that source could name.
    bool can_be_named() const { return scheduled.exact || name.find('.') == std::string::npos; }
};

/// A definition that has loops and runs, in the specialization and the place where it does most.
struct RunningStage {
    StageId id;
    /// `id`, or the specialization of it that runs.
    StageId variant;
    FuncId func;
    std::string name;
    StageName handle;
    /// The widest of its Func's.
    Type type;
    const Counts::Stage* counts = nullptr;
    StageCycles cycles;
    PlaceId production;
    /// All that are around its Point, outermost first. Those of other stages come before its own.
    std::vector<RunningLoop> around;
    std::vector<RunningLoop> loops;

    /// How many times as fast as on one core it computes.
    double speedup = 1;
    /// Cycles on the clock: of its traffic, of allocating its Func, and of starting its parallel loops or kernels and
    /// their tasks.
    double moving = 0;
    double allocating = 0;
    double launching = 0;
    double tasking = 0;
    /// All its cycles, as time on the clock.
    double wall = 0;
    /// Its part of a run: as measured if there is a profile, and else as estimated.
    double share = 0;

    bool is_update() const { return handle.number > 0; }
    bool is_on_device() const;
    /// Whether no loop of another stage is around it.
    bool is_at_root() const { return around.size() == loops.size(); }
    bool is_inside(PlaceId loop) const;
    /// The innermost of its own, or of all around it. Null if there is none.
    const RunningLoop* own(LoopKind kind) const;
    const RunningLoop* within(LoopKind kind) const;
    /// The product of the trips of those around it.
    double trips_of(LoopKind kind) const;
    bool reads(const Ir& ir, FuncId producer) const;
};

/// A copy between host and device that a timed run makes.
struct RunningCopy {
    FuncId func;
    std::string name;
    MemorySide to = MemorySide::Device;
    double times = 0;
    double bytes = 0;
    double cycles = 0;
};

/// One version of a pipeline as advice sees it: what runs, in which loops, and what that is estimated to cost.
class Situation {
public:
    explicit Situation(Evidence given);
    Situation(const Situation&) = delete;
    Situation& operator=(const Situation&) = delete;

    const Evidence evidence;
    const Pipeline& pipeline = evidence.pipeline;
    const Ir& ir = evidence.ir();
    const LoopTree& tree = evidence.lowered.tree;
    const Processor& processor = evidence.processor;
    const MemoryMap memory{evidence};

    /// In data-flow order.
    std::vector<RunningStage> stages;
    std::vector<RunningCopy> copies;
    double copy_share = 0;
    /// The estimate of a whole run, in cycles on the clock.
    double cycles = 0;

    /// Null if it does not run. A specialization gives its definition.
    const RunningStage* find(StageId stage) const;
    std::vector<const RunningStage*> stages_of(FuncId func) const;
    std::vector<const RunningStage*> stages_inside(PlaceId loop) const;
    /// The stages that read it, or that it is inlined into, without its own.
    std::vector<const RunningStage*> consumers_of(FuncId func) const;
    const std::string& name_of(FuncId func) const { return pipeline.funcs[func].name; }
    FuncId func_named(const std::string& name) const;
    std::optional<int64_t> value_of(Expr e) const { return values_.integer(e); }
    /// Of one allocation.
    double bytes_of(FuncId func) const;

    /// The directive that chose where its Func is computed or shaped its loops, else the name in its definition.
    Span span_of(const RunningStage& stage) const;
    Span definition_span(StageId stage) const;

private:
    RunningStage running_stage(const Counts::Stage& counts, StageCycles stage_cycles) const;
    RunningLoop running_loop(PlaceId place) const;
    void time(RunningStage& stage) const;
    void find_copies(const std::vector<Nest::Node>& nodes);
    void share_out();

    mutable Evaluator values_ = evidence.values;
};

/// How many times as fast as one thread these are, if the tasks are alike.
double speedup_of(double tasks, int threads);

} // namespace lw::advising
