#include "engine/pipeline/schedule/directive.h"

#include "engine/ir/rewrite.h"
#include "engine/pipeline/schedule/subject.h"

#include <unordered_set>

namespace lw {
namespace {

/// The split, fuse or rename that took a loop away, if one did.
DirectiveId remover_of(const LoopOrder& order, VarId var) {
    for (auto step = order.steps.rbegin(); step != order.steps.rend(); ++step) {
        if (std::ranges::count(directives::loops_taken(*step), var) > 0) {
            return step->directive;
        }
    }
    return {};
}

/// The loop that now stands for a Var that was split, fused or renamed: its innermost part, or else its outermost.
VarId heir_of(const LoopOrder& order, VarId var, bool innermost) {
    for (const LoopOrder::Step& step : order.steps) {
        if (std::ranges::count(directives::loops_taken(step), var) > 0) {
            const std::vector<VarId> made = directives::loops_made(step);
            var = innermost ? made.front() : made.back();
        }
    }
    return var;
}

void offer_heir(const Ir& ir, const LoopOrder& order, VarRef var, bool innermost, Diagnostic& error) {
    const VarId heir = heir_of(order, var.var, innermost);
    if (heir != var.var && ir[heir].name.find('.') == std::string::npos) {
        error.fix(var.span, ir[heir].name);
    }
}

Diagnostic& missing_loop_error(const Pipeline& pipeline, const std::vector<StageId>& stages, VarRef var,
                               Diagnostics& diagnostics) {
    const Ir& ir = *pipeline.ir;
    const std::string& name = ir[var.var].name;
    Diagnostic& error = diagnostics.error(var.span, "'{}' has no loop '{}'", pipeline.name_of(stages.front()), name);
    std::vector<std::string> names;
    for (const StageId stage : stages) {
        const LoopOrder& order = pipeline.stages[stage].order;
        if (const DirectiveId remover = remover_of(order, var.var)) {
            error.note(pipeline.span_of(remover), "this replaced '{}'", name);
        }
        std::string list;
        for (const LoopOrder::Loop& loop : order.loops) {
            names.push_back(ir[loop.var].name);
            list += (list.empty() ? "" : ", ") + names.back();
        }
        error.note({}, "the loops of '{}', innermost first: {}", pipeline.name_of(stage), list.empty() ? "none" : list);
    }
    // Every short name is one letter from every other.
    if (const auto nearest = nearest_name(name, names); nearest && name.size() > 3) {
        error.fix(var.span, *nearest);
    }
    return error;
}

/// For a loop that only an update has, as its RVars.
void offer_update(const directives::Subject& subject, VarRef var, Diagnostic& error) {
    const std::vector<StageId>& stages = subject.func().stages;
    const auto owner = std::ranges::find_if(stages, [&](StageId stage) {
        return std::ranges::count(subject.pipeline.stages[stage].order.loops, var.var, &LoopOrder::Loop::var) > 0;
    });
    if (owner == stages.end() || subject.id != stages.front()) {
        return;
    }
    const auto update = owner - stages.begin() - 1;
    error
        .note({}, "'{}' has that loop; a directive on a Func reaches only its pure definition",
              subject.pipeline.name_of(*owner))
        .fix({subject.span.file, subject.span.begin, subject.span.begin},
             update == 0 ? "update()." : fmt::format("update({}).", update));
}

} // namespace

namespace directives {

std::vector<VarId> loops_taken(const LoopOrder::Step& step) {
    if (const auto* fuse = std::get_if<Fuse>(&step.action)) {
        return {fuse->inner.var, fuse->outer.var};
    }
    const auto* split = std::get_if<Split>(&step.action);
    return {split ? split->old.var : std::get<Rename>(step.action).old.var};
}

std::vector<VarId> loops_made(const LoopOrder::Step& step) {
    if (const auto* split = std::get_if<Split>(&step.action)) {
        return {split->inner.var, split->outer.var};
    }
    const auto* fuse = std::get_if<Fuse>(&step.action);
    return {fuse ? fuse->fused.var : std::get<Rename>(step.action).name.var};
}

bool require_loop(const Subject& subject, VarRef var) {
    if (var.var == subject.pipeline.outermost) {
        subject.diagnostics.error(subject.span_of(var), "only a split can make loops of '{}' from Var::outermost()",
                                  subject.name());
        return false;
    }
    if (subject.find(var) != subject.loops().end()) {
        return true;
    }
    Diagnostic& error =
        missing_loop_error(subject.pipeline, {subject.id}, {var.var, subject.span_of(var)}, subject.diagnostics);
    if (!remover_of(subject.stage().order, var.var)) {
        offer_update(subject, var, error);
    } else if (var.span) {
        offer_heir(*subject.pipeline.ir, subject.stage().order, var, true, error);
    }
    return false;
}

int dimension_of(const Subject& subject, VarRef var) {
    const std::vector<VarId>& args = subject.func().args;
    return static_cast<int>(std::ranges::find(args, var.var) - args.begin());
}

bool require_dimension(const Subject& subject, VarRef var, std::string_view directive) {
    if (dimension_of(subject, var) < std::ssize(subject.func().args)) {
        return true;
    }
    std::vector<std::string> names;
    std::string list;
    for (const VarId arg : subject.func().args) {
        list += (list.empty() ? "" : ", ") + names.emplace_back(subject.name({arg}));
    }
    Diagnostic& error =
        subject.diagnostics.error(subject.span_of(var), "'{}' cannot {} '{}', which is not one of its Vars",
                                  subject.name(), directive, subject.name(var));
    error.note(subject.definition(), "it is defined over {}", list.empty() ? "no Vars" : list);
    if (const auto nearest = nearest_name(subject.name(var), names); nearest && var.span) {
        error.fix(var.span, *nearest);
    }
    return false;
}

bool require_each_once(const Subject& subject, const std::vector<VarRef>& vars, std::string_view directive) {
    std::unordered_set<VarId> named;
    for (const VarRef var : vars) {
        if (!named.insert(var.var).second) {
            subject.diagnostics.error(subject.span_of(var), "this {} of '{}' names '{}' twice", directive,
                                      subject.name(), subject.name(var));
            return false;
        }
    }
    return true;
}

bool require_invariant(const Subject& subject, Expr e, std::string_view what) {
    bool varies = e->reads_memory;
    for_each_node(e, [&](Expr node) { varies |= is_free_var(node); });
    if (varies) {
        subject.diagnostics.error(subject.span,
                                  "{} of '{}' may use only constants, scalar inputs and the sizes of inputs", what,
                                  subject.name());
    }
    return !varies;
}

bool require_positive(const Subject& subject, Expr e, std::string_view what) {
    if (const auto value = as_int(simplify(e)); value && *value <= 0) {
        subject.diagnostics.error(subject.span, "{} of '{}' must be at least 1, but is {}", what, subject.name(),
                                  *value);
        return false;
    }
    return require_invariant(subject, e, what);
}

bool check_regrouping(const Subject& subject, const Reducer& reducer, bool disturbs_ties) {
    if (disturbs_ties && reducer.has_ties()) {
        const Severity severity = reducer.is_known_to_halide ? Severity::Warning : Severity::Error;
        subject.diagnostics
            .add({severity, subject.span,
                  fmt::format("where terms of '{}' tie, this {} pick another of them than the algorithm does",
                              subject.name(), reducer.is_known_to_halide ? "may" : "could")})
            .note(subject.definition(), "the order of the terms decides ties here")
            .note({}, "an rfactor of only the outermost RVars keeps that order");
        return reducer.is_known_to_halide;
    }
    if (!reducer.is_known_to_halide) {
        subject.diagnostics
            .warning(subject.span, "Halide 21 refuses this, because it cannot prove that '{}' is associative",
                     subject.name())
            .note(subject.definition(), "it is, so the result here is right");
    }
    return true;
}

} // namespace directives

std::string Spelling::operator()(const std::vector<VarRef>& refs) {
    std::string list;
    for (const VarRef ref : refs) {
        list += (list.empty() ? "" : ", ") + var(ref.var);
    }
    return list;
}

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') {
            literal += '\\';
        }
        const auto code = static_cast<unsigned char>(c);
        literal += c == '\n' ? "\\n" : code < ' ' ? fmt::format("\\{:03o}", code) : std::string(1, c);
    }
    return literal + '"';
}

std::string to_source(const Directive& directive, Spelling& spell) {
    return std::visit([&](const auto& action) { return directives::to_source(spell, action); }, directive.action);
}

void report_missing_loop(const Pipeline& pipeline, const std::vector<StageId>& stages, VarRef var,
                         Diagnostics& diagnostics) {
    Diagnostic& error = missing_loop_error(pipeline, stages, var, diagnostics);
    offer_heir(*pipeline.ir, pipeline.stages[stages.back()].order, var, false, error);
}

bool schedule(Pipeline& pipeline, const Directive& directive, Diagnostics& diagnostics) {
    const directives::Subject subject{pipeline, diagnostics, directive.stage, DirectiveId{pipeline.directives.size()},
                                      pipeline.ir->span(directive.origin)};
    if (!std::visit([&](const auto& action) { return directives::check(subject, action); }, directive.action)) {
        return false;
    }
    pipeline.directives.add(directive);
    std::visit([&](const auto& action) { directives::apply(subject, action); }, directive.action);
    return true;
}

} // namespace lw
