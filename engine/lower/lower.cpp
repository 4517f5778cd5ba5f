#include "engine/lower/lower.h"

#include "engine/base/cancel.h"
#include "engine/ir/verify.h"
#include "engine/lower/bounds/trail.h"
#include "engine/lower/gpu/gpu_loops.h"
#include "engine/lower/passes.h"

#include <algorithm>
#include <chrono>
#include <ranges>

namespace lw {
namespace {

struct Pass {
    std::string_view name;
    std::string_view summary;
    StmtId (*run)(Lowering&, StmtId);
    /// If it is given and does not hold, the pass is neither run nor listed.
    bool (*applies)(const Lowering&) = nullptr;
};

bool has_no_asserts(const Lowering& cx) {
    return !cx.options.asserts;
}

bool has_witnesses(const Lowering& cx) {
    return cx.options.witnesses;
}

constexpr Pass pass_table[] = {
    {"constraints", "Puts in the sizes and strides that constraints fix.", apply_constraints},
    {"inline", "Writes each inlined Func out in its consumers.", inline_funcs},
    {"loop-tree", "Puts each Func where the schedule computes and stores it.", build_loop_tree},
    {"storage-checks", "Checks that each Func has the storage that its directives speak of.", check_storage_directives},
    {"bounds", "Works out the region of each Func that is needed, and slides windows.", infer_bounds},
    {"footprints", "Works out what each loop touches of each buffer.", find_footprints},
    {"prefetch", "Asks for what a later turn will read.", add_prefetches},
    {"fold", "Turns storage of which only a window is live into a ring.", fold_storage},
    {"storage", "Sizes each allocation to hold all that is touched, and lays it out.", size_storage},
    {"ring-buffers", "Gives each turn a slot of a ring that is allocated outside the loop.", add_ring_buffers},
    {"async", "Gives each async producer a thread, and semaphores that keep it in step.", fork_async_producers},
    {"hoist-storage", "Moves allocations out of the loops that would repeat them.", hoist_storage},
    {"memoize", "Looks each memoized region up before it is computed.", memoize_productions},
    {"checks", "Checks that the inputs and outputs are large enough.", add_checks},
    {"simplify", "Drops what only bounds inference needed, and loops of one turn.", simplify_program},
    {"skip", "Leaves out a Func wherever a select has already ruled it out.", skip_unused_stages},
    {"trim", "Leaves out the turns in which a where-condition cannot hold.", trim_loops},
    {"kernels", "Makes a kernel of each nest of GPU loops.", mark_kernels, launches_kernels},
    {"kernel-storage", "Puts what kernels allocate in a thread's own, shared or device memory.", place_kernel_storage,
     launches_kernels},
    {"barriers", "Makes the threads of a block wait where one needs what another has done.", add_barriers,
     launches_kernels},
    {"fuse-threads", "Gives each kernel one grid of threads, as large as its largest stage needs.", fuse_threads,
     launches_kernels},
    {"partition", "Splits edges and tails from the steady state, so that the hot loop has no clamps.", partition_loops},
    {"unroll", "Replaces each unrolled loop by copies of its body.", unroll_loops},
    {"vectorize", "Replaces each vector loop by operations on all its lanes.", vectorize_loops},
    {"atomics", "Makes plain updates of the atomic ones in which no threads meet.", drop_needless_atomics},
    {"hoist", "Moves clamps that a loop does not change out of it.", hoist_clamps},
    {"copies", "Copies a buffer between host and device where the other side has written it.", add_transfers,
     launches_kernels},
    {"no-asserts", "Leaves out the checks of the caller's buffers and scalars.", remove_prologue, has_no_asserts},
    {"tidy", "Removes names that nothing uses.", remove_unused_lets},
    {"witnesses", "Takes out what only a trace needs.", drop_witnesses, has_witnesses},
};

void run_pass(Lowering& cx, const Pass& pass) {
    throw_if_stopped(cx.options.stop);
    const auto start = std::chrono::steady_clock::now();
    const StmtId program = pass.run(cx, cx.result.program);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    cx.result.passes.push_back({pass.name, pass.summary, time.count(), program});
    cx.result.program = program;
    if (cx.options.verify && program) {
        auto fault = find_fault(cx.ir, program);
        if (!fault && std::ranges::count(cx.result.passes, "fuse-threads", &PassResult::name) > 0) {
            fault = find_kernel_fault(cx.ir, program);
        }
        if (fault) {
            throw InternalError(fmt::format("after the pass '{}', {}", pass.name, *fault));
        }
    }
}

/// People look for stages in the order of the source. A wrapper or an intermediate is made last, and goes just before
/// its first consumer, so that producers stay first.
void sort_as_written(const Pipeline& pipeline, std::vector<FuncId>& order) {
    std::unordered_map<FuncId, StageId> position;
    for (const FuncId func : order) {
        position[func] = pipeline.funcs[func].stages.back();
    }
    for (const FuncId func : std::views::reverse(order)) {
        for (const FuncId producer : producers_of(pipeline, func)) {
            position[producer] = std::min(position[producer], position[func]);
        }
    }
    std::ranges::stable_sort(order, {}, [&](FuncId func) { return position.at(func); });
}

} // namespace

std::optional<Lowered> lower(Pipeline& pipeline, Diagnostics& diagnostics, const LowerOptions& options) {
    Lowering cx{pipeline, *pipeline.ir, diagnostics, options};
    cx.ir.strict_float = pipeline.strict_float;
    cx.result.order = data_flow_order(pipeline);
    cx.result.trail = std::make_shared<BoundsTrail>();
    try {
        for (const Pass& pass : pass_table) {
            if (!pass.applies || pass.applies(cx)) {
                run_pass(cx, pass);
            }
        }
    } catch (const Rejected&) {
        return {};
    }
    for (const StmtId stmt : children(cx.ir[cx.result.program])) {
        if (cx.ir[stmt].as<Check>()) {
            cx.result.prologue.push_back(stmt);
        }
    }
    cx.result.trail->bodies = std::move(cx.bodies);
    sort_as_written(pipeline, cx.result.order);
    return std::move(cx.result);
}

} // namespace lw
