#include "engine/analysis/advice/rules/rules.h"

namespace lw::advising {

std::span<const Rule> rules() {
    static constexpr Rule all[] = {
        find_no_slide,
        find_no_fold,
        find_recomputed_stages,
        find_recomputed_inlines,
        find_round_trips,
        find_inner_allocations,
        find_gathers,
        find_crossed_rows,
        find_unvectorised,
        find_scalarised,
        find_narrow_vectors,
        find_tails,
        find_spills,
        find_few_accumulators,
        find_sums_in_memory,
        find_serial_stages,
        find_poor_tasks,
        find_unscheduled_updates,
        find_idle_directives,
        find_host_stages,
        find_small_blocks,
        find_many_kernels,
        find_uncoalesced,
        find_bouncing,
    };
    return all;
}

double part_of(const RunningStage& stage, double computing_cycles) {
    return stage.wall > 0 ? computing_cycles / stage.speedup / stage.wall : 0;
}

void lose_traffic(Finding& finding, const Situation& situation, FuncId func) {
    for (const RunningStage& stage : situation.stages) {
        for (const auto& [buffer, cycles] : stage.cycles.memory) {
            if (situation.ir.buffers[buffer].func == func && cycles > 0) {
                finding.lose(stage, cycles / stage.cycles.traffic() * stage.moving / stage.wall);
            }
        }
    }
}

Remedies transposed_storage(const Situation& situation, BufferId buffer) {
    const BufferInfo& info = situation.ir.buffers[buffer];
    if (info.kind != BufferKind::Internal || !info.func || situation.pipeline.funcs[info.func].args.size() < 2) {
        return {};
    }
    const Func& func = situation.pipeline.funcs[info.func];
    Move::Call call{"reorder_storage"};
    for (const Func::StorageDimension& stored : func.storage) {
        call.arguments.push_back(situation.ir[func.args[stored.dimension]].name);
    }
    std::swap(call.arguments[0], call.arguments[1]);
    std::string summary = fmt::format("Store '{}' with '{}' innermost", func.name, call.arguments[0]);
    return {{std::move(summary), {{{func.name}, std::move(call)}}}};
}

} // namespace lw::advising
