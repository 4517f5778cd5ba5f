#include "engine/pipeline/pipeline.h"

#include "engine/ir/rewrite.h"

#include <algorithm>
#include <map>

namespace lw {
namespace {

/// Whether `e` takes a different value for each value of `var`, and depends on no other RVar or Var.
bool tells_apart(Expr e, VarId var) {
    if (e->op != Op::Linear) {
        return is_bare(e, var);
    }
    bool varies_otherwise = false;
    for (const Expr atom : e->args) {
        if (!is_bare(atom, var)) {
            for_each_node(atom, [&](Expr node) {
                varies_otherwise |= node->reads_memory || node->op == Op::Several || is_free_var(node);
            });
        }
    }
    return !varies_otherwise && std::ranges::any_of(e->args, [&](Expr atom) { return is_bare(atom, var); });
}

/// Whether each value of an RVar has a slice of the Func to itself, for reading and for writing.
bool keeps_to_itself(const Stage& stage, VarId var) {
    for (size_t d = 0; d < stage.args.size(); d++) {
        const Expr written = simplify(stage.args[d]);
        bool is_private = tells_apart(written, var);
        if (is_private) {
            for_each_node(expressions_of(stage), [&](Expr e) {
                is_private &= e->op != Op::Call || e->func() != stage.func || simplify(e->args[d]) == written;
            });
        }
        if (is_private) {
            return true;
        }
    }
    return false;
}

void visit_producers_first(const Pipeline& pipeline, FuncId func, std::vector<bool>& seen, std::vector<FuncId>& order) {
    if (seen[func.index]) {
        return;
    }
    seen[func.index] = true;
    for (const FuncId producer : producers_of(pipeline, func)) {
        visit_producers_first(pipeline, producer, seen, order);
    }
    order.push_back(func);
}

} // namespace

StageId Pipeline::define(Stage stage) {
    Func& func = funcs[stage.func];
    stage.number = static_cast<int>(func.stages.size());
    if (stage.number == 0) {
        func.args.clear();
        func.types.clear();
        std::ranges::transform(stage.args, std::back_inserter(func.args), [](Expr arg) { return arg->var(); });
        std::ranges::transform(stage.values, std::back_inserter(func.types), [](Expr value) { return value->type; });
        func.storage.resize(func.args.size());
        for (size_t d = 0; d < func.args.size(); d++) {
            func.storage[d].dimension = static_cast<int>(d);
        }
    }
    stage.written = {stage.args, stage.values, stage.domain, stage.conditions};
    for (const ReductionVar& rvar : stage.domain) {
        stage.order.loops.push_back({.var = rvar.var, .exact = true, .ordered = !keeps_to_itself(stage, rvar.var)});
    }
    for (size_t d = 0; d < stage.args.size(); d++) {
        if (is_bare(stage.args[d], func.args[d])) {
            stage.order.loops.push_back({func.args[d]});
        }
    }
    return func.stages.emplace_back(stages.add(std::move(stage)));
}

std::string Pipeline::name_of(StageId id) const {
    const Stage& stage = stages[id];
    const std::string& func = funcs[stage.func].name;
    return stage.number == 0 ? func : fmt::format("{}.update({})", func, stage.number - 1);
}

const Output* Pipeline::output_of(FuncId func) const {
    const auto found = std::ranges::find(outputs, func, &Output::func);
    return found != outputs.end() ? &*found : nullptr;
}

Span Pipeline::span_of(DirectiveId directive) const {
    return directive ? ir->span(directives[directive].origin) : Span{};
}

std::vector<Constraint> constraints_of(const Pipeline& pipeline) {
    std::map<VarId, Constraint> latest;
    for (const BufferInfo& buffer : pipeline.ir->buffers) {
        if ((buffer.kind == BufferKind::Input || buffer.kind == BufferKind::Output) && !buffer.dimensions.empty()) {
            const VarId stride = buffer.dimensions.front().stride->var();
            latest[stride] = {stride, pipeline.ir->index(1)};
        }
    }
    for (const Constraint& constraint : pipeline.constraints) {
        latest[constraint.var] = constraint;
    }
    std::vector<Constraint> in_force;
    for (const auto& [var, constraint] : latest) {
        if (constraint.value) {
            in_force.push_back(constraint);
        }
    }
    return in_force;
}

std::vector<StageId> variants_of(const Pipeline& pipeline, StageId stage) {
    std::vector<StageId> all{stage};
    for (size_t i = 0; i < all.size(); i++) {
        for (const Stage::Specialization& specialization : pipeline.stages[all[i]].specializations) {
            if (specialization.stage) {
                all.push_back(specialization.stage);
            }
        }
    }
    return all;
}

bool is_free_var(Expr e) {
    if (e->op != Op::Var) {
        return false;
    }
    const VarRole role = (*e->ir)[e->var()].role;
    return role == VarRole::Pure || role == VarRole::Reduction;
}

std::vector<Expr> expressions_of(const Stage& stage) {
    std::vector<Expr> all = stage.args;
    all.insert(all.end(), stage.values.begin(), stage.values.end());
    all.insert(all.end(), stage.conditions.begin(), stage.conditions.end());
    return all;
}

std::vector<FuncId> producers_of(const Pipeline& pipeline, FuncId func) {
    std::vector<FuncId> producers;
    for (const StageId stage : pipeline.funcs[func].stages) {
        for (const StageId variant : variants_of(pipeline, stage)) {
            for_each_node(expressions_of(pipeline.stages[variant]), [&](Expr e) {
                if (e->op == Op::Call && e->func() != func) {
                    producers.push_back(e->func());
                }
            });
        }
    }
    // Where the data flow leaves a choice, Funcs run in the order in which they were defined.
    const auto definition = [&](FuncId id) {
        const std::vector<StageId>& stages = pipeline.funcs[id].stages;
        return std::pair(stages.empty() ? StageId() : stages.front(), id);
    };
    std::ranges::sort(producers, {}, definition);
    producers.erase(std::unique(producers.begin(), producers.end()), producers.end());
    return producers;
}

std::vector<FuncId> data_flow_order(const Pipeline& pipeline) {
    std::vector<bool> seen(pipeline.funcs.size());
    std::vector<FuncId> order;
    for (const Output& output : pipeline.outputs) {
        visit_producers_first(pipeline, output.func, seen, order);
    }
    return order;
}

} // namespace lw
