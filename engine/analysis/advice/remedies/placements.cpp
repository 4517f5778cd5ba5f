#include "engine/analysis/advice/remedies/placements.h"

#include "engine/analysis/advice/remedies/loop_moves.h"
#include "engine/analysis/advice/words.h"

#include <algorithm>
#include <ranges>

namespace lw::advising {
namespace {

/// A turn that covers less gives a producer too little to fill its vectors and pay for its loops.
constexpr double least_turn_points = 64;
constexpr int64_t strip_rows = 32;
const Move::Level default_store{LoopLevel::Kind::Inline};

std::vector<std::string> func_names(const Situation& situation, const std::vector<FuncId>& funcs) {
    std::vector<std::string> names(funcs.size());
    std::ranges::transform(funcs, names.begin(), [&](FuncId func) { return situation.name_of(func); });
    return names;
}

bool has_own_tasks(const RunningStage& stage) {
    return stage.own(LoopKind::Parallel) || stage.own(LoopKind::GpuBlock);
}

/// A Func that moves into a loop gives up its own tasks, and so the loops at which its producers are computed.
std::vector<FuncId> with_guests(const Situation& situation, std::vector<FuncId> funcs) {
    const std::vector<FuncId> hosts = funcs;
    for (const RunningStage& stage : situation.stages) {
        const LoopLevel& level = situation.pipeline.funcs[stage.func].compute.level;
        const auto is_host = [&](const RunningLoop& loop) {
            return std::ranges::count(hosts, loop.func) > 0 && situation.find(loop.stage) &&
                   has_own_tasks(*situation.find(loop.stage));
        };
        if (level.kind == LoopLevel::Kind::Loop && std::ranges::any_of(stage.around, is_host) &&
            std::ranges::count(funcs, stage.func) == 0) {
            funcs.push_back(stage.func);
        }
    }
    return funcs;
}

/// A Func cannot go to the root while one that it reads is computed in a loop that it leaves.
std::vector<FuncId> with_stranded_producers(const Situation& situation, std::vector<FuncId> funcs) {
    const Pipeline& pipeline = situation.pipeline;
    std::vector<FuncId> leaving = funcs;
    for (size_t index = 0; index < leaving.size(); index++) {
        for (const FuncId producer : producers_of(pipeline, leaving[index])) {
            const LoopLevel& level = pipeline.funcs[producer].compute.level;
            if (level.kind == LoopLevel::Kind::Root || std::ranges::count(leaving, producer) > 0) {
                continue;
            }
            leaving.push_back(producer);
            if (level.kind == LoopLevel::Kind::Loop && std::ranges::count(leaving, level.func) == 0) {
                funcs.push_back(producer);
            }
        }
    }
    return funcs;
}

/// Outermost first.
std::vector<RunningLoop> shared_loops(const Situation& situation, const std::vector<FuncId>& funcs) {
    std::optional<std::vector<RunningLoop>> shared;
    for (const FuncId func : funcs) {
        for (const RunningStage* consumer : situation.consumers_of(func)) {
            if (std::ranges::count(funcs, consumer->func) > 0) {
                continue;
            }
            if (!shared) {
                shared = consumer->around;
            }
            const auto parting =
                std::ranges::mismatch(*shared, consumer->around, {}, &RunningLoop::place, &RunningLoop::place);
            shared->erase(parting.in1, shared->end());
        }
    }
    std::vector<RunningLoop> loops = shared.value_or(std::vector<RunningLoop>());
    const auto is_closed = [&](const RunningLoop& loop) {
        return loop.kind == LoopKind::Vector || std::ranges::count(funcs, loop.func) > 0;
    };
    loops.erase(std::ranges::find_if(loops, is_closed), loops.end());
    std::erase_if(
        loops, [](const RunningLoop& loop) { return !loop.can_be_named() || (loop.trips == 1 && !is_gpu(loop.kind)); });
    return loops;
}

double turn_points(const Situation& situation, const RunningLoop& loop) {
    double most = 1;
    for (const RunningStage* stage : situation.stages_inside(loop.place)) {
        double points = 1;
        for (const RunningLoop& inner : std::views::reverse(stage->around)) {
            if (inner.place == loop.place) {
                break;
            }
            points *= inner.is_pure() ? static_cast<double>(std::max<int64_t>(inner.trips, 1)) : 1;
        }
        most = std::max(most, points);
    }
    return most;
}

/// Removes what suits only the region that a stage has now: threads, and vectors or copies of a whole row or column.
Moves without_fitted_loops(const Situation& situation, const RunningStage& stage) {
    const auto is_fitted = [&](const RunningLoop& loop) {
        const bool is_whole = !split_behind(situation, stage, loop) ||
                              split_behind(situation, stage, loop)->outer.var == loop.scheduled.var;
        return (loop.kind == LoopKind::Vector || loop.kind == LoopKind::Unrolled) && is_whole && loop.dimension >= 0 &&
               loop.dimension < 2;
    };
    return stage.is_on_device() || std::ranges::any_of(stage.loops, is_fitted) ? without_loops(situation, stage)
                                                                               : Moves();
}

/// Of several Funcs that were asked to slide, those whose turns share nothing need no store level.
Moves without_idle_stores(const Situation& situation, const std::vector<std::string>& funcs) {
    Moves moves;
    for (const RunningStage& stage : situation.stages) {
        if (!stage.is_update() && stage.production && situation.pipeline.funcs[stage.func].store.directive &&
            situation.tree[stage.production].slides.empty() && std::ranges::count(funcs, stage.handle.func) > 0) {
            moves.push_back({{stage.handle.func}, Move::Store{default_store}});
        }
    }
    return moves;
}

class Placer {
public:
    Placer(const Situation& situation, const std::vector<FuncId>& funcs)
        : situation_(situation), funcs_(with_guests(situation, funcs)),
          subject_(names_text(func_names(situation, funcs_))), loops_(shared_loops(situation, funcs_)) {}

    Remedies inside_consumers() const {
        const bool on_device = std::ranges::any_of(loops_, [](const RunningLoop& loop) { return is_gpu(loop.kind); });
        return on_device ? in_kernel() : in_loops();
    }

private:
    Remedies in_kernel() const {
        Remedies remedies;
        for (const LoopKind kind : {LoopKind::GpuBlock, LoopKind::GpuThread}) {
            const auto loop = std::ranges::find(loops_.rbegin(), loops_.rend(), kind, &RunningLoop::kind);
            if (loop != loops_.rend()) {
                remedies.push_back(
                    moved(fmt::format("Compute {} once in each {} of '{}'", subject_,
                                      kind == LoopKind::GpuBlock ? "block" : "thread", situation_.name_of(loop->func)),
                          {}, level_of(situation_, *loop), default_store));
            }
        }
        return remedies;
    }

    Remedies in_loops() const {
        size_t end = loops_.size();
        while (end > 0 && turn_points(situation_, loops_[end - 1]) < least_turn_points) {
            end--;
        }
        Remedies remedies;
        for (size_t outward = 1; outward <= std::min<size_t>(end, 2); outward++) {
            const size_t index = end - outward;
            const RunningLoop& loop = loops_[index];
            remedies.push_back(
                moved(fmt::format("Compute {} at '{}' of '{}'", subject_, loop.name, situation_.name_of(loop.func)), {},
                      level_of(situation_, loop), default_store));
            if (loop.is_serial() && loop.trips > 4) {
                remedies.push_back(moved(sliding_text(loop), {}, level_of(situation_, loop),
                                         index > 0 ? level_of(situation_, loops_[index - 1]) : Move::Level{}));
            } else if (loop.kind == LoopKind::Parallel && loop.trips >= strip_rows * 2 * situation_.processor.threads) {
                remedies.push_back(in_new_strips(loop));
            }
        }
        if (end > 0 && end < loops_.size() && loops_[end].is_pure()) {
            const RunningLoop& loop = loops_[end];
            remedies.push_back(
                moved(fmt::format("Compute {} at '{}' of '{}'", subject_, loop.name, situation_.name_of(loop.func)), {},
                      level_of(situation_, loop), default_store));
        }
        return remedies;
    }

    std::string sliding_text(const RunningLoop& loop) const {
        return fmt::format("Let {} slide along '{}' of '{}'", subject_, loop.name, situation_.name_of(loop.func));
    }

    /// Nothing slides along a parallel loop, so it becomes strips with a serial loop in each.
    Remedy in_new_strips(const RunningLoop& loop) const {
        const RunningStage& stage = *situation_.find(loop.stage);
        const std::string tasks = fresh_loop_name(situation_, stage, loop, "o");
        return moved(fmt::format("{}, in parallel strips of {}", sliding_text(loop), strip_rows),
                     {move_on(stage, Move::Split{loop.name, {strip_rows}, safe_tail(stage), tasks, loop.name})},
                     level_of(situation_, loop), {LoopLevel::Kind::Loop, situation_.name_of(loop.func), tasks});
    }

    Remedy moved(std::string summary, Moves moves, const Move::Level& compute, const Move::Level& store) const {
        for (const FuncId func : funcs_) {
            moves.push_back({{situation_.name_of(func)}, Move::Compute{compute, store}});
        }
        for (const FuncId func : funcs_) {
            for (const RunningStage* stage : situation_.stages_of(func)) {
                append(moves, has_own_tasks(*stage) ? without_loops(situation_, *stage)
                                                    : without_fitted_loops(situation_, *stage));
            }
        }
        const auto finish = [names = func_names(situation_, funcs_)](const Situation& next) {
            Moves rest = dressing(names)(next);
            append(rest, without_idle_stores(next, names));
            return rest;
        };
        return {std::move(summary), std::move(moves), finish};
    }

    const Situation& situation_;
    std::vector<FuncId> funcs_;
    std::string subject_;
    std::vector<RunningLoop> loops_;
};

} // namespace

Remedies placements(const Situation& situation, const std::vector<FuncId>& funcs) {
    Remedies remedies = Placer(situation, funcs).inside_consumers();
    const auto is_at_root = [&](FuncId func) {
        return situation.pipeline.funcs[func].compute.level.kind == LoopLevel::Kind::Root;
    };
    if (!std::ranges::all_of(funcs, is_at_root)) {
        remedies.push_back(at_root(situation, funcs));
    }
    return remedies;
}

Remedy at_root(const Situation& situation, const std::vector<FuncId>& wanted) {
    const std::vector<FuncId> funcs = with_stranded_producers(situation, wanted);
    const std::vector<std::string> names = func_names(situation, funcs);
    Remedy remedy{fmt::format("Compute {} once, at the root", names_text(names)), {}, dressing(names)};
    for (const FuncId func : funcs) {
        remedy.moves.push_back({{situation.name_of(func)}, Move::Compute{{}, default_store}});
        for (const RunningStage* stage : situation.stages_of(func)) {
            append(remedy.moves, without_fitted_loops(situation, *stage));
        }
    }
    return remedy;
}

Remedies inlining(const Situation& situation, FuncId func) {
    if (situation.pipeline.output_of(func) || situation.pipeline.funcs[func].stages.size() > 1) {
        return {};
    }
    return {{fmt::format("Inline '{}'", situation.name_of(func)),
             {{{situation.name_of(func)}, Move::Compute{{LoopLevel::Kind::Inline}}}}}};
}

} // namespace lw::advising
