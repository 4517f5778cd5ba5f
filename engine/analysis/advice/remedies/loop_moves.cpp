#include "engine/analysis/advice/remedies/loop_moves.h"

#include "engine/analysis/advice/model/prices.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace lw::advising {
namespace {

/// A table of a few hundred entries is clearer without directives.
constexpr double negligible_share = 0.01;

} // namespace

Move move_on(const RunningStage& stage, Move::Action action) {
    return {stage.handle, std::move(action)};
}

Move::Level level_of(const Situation& situation, const RunningLoop& loop) {
    return {LoopLevel::Kind::Loop, situation.name_of(loop.func), loop.name};
}

void append(Moves& moves, const Moves& more) {
    moves.insert(moves.end(), more.begin(), more.end());
}

std::string fresh_loop_name(const Situation& situation, const RunningStage& stage, const RunningLoop& loop,
                            std::string_view suffix) {
    const LoopOrder& order = situation.pipeline.stages[stage.variant].order;
    std::set<std::string> taken;
    for (const LoopOrder::Loop& other : order.loops) {
        taken.insert(situation.ir[other.var].name);
    }
    for (const LoopOrder::Step& step : order.steps) {
        if (const auto* split = std::get_if<Split>(&step.action)) {
            taken.insert(situation.ir[split->old.var].name);
        }
    }
    for (const Func& func : situation.pipeline.funcs) {
        taken.insert(func.name);
    }
    std::string name = loop.name;
    std::erase_if(name, [](char letter) { return letter == '.' || letter == '$'; });
    // Implicit Vars are `_0`, `_1` and so on.
    name = name.starts_with('_') ? fmt::format("d{}", name.substr(1)) : name;
    name += name.size() > 2 ? "_" : "";
    do {
        name += suffix;
    } while (taken.contains(name) || name == "do");
    return name;
}

Tail safe_tail(const RunningStage& stage) {
    return stage.is_update() ? Tail::GuardWithIf : Tail::Auto;
}

const Split* split_behind(const Situation& situation, const RunningStage& stage, const RunningLoop& loop) {
    for (const LoopOrder::Step& step : std::views::reverse(situation.pipeline.stages[stage.variant].order.steps)) {
        const auto* split = std::get_if<Split>(&step.action);
        if (split && (split->inner.var == loop.scheduled.var || split->outer.var == loop.scheduled.var)) {
            return split;
        }
    }
    return nullptr;
}

const RunningLoop* partner_of(const Situation& situation, const RunningStage& stage, const RunningLoop& loop) {
    const Split* split = split_behind(situation, stage, loop);
    const auto found = std::ranges::find_if(stage.loops, [&](const RunningLoop& other) {
        return split && other.place != loop.place && split_behind(situation, stage, other) == split;
    });
    return found == stage.loops.end() ? nullptr : &*found;
}

Move made_serial(const Situation& situation, const RunningStage& stage, const RunningLoop& loop) {
    return move_on(stage, Move::Remove{situation.pipeline.span_of(loop.scheduled.marked_by)});
}

Moves without_loops(const Situation& situation, const RunningStage& stage) {
    std::vector<Span> calls;
    Moves moves;
    // The last first, so that each step leaves a schedule that can be read.
    for (int32_t index = situation.pipeline.directives.size(); index-- > 0;) {
        const Directive& directive = situation.pipeline.directives[DirectiveId{index}];
        const Span call = situation.ir.span(directive.origin);
        if (directive.stage == stage.variant && is_one_of<Split, Fuse, Rename, Reorder, Mark>(directive) &&
            std::ranges::count(calls, call) == 0) {
            calls.push_back(call);
            moves.push_back(move_on(stage, Move::Remove{call}));
        }
    }
    return moves;
}

Moves made_innermost(const RunningStage& stage, const RunningLoop& loop) {
    Move::Reorder reorder{{loop.name}};
    bool passes_any = false;
    for (const RunningLoop& inner : std::views::reverse(stage.loops)) {
        if (inner.place == loop.place) {
            break;
        }
        if (inner.is_serial() && inner.can_be_named()) {
            reorder.loops.push_back(inner.name);
            passes_any |= inner.trips != 1;
        }
    }
    return passes_any ? Moves{move_on(stage, std::move(reorder))} : Moves();
}

Moves dressed(const Situation& situation, const RunningStage& stage) {
    if (stage.is_on_device()) {
        return stage.within(LoopKind::GpuThread) ? Moves() : on_threads(stage);
    }
    if (stage.is_at_root() && situation.processor.has_gpu) {
        return as_kernel(situation, stage).moves;
    }
    Moves moves;
    if (stage.wall < negligible_share * situation.cycles && stage.wall < price::parallel_launch) {
        return moves;
    }
    if (stage.is_at_root() && !stage.own(LoopKind::Parallel)) {
        if (const Remedies tasks = parallelisings(situation, stage); !tasks.empty()) {
            moves = tasks.front().moves;
        }
    }
    if (const Remedies vectors = vectorisings(situation, stage); !stage.within(LoopKind::Vector) && !vectors.empty()) {
        append(moves, vectors.front().moves);
    }
    return moves;
}

std::function<Moves(const Situation&)> dressing(std::vector<std::string> funcs) {
    return [funcs = std::move(funcs)](const Situation& situation) {
        Moves moves;
        for (const RunningStage& stage : situation.stages) {
            if (std::ranges::count(funcs, stage.handle.func) > 0) {
                append(moves, dressed(situation, stage));
            }
        }
        return moves;
    };
}

} // namespace lw::advising
