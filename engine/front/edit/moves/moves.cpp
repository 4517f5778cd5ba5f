#include "engine/front/edit/moves/moves.h"

namespace lw::edit {

bool maps_to_gpu(const Move& move) {
    const auto* mark = std::get_if<Move::Mark>(&move.action);
    const auto* call = std::get_if<Move::Call>(&move.action);
    return std::holds_alternative<Move::GpuTile>(move.action) || (mark && is_gpu(mark->kind)) ||
           (call && call->name.starts_with("gpu"));
}

void write(Rewrite& rewrite, const std::vector<Move>& moves) {
    // The moves that prepare one for a GPU belong in its branch.
    if (const auto first = std::ranges::find_if(moves, maps_to_gpu); first != moves.end() && first != moves.begin()) {
        open_gpu_branch(rewrite, first->stage, true);
    }
    for (const Move& move : moves) {
        rewrite.only_this_stage = move.reach == Move::Reach::OnlyThisStage;
        std::visit([&](const auto& action) { write(rewrite, move.stage, action); }, move.action);
    }
}

std::vector<VarId> loops_in(const Script& script, const Link& link) {
    std::vector<VarId> vars;
    const auto add = [&](const auto& action) {
        using Action = std::decay_t<decltype(action)>;
        if constexpr (std::is_same_v<Action, Split>) {
            vars.insert(vars.end(), {action.old.var, action.outer.var, action.inner.var});
        } else if constexpr (std::is_same_v<Action, Fuse>) {
            vars.insert(vars.end(), {action.inner.var, action.outer.var, action.fused.var});
        } else if constexpr (std::is_same_v<Action, Rename>) {
            vars.insert(vars.end(), {action.old.var, action.name.var});
        } else if constexpr (std::is_same_v<Action, Mark>) {
            vars.push_back(action.var.var);
        } else if constexpr (std::is_same_v<Action, Reorder> || std::is_same_v<Action, SetPartition>) {
            std::ranges::transform(action.vars, std::back_inserter(vars), &VarRef::var);
        } else if constexpr (std::is_same_v<Action, PrefetchAhead>) {
            vars.insert(vars.end(), {action.at.var, action.from.var});
        }
    };
    for (const DirectiveId id : link.directives) {
        std::visit(add, script.pipeline().directives[id].action);
    }
    return vars;
}

} // namespace lw::edit
