#include "engine/front/edit/spelling/borrow.h"

#include "engine/ir/evaluate.h"
#include "engine/pipeline/algorithm/rejection.h"

namespace lw::edit {
namespace {

using front::Kind;

std::vector<VarId> dimensions_of(const Pipeline& pipeline, StageId id, VarRole role) {
    const Stage& stage = pipeline.stages[id];
    if (role == VarRole::Pure) {
        return pipeline.funcs[stage.func].args;
    }
    std::vector<VarId> vars;
    std::ranges::transform(stage.domain, std::back_inserter(vars), &ReductionVar::var);
    return vars;
}

Word borrow_loop(const Script& script, const Link& link, VarId var, const StageName& to) {
    const Pipeline& pipeline = script.pipeline();
    const Variable& variable = (*pipeline.ir)[var];
    if (var == pipeline.outermost) {
        return loop_word(to, variable.name);
    }
    const std::vector<VarId> theirs = dimensions_of(pipeline, link.stage, variable.role);
    const std::vector<VarId> ours = dimensions_of(pipeline, script.stage(to), variable.role);
    const auto position = static_cast<size_t>(std::ranges::find(theirs, var) - theirs.begin());
    if (position == theirs.size()) {
        return {variable.role == VarRole::Pure ? Word::Is::NewVar : Word::Is::NewRVar, variable.name};
    }
    if (std::ranges::count(ours, var) > 0) {
        return loop_word(to, variable.name);
    }
    if (position >= ours.size()) {
        throw Rejection({}, "'{}' has no dimension that answers to '{}'", to_string(to), variable.name);
    }
    return loop_word(to, (*pipeline.ir)[ours[position]].name);
}

/// The level of a link that gives one, if that is a loop.
const LoopLevel* loop_level(const Script& script, const Link& link) {
    const auto level_of = [](const auto& action) -> const LoopLevel* {
        if constexpr (requires { action.level; }) {
            return action.level.kind == LoopLevel::Kind::Loop ? &action.level : nullptr;
        }
        return nullptr;
    };
    return std::visit(level_of, script.pipeline().directives[link.directives.front()].action);
}

Phrase borrow_link(const Script& script, const Link& link, const StageName& to) {
    Phrase phrase{std::string(link.name)};
    if (const LoopLevel* level = loop_level(script, link)) {
        phrase.words = level_words(script, level_name(script.pipeline(), *level));
        return phrase;
    }
    for (size_t i = 0; i < link.arguments.size(); i++) {
        const Link::Argument& argument = link.arguments[i];
        const bool is_loop =
            argument.kind == Kind::Var || argument.kind == Kind::RVar || argument.kind == Kind::VarOrRVar;
        phrase.words.push_back(is_loop ? borrow_loop(script, link, {argument.index}, to) : borrow(script, link, i));
    }
    return phrase;
}

} // namespace

Word borrow(const Script& script, const Link& link, size_t argument) {
    const Expr value = link.arguments[argument].expr;
    const std::optional<int64_t> number =
        value && value->type == Type::index() ? Evaluator(*script.pipeline().ir).integer(value) : std::nullopt;
    const std::string digits = number ? std::to_string(*number) : "";
    if (!link.is_editable || !script.step(link.step).is_finished()) {
        if (!number) {
            throw Rejection({}, "this '{}' is written by a macro or in another file, so it cannot be copied",
                            link.name);
        }
        return code(digits);
    }
    const Span span = link.arguments[argument].span;
    Word word{.text = std::string(script.text()[span]), .fallback = digits};
    const Sight& sight = script.sight(link.step);
    for (const std::string_view name : script.text().names_in(span)) {
        if (const Sight::Variable* variable = sight.find(name)) {
            word.reads.emplace_back(name, variable->literal);
        } else if (assist::is_listed(name, "natural_vector_size get_target this")) {
            word.reads.emplace_back("this", "");
        }
    }
    return word;
}

Phrases borrow_links(const Script& script, const Links& links, const StageName& to) {
    Phrases phrases;
    for (const Link* link : links) {
        phrases.push_back(borrow_link(script, *link, to));
    }
    return phrases;
}

std::vector<Word> level_words(const Script& script, const Move::Level& level) {
    const Pipeline& pipeline = script.pipeline();
    for (const StageId definition : pipeline.funcs[script.func(level.func)].stages) {
        for (const StageId stage : variants_of(pipeline, definition)) {
            if (var_named(pipeline, stage, level.loop)) {
                return {{Word::Is::Func, level.func}, loop_word(stage_name(pipeline, stage), level.loop)};
            }
        }
    }
    throw Rejection({}, "'{}' has no loop '{}'", level.func, level.loop);
}

} // namespace lw::edit
