// `in` and `clone_in`: Funcs that stand between a producer and some of its consumers.

#include "engine/pipeline/schedule/redirect.h"
#include "engine/pipeline/schedule/subject.h"

#include <unordered_set>

namespace lw {
namespace {

const Wrap& wrap_of(const Pipeline& pipeline, DirectiveId directive) {
    return std::get<Wrap>(pipeline.directives[directive].action);
}

/// The directive that gave `func` a wrapper for this consumer by name.
DirectiveId wrap_naming(const Pipeline& pipeline, FuncId func, FuncId consumer) {
    for (const DirectiveId directive : pipeline.funcs[func].wrapped_by) {
        if (std::ranges::count(wrap_of(pipeline, directive).consumers, consumer) > 0) {
            return directive;
        }
    }
    return {};
}

/// What `consumer` reads in place of `func`, one wrapper further. Nothing if it reads `func` itself.
FuncId next_wrapper(const Pipeline& pipeline, FuncId func, FuncId consumer) {
    if (const DirectiveId own = wrap_naming(pipeline, func, consumer)) {
        return wrap_of(pipeline, own).wrapper;
    }
    const bool is_exempt =
        consumer == func || std::ranges::count(pipeline.funcs[func].wrapped_by, pipeline.funcs[consumer].made_by) > 0;
    return is_exempt ? FuncId{} : find_wrapper(pipeline, func, {});
}

void define_wrapper(const directives::Subject& subject, FuncId wrapper) {
    Ir& ir = *subject.pipeline.ir;
    const Func& func = subject.func();
    const OriginId origin = subject.pipeline.directives[subject.directive].origin;
    Stage stage{.func = wrapper, .origin = origin};
    for (const VarId arg : func.args) {
        stage.args.push_back(ir.written(origin, Op::Var, Type::index(), {}, arg.index));
    }
    for (int i = 0; i < std::ssize(func.types); i++) {
        stage.values.push_back(
            ir.written(origin, Op::Call, func.types[i], stage.args, call_payload(subject.stage().func, i)));
    }
    subject.pipeline.define(std::move(stage));
}

/// Copies a stage and its specializations into another Func, whose own values they then read.
StageId clone_stage(Pipeline& pipeline, StageId original, FuncId clone, StageId general) {
    Stage stage = pipeline.stages[original];
    const FuncId source = stage.func;
    Redirect to_clone([&](Expr read) { return read->op == Op::Call && read->func() == source ? clone : FuncId{}; });
    to_clone(stage);
    to_clone(stage.written);
    stage.func = clone;
    stage.general = general;
    const StageId id = pipeline.stages.add(stage);
    for (Stage::Specialization& specialization : stage.specializations) {
        if (specialization.stage) {
            specialization.stage = clone_stage(pipeline, specialization.stage, clone, id);
        }
    }
    pipeline.stages[id].specializations = std::move(stage.specializations);
    return id;
}

/// A clone starts with the schedule that the original has so far.
void define_clone(const directives::Subject& subject, FuncId id) {
    Func& blank = subject.pipeline.funcs[id];
    Func clone = subject.func();
    clone.name = blank.name;
    clone.origin = blank.origin;
    clone.wrapped_by.clear();
    clone.mentions.clear();
    clone.input = {};
    for (StageId& stage : clone.stages) {
        stage = clone_stage(subject.pipeline, stage, id, {});
    }
    blank = std::move(clone);
}

/// Redirects the calls of one Func. Gives all that it reads, with the wrappers that it goes through.
std::unordered_set<FuncId> redirect_consumer(Pipeline& pipeline, FuncId consumer,
                                             const std::unordered_map<BufferId, FuncId>& input_funcs) {
    std::unordered_set<FuncId> reached;
    Redirect redirect([&](Expr read) {
        const bool is_call = read->op == Op::Call;
        if (!is_call && !input_funcs.contains(read->buffer())) {
            return FuncId{};
        }
        const FuncId first = is_call ? read->func() : input_funcs.at(read->buffer());
        FuncId last = first;
        for (FuncId next = first; next; next = next_wrapper(pipeline, next, consumer)) {
            reached.insert(last = next);
        }
        const bool reads_copy =
            !is_call && last != consumer && pipeline.funcs[last].compute.level.kind != LoopLevel::Kind::Inline;
        return last != first || reads_copy ? last : FuncId{};
    });
    for (const StageId stage : pipeline.funcs[consumer].stages) {
        for (const StageId variant : variants_of(pipeline, stage)) {
            redirect(pipeline.stages[variant]);
        }
    }
    return reached;
}

void report_idle_wrapper(const Pipeline& pipeline, DirectiveId directive, FuncId consumer, Diagnostics& diagnostics) {
    const FuncId func = pipeline.stages[pipeline.directives[directive].stage].func;
    const std::string& name = pipeline.funcs[func].name;
    Diagnostic& error = diagnostics.error(
        pipeline.span_of(directive), "'{0}' cannot be {1} in '{2}', because '{2}' does not call it", name,
        wrap_of(pipeline, directive).is_clone ? "cloned" : "wrapped", pipeline.funcs[consumer].name);
    std::string callers;
    for (const FuncId other : data_flow_order(pipeline)) {
        if (std::ranges::count(producers_of(pipeline, other), func) > 0) {
            callers += fmt::format("{}'{}'", callers.empty() ? "" : ", ", pipeline.funcs[other].name);
        }
    }
    if (!callers.empty()) {
        error.note({}, "'{}' is called by {}", name, callers);
    }
}

} // namespace

FuncId find_wrapper(const Pipeline& pipeline, FuncId func, const std::vector<FuncId>& consumers) {
    for (const DirectiveId directive : pipeline.funcs[func].wrapped_by) {
        if (const Wrap& wrap = wrap_of(pipeline, directive); std::ranges::is_permutation(wrap.consumers, consumers)) {
            return wrap.wrapper;
        }
    }
    return {};
}

bool finish_schedule(Pipeline& pipeline, Diagnostics& diagnostics) {
    std::unordered_map<BufferId, FuncId> input_funcs;
    std::vector<DirectiveId> wraps;
    for (FuncId id{0}; id.index < pipeline.funcs.size(); id.index++) {
        const Func& func = pipeline.funcs[id];
        wraps.insert(wraps.end(), func.wrapped_by.begin(), func.wrapped_by.end());
        if (func.input && (!func.wrapped_by.empty() || func.compute.directive)) {
            input_funcs[func.input] = id;
        }
    }
    if (wraps.empty() && input_funcs.empty()) {
        return true;
    }
    std::vector<std::unordered_set<FuncId>> reached(pipeline.funcs.size());
    for (FuncId id{0}; id.index < pipeline.funcs.size(); id.index++) {
        reached[id.index] = redirect_consumer(pipeline, id, input_funcs);
    }
    const std::vector<FuncId> needed = data_flow_order(pipeline);
    bool is_legal = true;
    for (const DirectiveId directive : wraps) {
        const Wrap& wrap = wrap_of(pipeline, directive);
        for (const FuncId consumer : wrap.consumers) {
            if (!reached[consumer.index].contains(wrap.wrapper) && std::ranges::count(needed, consumer) > 0) {
                report_idle_wrapper(pipeline, directive, consumer, diagnostics);
                is_legal = false;
            }
        }
    }
    return is_legal;
}

namespace directives {

bool check(const Subject& subject, const Wrap& wrap) {
    const FuncId func = subject.stage().func;
    for (const FuncId consumer : wrap.consumers) {
        if (consumer == func) {
            subject.diagnostics.error(subject.span, "'{}' cannot be {} in itself", subject.name(),
                                      wrap.is_clone ? "cloned" : "wrapped");
            return false;
        }
        if (const DirectiveId earlier = wrap_naming(subject.pipeline, func, consumer)) {
            subject.diagnostics
                .error(subject.span, "'{}' already has a wrapper in '{}', for another list of consumers",
                       subject.name(), subject.pipeline.funcs[consumer].name)
                .note(subject.pipeline.span_of(earlier), "it is made here; name the same consumers to get it again");
            return false;
        }
    }
    return true;
}

void apply(const Subject& subject, const Wrap& wrap) {
    if (wrap.is_clone) {
        define_clone(subject, wrap.wrapper);
    } else {
        define_wrapper(subject, wrap.wrapper);
    }
    subject.pipeline.funcs[wrap.wrapper].made_by = subject.directive;
    subject.func().wrapped_by.push_back(subject.directive);
}

std::string to_source(Spelling& spell, const Wrap& wrap) {
    std::string list;
    for (const FuncId consumer : wrap.consumers) {
        list += (list.empty() ? "" : ", ") + spell.func(consumer);
    }
    return fmt::format("{}({})", wrap.is_clone ? "clone_in" : "in",
                       wrap.consumers.size() > 1 ? "{" + list + "}" : list);
}

} // namespace directives
} // namespace lw
