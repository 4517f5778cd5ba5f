// What a schedule leaves out, and what it says in vain.

#include "engine/analysis/advice/remedies/loop_moves.h"
#include "engine/analysis/advice/rules/rules.h"
#include "engine/analysis/marks.h"

#include <algorithm>
#include <set>

namespace lw::advising {
namespace {

bool has_loop_directives(const Pipeline& pipeline, StageId stage) {
    return std::ranges::any_of(pipeline.directives, [&](const Directive& directive) {
        return definition_of(pipeline, directive.stage) == stage && is_one_of<Split, Fuse, Reorder, Mark>(directive);
    });
}

/// Why each directive has no effect, for those that have none.
class IdleDirectives {
public:
    explicit IdleDirectives(const Situation& situation)
        : situation_(situation), pipeline_(situation.pipeline),
          needed_(situation.evidence.lowered.order.begin(), situation.evidence.lowered.order.end()) {}

    /// Empty if it has one.
    std::string reason(DirectiveId id) const {
        const Directive& directive = pipeline_.directives[id];
        const FuncId func = pipeline_.stages[directive.stage].func;
        if (is_one_of<Wrap, RFactor, Unscheduled, Specialize>(directive)) {
            return {};
        }
        if (!needed_.contains(func)) {
            return pipeline_.is_one_of_several ? "" : fmt::format("no output needs '{}'", situation_.name_of(func));
        }
        if (situation_.stages_of(func).empty() && pipeline_.funcs[func].compute.level.kind == LoopLevel::Kind::Inline &&
            !is_one_of<ComputeAt, StoreAt>(directive) && pipeline_.funcs[func].stages.size() == 1 &&
            !pipeline_.output_of(func)) {
            return fmt::format("'{}' is inlined, so it has neither loops nor storage", situation_.name_of(func));
        }
        return std::visit([&](const auto& action) { return reason_for(id, func, action); }, directive.action);
    }

private:
    std::string reason_for(DirectiveId, FuncId, const auto&) const { return {}; }

    std::string level_reason(DirectiveId id, FuncId func, const Func::Placement& placement,
                             std::string_view verb) const {
        if (placement.directive != id) {
            return fmt::format("a later directive says where '{}' is {}", situation_.name_of(func), verb);
        }
        if (pipeline_.output_of(func) && placement.level.kind == LoopLevel::Kind::Loop) {
            return fmt::format("'{}' is an output, which is always {} at the root", situation_.name_of(func), verb);
        }
        return {};
    }

    std::string reason_for(DirectiveId id, FuncId func, const ComputeAt&) const {
        return level_reason(id, func, pipeline_.funcs[func].compute, "computed");
    }

    std::string reason_for(DirectiveId id, FuncId func, const StoreAt& store) const {
        const LoopLevel& computed = pipeline_.funcs[func].compute.level;
        const bool is_default = store.level.kind == LoopLevel::Kind::Loop && computed.kind == store.level.kind &&
                                computed.func == store.level.func && computed.var.var == store.level.var.var;
        return is_default ? fmt::format("'{}' is stored where it is computed anyway. To slide, it must be stored "
                                        "further out",
                                        situation_.name_of(func))
                          : level_reason(id, func, pipeline_.funcs[func].store, "stored");
    }

    std::string reason_for(DirectiveId id, FuncId, const Mark& mark) const {
        const StageId stage = pipeline_.directives[id].stage;
        const std::vector<LoopOrder::Loop>& loops = pipeline_.stages[stage].order.loops;
        const auto loop = std::ranges::find(loops, mark.var.var, &LoopOrder::Loop::var);
        const std::string& name = situation_.ir[mark.var.var].name;
        if (loop == loops.end() || !pipeline_.stages[stage].specializations.empty() ||
            is_split_later(id, mark.var.var)) {
            return {};
        }
        if (loop->marked_by && loop->marked_by != id) {
            return fmt::format("a later directive makes '{}' another kind of loop", name);
        }
        const RunningStage* running = situation_.find(stage);
        if (!running || running->variant != stage || is_gpu(mark.kind) || mark.kind == LoopKind::Serial ||
            mark.kind == LoopKind::Unrolled) {
            return {};
        }
        const bool is_single = std::ranges::any_of(running->loops, [&](const RunningLoop& other) {
            return other.scheduled.var == mark.var.var && other.has_constant_trips && other.trips == 1;
        });
        return is_single ? fmt::format("the loop '{}' of '{}' has only one turn", name, running->name) : "";
    }

    /// Only for a stage whose loops are still those of its definition, since later on a `reorder` may serve as a
    /// record.
    std::string reason_for(DirectiveId id, FuncId func, const Reorder& reorder) const {
        const StageId stage = pipeline_.directives[id].stage;
        for (DirectiveId earlier{0}; earlier < id; earlier.index++) {
            if (pipeline_.directives[earlier].stage == stage &&
                is_one_of<Split, Fuse, Rename, Reorder>(pipeline_.directives[earlier])) {
                return {};
            }
        }
        const std::vector<VarId>& args = pipeline_.funcs[func].args;
        const auto rank = [&](const VarRef& var) { return std::ranges::find(args, var.var); };
        return stage == pipeline_.funcs[func].stages.front() && std::ranges::is_sorted(reorder.vars, {}, rank)
                   ? fmt::format("the loops of '{}' have this order already: reorder names the innermost first",
                                 situation_.name_of(func))
                   : "";
    }

    bool is_split_later(DirectiveId id, VarId var) const {
        return std::ranges::any_of(pipeline_.stages[pipeline_.directives[id].stage].order.steps,
                                   [&](const LoopOrder::Step& step) {
                                       const auto* split = std::get_if<Split>(&step.action);
                                       return step.directive > id && split && split->old.var == var;
                                   });
    }

    const Situation& situation_;
    const Pipeline& pipeline_;
    std::set<FuncId> needed_;
};

Finding& add_idle(Findings& findings, const Situation& situation, StageId stage, Span span, std::string message) {
    const RunningStage* running = situation.find(stage);
    return findings.emplace_back(
        Finding{.advice = {.kind = AdviceKind::NoEffect,
                           .span = span,
                           .func = situation.pipeline.stages[stage].func,
                           .stage = definition_of(situation.pipeline, stage),
                           .place = running ? running->cycles.point : PlaceId(),
                           .subject = situation.pipeline.name_of(stage),
                           .message = std::move(message)},
                .standing = Finding::Standing::Certain,
                .remedies = {{"Remove it", {{stage_name(situation.pipeline, stage), Move::Remove{span}}}}}});
}

void add_declined(Findings& findings, const Situation& situation, const Declined& declined) {
    const Pipeline& pipeline = situation.pipeline;
    if (declined.kind == Declined::Kind::Directive && declined.directive) {
        add_idle(findings, situation, pipeline.directives[declined.directive].stage,
                 pipeline.span_of(declined.directive), declined.reason);
    } else if (declined.kind == Declined::Kind::Parallel) {
        const Place& loop = situation.tree[declined.loop];
        add_idle(findings, situation, loop.stage, situation.ir.span(loop.origin), declined.reason);
    }
}

} // namespace

void find_unscheduled_updates(const Situation& situation, Findings& findings) {
    const Pipeline& pipeline = situation.pipeline;
    for (const RunningStage& stage : situation.stages) {
        const Stage& definition = pipeline.stages[stage.id];
        const auto is_scheduled = [&](StageId other) { return has_loop_directives(pipeline, other); };
        if (!stage.is_update() || definition.unscheduled || definition.sharing || stage.loops.empty() ||
            is_scheduled(stage.id) || std::ranges::none_of(pipeline.funcs[stage.func].stages, is_scheduled)) {
            continue;
        }
        Finding& finding = add_finding(
            findings, situation, AdviceKind::UnscheduledUpdate, stage, situation.definition_span(stage.id),
            fmt::format("'{}' keeps its default loops: directives on '{}' reach only its pure definition, and each "
                        "update needs its own",
                        stage.name, stage.handle.func));
        finding.standing = Finding::Standing::Certain;
        if (Moves moves = dressed(situation, stage); !moves.empty()) {
            finding.lose(stage, 0.9 * part_of(stage, stage.cycles.computing()));
            finding.offer({{fmt::format("Schedule '{}' too", stage.name), std::move(moves)}});
        }
        finding.offer(stage.is_on_device() || stage.within(LoopKind::Vector) ? Remedies()
                                                                             : vectorisings(situation, stage));
        finding.offer({{"Say that this is meant", {move_on(stage, Move::Call{"unscheduled"})}}});
    }
}

void find_idle_directives(const Situation& situation, Findings& findings) {
    const Pipeline& pipeline = situation.pipeline;
    const IdleDirectives idle(situation);
    // A call may make several directives, and run for several Funcs. It is idle if all that it makes is.
    struct Call {
        DirectiveId first;
        std::string reason;
    };
    std::map<std::pair<FileId, uint32_t>, Call> calls;
    for (DirectiveId id{0}; id.index < pipeline.directives.size(); id.index++) {
        if (const Span span = pipeline.span_of(id)) {
            const std::string reason = idle.reason(id);
            Call& call = calls.try_emplace({span.file, span.begin}, Call{id, reason}).first->second;
            call.reason = reason.empty() ? reason : call.reason;
        }
    }
    for (const auto& [where, call] : calls) {
        if (!call.reason.empty()) {
            add_idle(findings, situation, pipeline.directives[call.first].stage, pipeline.span_of(call.first),
                     call.reason);
        }
    }
    for (const Declined& declined : situation.evidence.lowered.declined) {
        add_declined(findings, situation, declined);
    }
}

} // namespace lw::advising
