#include "engine/pipeline/schedule/rewind.h"

#include "engine/ir/rewrite.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace lw {
namespace {

Func undefined_again(const Func& func) {
    Func blank{.name = func.name, .origin = func.origin};
    blank.input = func.input;
    blank.mentions = func.mentions;
    return blank;
}

Stage as_written(const Stage& stage) {
    return {.func = stage.func,
            .origin = stage.origin,
            .args = stage.written.args,
            .values = stage.written.values,
            .domain = stage.written.domain,
            .conditions = stage.written.conditions};
}

/// What one of the stages from before the rewinding has become. Absent if what made it is left out.
StageId successor_of(const Pipeline& pipeline, const Table<StageId, Stage>& former, StageId id) {
    const Stage& stage = former[id];
    if (!stage.general) {
        const std::vector<StageId>& stages = pipeline.funcs[stage.func].stages;
        return stage.number < std::ssize(stages) ? stages[stage.number] : StageId();
    }
    const StageId general = successor_of(pipeline, former, stage.general);
    const auto own = std::ranges::find(former[stage.general].specializations, id, &Stage::Specialization::stage);
    return general ? find_specialization(pipeline, general, own->condition) : StageId();
}

} // namespace

FuncId func_made_by(const Directive& directive) {
    if (const auto* wrap = std::get_if<Wrap>(&directive.action)) {
        return wrap->wrapper;
    }
    const auto* factor = std::get_if<RFactor>(&directive.action);
    return factor ? factor->intermediate : FuncId();
}

bool Rewinder::apply(Pipeline& pipeline, const Directive& directive, Entry entry, Diagnostics& diagnostics) {
    entry.first_stage = pipeline.stages.size();
    if (!schedule(pipeline, directive, diagnostics)) {
        return false;
    }
    entry.end_stage = pipeline.stages.size();
    entries_.push_back(entry);
    return true;
}

void Rewinder::keep(Pipeline& pipeline, const Directive& directive, Diagnostics& diagnostics) {
    apply(pipeline, directive, {}, diagnostics);
}

void Rewinder::leave_out(Pipeline& pipeline, const Directive& directive) {
    has_left_out_ = true;
    Diagnostics unheard;
    const FuncId made = func_made_by(directive);
    if (!apply(pipeline, directive, {.is_kept = false}, unheard) && made) {
        const StageId pure = pipeline.funcs[pipeline.stages[directive.stage].func].stages.front();
        apply(pipeline, {directive.origin, pure, Wrap{made, {made}, true}}, {.is_kept = false, .stands_in = true},
              unheard);
    }
}

std::vector<bool> Rewinder::stages_of_algorithm(const Pipeline& pipeline) const {
    std::vector<bool> is_algorithm(pipeline.stages.size(), true);
    for (const Entry& entry : entries_) {
        std::fill(is_algorithm.begin() + entry.first_stage, is_algorithm.begin() + entry.end_stage, false);
    }
    return is_algorithm;
}

void Rewinder::keep_what_is_used(const Pipeline& pipeline, const std::vector<bool>& is_algorithm) {
    std::unordered_set<FuncId> used;
    for (const Output& output : pipeline.outputs) {
        used.insert(output.func);
    }
    for (StageId id{0}; id.index < pipeline.stages.size(); id.index++) {
        if (is_algorithm[id.index]) {
            used.insert(pipeline.stages[id].func);
            for_each_node(expressions_of(as_written(pipeline.stages[id])),
                          [&](Expr e) { used.insert(e->op == Op::Call ? e->func() : FuncId()); });
        }
    }
    used.erase(FuncId());
    // What an rfactor makes depends on the loops that its stage had by then.
    std::unordered_set<StageId> factored;
    for (DirectiveId id{pipeline.directives.size() - 1}; id; id.index--) {
        const Directive& directive = pipeline.directives[id];
        if (used.contains(func_made_by(directive)) || factored.contains(directive.stage)) {
            entries_[id.index].is_kept = true;
            used.insert(pipeline.stages[directive.stage].func);
            factored.insert(is_one_of<RFactor>(directive) ? directive.stage : StageId());
        }
    }
}

bool Rewinder::rewind(Pipeline& pipeline, Diagnostics& diagnostics) {
    if (!has_left_out_) {
        return true;
    }
    const std::vector<bool> is_algorithm = stages_of_algorithm(pipeline);
    keep_what_is_used(pipeline, is_algorithm);
    const Table<StageId, Stage> former = std::exchange(pipeline.stages, {});
    const Table<DirectiveId, Directive> directives = std::exchange(pipeline.directives, {});
    for (FuncId id{0}; id.index < pipeline.funcs.size(); id.index++) {
        pipeline.funcs[id] = undefined_again(pipeline.funcs[id]);
    }
    StageId next{0};
    const auto define_until = [&](int32_t end) {
        for (; next.index < end; next.index++) {
            if (is_algorithm[next.index]) {
                pipeline.define(as_written(former[next]));
            }
        }
    };
    for (DirectiveId id{0}; id.index < directives.size(); id.index++) {
        const Entry& entry = entries_[id.index];
        define_until(entry.first_stage);
        Directive directive = directives[id];
        if (entry.is_kept && entry.stands_in) {
            diagnostics.error(pipeline.ir->span(directive.origin),
                              "this is illegal, and the algorithm uses its result");
            return false;
        }
        directive.stage = entry.is_kept ? successor_of(pipeline, former, directive.stage) : StageId();
        if (directive.stage && !schedule(pipeline, directive, diagnostics)) {
            return false;
        }
    }
    define_until(former.size());
    return true;
}

} // namespace lw
