#include "engine/live/probes/plain_schedule.h"

#include <algorithm>
#include <utility>

namespace lw {
namespace {

/// Only the pure definition: the turns of an update may depend on each other.
void make_rows_parallel(Pipeline& pipeline, FuncId func) {
    std::vector<LoopOrder::Loop>& loops = pipeline.stages[pipeline.funcs[func].stages.front()].order.loops;
    // The last of three dimensions is mostly a few channels.
    if (loops.size() >= 2) {
        loops[loops.size() == 3 ? 1 : loops.size() - 1].kind = LoopKind::Parallel;
    }
}

Func without_schedule(const Func& func, bool is_stored) {
    Func plain{.name = func.name, .origin = func.origin};
    plain.input = func.input;
    plain.compute.level.kind = is_stored ? LoopLevel::Kind::Root : LoopLevel::Kind::Inline;
    return plain;
}

} // namespace

void apply_plain_schedule(Pipeline& pipeline, FuncId stored) {
    std::vector<FuncId> at_root;
    for (FuncId id{0}; id.index < pipeline.funcs.size(); id.index++) {
        Func& func = pipeline.funcs[id];
        const bool is_stored =
            id == stored || func.compute.level.kind != LoopLevel::Kind::Inline || pipeline.output_of(id);
        if (is_stored && !func.stages.empty()) {
            at_root.push_back(id);
        }
        func = without_schedule(func, is_stored);
    }
    pipeline.directives = {};
    for (const Stage& stage : std::exchange(pipeline.stages, {})) {
        if (!stage.general) {
            pipeline.define({.func = stage.func,
                             .origin = stage.origin,
                             .args = stage.args,
                             .values = stage.values,
                             .domain = stage.domain,
                             .conditions = stage.conditions});
        }
    }
    for (const FuncId func : at_root) {
        make_rows_parallel(pipeline, func);
    }
}

std::vector<BufferId> make_only_output(Pipeline& pipeline, FuncId func) {
    Ir& ir = *pipeline.ir;
    Func& shown = pipeline.funcs[func];
    // Inlined into its copy, it takes no memory of its own. Updates cannot be, and may reach further than the copy.
    const bool has_updates = shown.stages.size() > 1;
    shown.compute.level.kind = has_updates ? LoopLevel::Kind::Root : LoopLevel::Kind::Inline;
    for (LoopOrder::Loop& loop : pipeline.stages[shown.stages.front()].order.loops) {
        loop.kind = LoopKind::Serial;
    }

    Output output{.func = pipeline.funcs.add({.name = shown.name, .origin = shown.origin})};
    output.estimates.resize(shown.args.size());
    Stage copy{.func = output.func, .origin = pipeline.stages[shown.stages.front()].origin};
    for (const VarId arg : shown.args) {
        copy.args.push_back(ir.written(copy.origin, Op::Var, Type::index(), {}, arg.index));
    }
    for (int value = 0; value < std::ssize(shown.types); value++) {
        const Type type = shown.types[value];
        copy.values.push_back(ir.written(copy.origin, Op::Call, type, copy.args, call_payload(func, value)));
        output.buffers.push_back(
            ir.add_external(shown.name, type, static_cast<int>(shown.args.size()), BufferKind::Output, copy.origin));
        ir.buffers[output.buffers.back()].func = output.func;
    }
    pipeline.define(std::move(copy));
    make_rows_parallel(pipeline, output.func);
    pipeline.outputs = {output};
    return output.buffers;
}

} // namespace lw
