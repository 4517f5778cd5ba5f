#include "engine/pipeline/pipeline.h"

#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <array>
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

/// `e` in some turn of a stage, which has nothing to do with the turn of any other call of this.
Expr in_any_turn(const Stage& stage, Expr e) {
    Ir& ir = *e->ir;
    Substitution turn;
    for_each_node(e, [&](Expr node) {
        if (is_free_var(node)) {
            const auto rvar = std::ranges::find(stage.domain, node->var(), &ReductionVar::var);
            const Interval range = rvar == stage.domain.end()
                                       ? Interval{}
                                       : to_interval({simplify(rvar->range.min), simplify(rvar->range.extent)});
            turn.emplace(node->var(), ir.var(ir.add({.role = VarRole::Loop, .range = range})));
        }
    });
    return substitute(e, turn);
}

/// Whether no turn of a stage reads where any turn writes, as with odd and even points or two halves.
bool never_meet(const Stage& stage, Expr read, Expr written) {
    bool is_plain = !read->reads_memory && !written->reads_memory;
    for_each_node(std::array{read, written}, [&](Expr e) { is_plain &= e->op != Op::Several && e->op != Op::Undef; });
    if (!is_plain) {
        return false;
    }
    const Expr gap = in_any_turn(stage, read) - in_any_turn(stage, written);
    const Expr zero = gap->ir->index(0);
    return (gap->facts.modulus > 1 && gap->facts.remainder != 0) || proves_at_most(gap, zero, 1) ||
           proves_at_most(zero, gap, 1);
}

/// The reads of its own Func that may see what a stage writes.
std::vector<Expr> reads_of_own_writes(const Stage& stage) {
    std::vector<Expr> reads;
    for_each_node(expressions_of(stage), [&](Expr e) {
        bool may_meet = e->op == Op::Call && e->func() == stage.func;
        for (size_t d = 0; may_meet && d < stage.args.size(); d++) {
            const Expr read = simplify(e->args[d]);
            const Expr written = simplify(stage.args[d]);
            may_meet = read == written || !never_meet(stage, read, written);
        }
        if (may_meet) {
            reads.push_back(e);
        }
    });
    return reads;
}

/// Whether each value of an RVar has a slice of the Func to itself, for reading and for writing.
bool keeps_to_itself(const Stage& stage, VarId var) {
    for (size_t d = 0; d < stage.args.size(); d++) {
        const Expr written = simplify(stage.args[d]);
        const auto is_in_slice = [&](Expr read) { return simplify(read->args[d]) == written; };
        if (tells_apart(written, var) && std::ranges::all_of(reads_of_own_writes(stage), is_in_slice)) {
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
        // Only the caller's buffers have variables for their shapes.
        if ((buffer.kind == BufferKind::Input || buffer.kind == BufferKind::Output) && !buffer.dimensions.empty() &&
            buffer.dimensions.front().stride->op == Op::Var) {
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
