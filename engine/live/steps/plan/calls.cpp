#include "engine/live/steps/plan/calls.h"

#include "engine/live/preparation.h"
#include "engine/pipeline/schedule/rewind.h"

#include <set>

namespace lw::walk {
namespace {

/// A Func that a directive makes counts if it is made from one that does, where no whole pipeline can tell.
std::set<FuncId> funcs_in_use(const Survey& survey) {
    std::set<FuncId> used;
    for (const auto& program : {survey.bare, survey.whole}) {
        if (program->front.pipeline) {
            const std::vector<FuncId> order = data_flow_order(program->pipeline());
            used.insert(order.begin(), order.end());
        }
    }
    if (survey.whole->front.pipeline) {
        return used;
    }
    for (const ScheduleCall& call : survey.calls) {
        if (used.contains(call.func) || survey.bare->pipeline().funcs[call.func].input) {
            used.insert({call.func, func_made_by(call.directives.front())});
        }
    }
    return used;
}

void drop_idle_calls(Survey& survey) {
    const std::set<FuncId> used = funcs_in_use(survey);
    // What the algorithm itself uses is there from the start.
    std::set<OriginId> present;
    for (const Directive& directive : survey.bare->pipeline().directives) {
        present.insert(directive.origin);
    }
    // A Func that nothing reads may still be the one that a used wrapper is made from.
    std::set<FuncId> needed = used;
    for (auto call = survey.calls.rbegin(); call != survey.calls.rend(); ++call) {
        if (const FuncId made = func_made_by(call->directives.front()); made && needed.contains(made)) {
            needed.insert(call->func);
        }
    }
    std::erase_if(survey.calls, [&](const ScheduleCall& call) {
        const FuncId made = func_made_by(call.directives.front());
        return !needed.contains(made ? made : call.func) || present.contains(call.origin);
    });
}

/// A LoopLevel may be set after a directive has been given it.
void take_settled_levels(Survey& survey) {
    DirectiveId id{0};
    for (ScheduleCall& call : survey.calls) {
        for (Directive& directive : call.directives) {
            directive = survey.whole->pipeline().directives[id];
            id.index++;
        }
    }
}

} // namespace

const LoopLevel* ScheduleCall::level() const {
    return std::visit(
        [](const auto& action) -> const LoopLevel* {
            if constexpr (requires { action.level; }) {
                return &action.level;
            } else {
                return nullptr;
            }
        },
        directives.front().action);
}

std::string Survey::text_of(const ScheduleCall& call) const {
    if (!call.span) {
        return {};
    }
    const std::string_view source = bare->front.sources[call.span.file].text();
    std::string line;
    for (const char c : source.substr(call.span.begin, call.span.end - call.span.begin)) {
        const bool is_space = c == ' ' || c == '\t' || c == '\r' || c == '\n';
        if (!is_space || !(line.ends_with(' ') || line.ends_with('('))) {
            line += is_space ? ' ' : c;
        }
    }
    return line;
}

std::string Survey::name_of(const ScheduleCall& call) const {
    const std::string text = text_of(call);
    return text.substr(0, text.find_first_of("( "));
}

std::string Survey::stage_of(const ScheduleCall& call) const {
    const std::string& name = (whole->front.pipeline ? whole : bare)->pipeline().funcs[call.func].name;
    return call.number == 0 ? name : fmt::format("{}.update({})", name, call.number - 1);
}

Survey survey_schedule(const Request& request, const std::stop_token& stop) {
    Survey survey;
    const auto record = [&](Pipeline& pipeline, const Directive& directive) -> std::optional<Directive> {
        if (survey.calls.empty() || survey.calls.back().origin != directive.origin) {
            const Stage& stage = pipeline.stages[directive.stage];
            survey.calls.push_back({directive.origin, pipeline.ir->span(directive.origin), stage.func, stage.number});
        }
        survey.calls.back().directives.push_back(directive);
        return std::nullopt;
    };
    Recipe recipe;
    survey.bare = read_request(request, recipe, stop, record);
    survey.whole = read_request(request, recipe, stop);
    if (!survey.bare->front.pipeline) {
        survey.calls.clear();
        return survey;
    }
    if (survey.whole->front.pipeline) {
        take_settled_levels(survey);
    }
    drop_idle_calls(survey);
    if (survey.whole->front.pipeline) {
        lower_program(*survey.whole, stop);
    }
    return survey;
}

std::vector<VarId> loops_made_by(const Directive& directive) {
    if (const auto* split = std::get_if<Split>(&directive.action)) {
        return {split->outer.var, split->inner.var};
    }
    if (const auto* fuse = std::get_if<Fuse>(&directive.action)) {
        return {fuse->fused.var};
    }
    const auto* rename = std::get_if<Rename>(&directive.action);
    return rename ? std::vector{rename->name.var} : std::vector<VarId>();
}

std::vector<VarId> loops_named_by(const Directive& directive) {
    std::vector<VarId> named;
    std::visit(
        [&](const auto& action) {
            if constexpr (requires { action.old; }) {
                named = {action.old.var};
            } else if constexpr (requires { action.fused; }) {
                named = {action.inner.var, action.outer.var};
            } else if constexpr (requires { action.api; }) {
                named = {action.var.var};
            } else if constexpr (requires { action.from; }) {
                named = {action.at.var, action.from.var};
            } else if constexpr (requires { action.vars; }) {
                std::ranges::transform(action.vars, std::back_inserter(named), &VarRef::var);
            }
        },
        directive.action);
    return named;
}

} // namespace lw::walk
