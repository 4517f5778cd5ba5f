// Makes a statement that a host loop or a helper runs for several stages into one that serves a single stage.

#include "engine/front/edit/placing/rewrite.h"
#include "engine/front/edit/spelling/speller.h"

#include <fmt/ranges.h>

namespace lw::edit {
namespace {

using front::Expression;
using front::Kind;

/// Each statement is forked once, perhaps after its helper has got a flag.
constexpr int most_forks = 32;

/// A test, and what it asks of a run.
struct Clue {
    std::string text;
    std::function<bool(const Sight&)> holds;
};

const Sight::Variable* func_variable(const Sight& sight, const std::string& name) {
    const Sight::Variable* variable = sight.find(name);
    return variable && variable->kind == Kind::Func ? variable : nullptr;
}

/// `f.name() == blur.name()`. A literal would not do, because Halide may add a suffix to a name.
void add_func_clues(const Script& script, int step, const Sight::Variable& varying, std::vector<Clue>& clues) {
    const std::string& name = script.pipeline().funcs[FuncId{varying.index}].name;
    const bool has_namesake = name.find('$') != std::string::npos || find_stage(script.pipeline(), {name + "$1"});
    for (const Sight::Variable& fixed : script.sight(step).variables) {
        const auto is_it = [index = varying.index](const Sight& sight, const std::string& variable_name) {
            const Sight::Variable* variable = func_variable(sight, variable_name);
            return variable && variable->index == index;
        };
        const auto always = [&](const auto& run) { return is_it(run.second, fixed.name); };
        if (!has_namesake && fixed.name != varying.name && std::ranges::all_of(script.sights(step), always)) {
            clues.push_back({fmt::format("{}.name() == {}.name()", varying.name, fixed.name),
                             [is_it, &varying](const Sight& sight) { return is_it(sight, varying.name); }});
        }
    }
}

std::vector<Clue> clues_at(const Script& script, int step) {
    std::vector<Clue> clues;
    for (const Sight::Variable& variable : script.sight(step).variables) {
        if (variable.kind == Kind::Func && variable.index >= 0) {
            add_func_clues(script, step, variable, clues);
        } else if (!variable.literal.empty()) {
            const std::string text = variable.literal == "true" ? variable.name
                                     : variable.literal == "false"
                                         ? fmt::format("!{}", variable.name)
                                         : fmt::format("{} == {}", variable.name, variable.literal);
            clues.push_back({text, [&variable](const Sight& sight) {
                                 const Sight::Variable* other = sight.find(variable.name);
                                 return other && other->literal == variable.literal;
                             }});
        }
    }
    return clues;
}

/// The origin of the innermost turn or call that a link was run in, among those with this property.
const Origin* context_of(const Script& script, OriginId origin, const std::function<bool(const Origin&)>& wanted) {
    const auto& origins = script.pipeline().ir->origins;
    for (OriginId at = origins[origin].caller; at; at = origins[at].caller) {
        if (wanted(origins[at])) {
            return &origins[at];
        }
    }
    return nullptr;
}

/// The statements of a loop's body, with an element in the place of the loop's variable.
Lines body_for(const Text& text, const Statement::RangeLoop& loop, std::string_view element) {
    Lines lines;
    for (const Statement* statement : loop.body->as<Statement::Block>()->body) {
        const Span span = statement->span;
        TextEdit edit;
        for (const int use : text.uses(loop.variable.name.last().text, span.begin, span.end)) {
            if (!text.tokens().is_among(use - 1, ". ->")) {
                edit.replace(text.tokens()[use].span.begin, text.tokens()[use].span.end, std::string(element));
            }
        }
        const std::string changed = edited(text.all(), edit);
        std::ranges::copy(Text(changed, span.file).lines_of({span.file, span.begin, offset_after(edit, span.end)}),
                          std::back_inserter(lines));
    }
    return lines;
}

/// Takes the stage out of `for (Func f : {a, b, c})`, and writes the body out for it below.
bool peel(Rewrite& rewrite, const Link& link) {
    const Script& script = rewrite.script();
    const int step = script.step(script.step(link.step).parent).parent;
    const auto* loop = script.as<Statement::RangeLoop>(step);
    if (!loop || script.is_repeated(step) || script.defines(step) || !script.step(step).is_finished() ||
        !script.owns(script.span(step)) || !script.is_block(script.step(step).parent) ||
        loop->range->kind != Expression::Kind::Braces || loop->variable.name.parts.empty()) {
        return false;
    }
    const auto is_plain = [](const Statement* statement) { return statement->as<Statement::Evaluate>() != nullptr; };
    const std::vector<Span> elements = script.text().arguments(loop->range->span);
    const Origin* turn = context_of(script, script.pipeline().directives[link.directives[0]].origin,
                                    [&](const Origin& origin) { return origin.span == loop->header; });
    if (!turn || elements.size() != loop->range->operands.size() ||
        !std::ranges::all_of(loop->body->as<Statement::Block>()->body, is_plain)) {
        return false;
    }
    TextEdit edit;
    erase_argument(script.text(), elements, turn->iteration, edit);
    insert_at(script, {step}, body_for(script.text(), *loop, script.text()[elements[turn->iteration]]), edit);
    return rewrite.try_commit(edit);
}

/// Whether it is an `else` with one statement in braces, before which another case can stand.
bool is_whole_else(const Script& script, int block) {
    const auto* choice = script.as<Statement::If>(script.step(block).parent);
    return choice && choice->otherwise == script.step(block).statement && script.is_braced(block) &&
           script.as<Statement::Block>(block)->body.size() == 1;
}

/// `if (this run) { statement } else { statement }`
bool fork_statement(Rewrite& rewrite, int step) {
    const Script& script = rewrite.script();
    const Text& text = script.text();
    const std::string condition = condition_for(script, step);
    if (condition.empty() || !script.as<Statement::Evaluate>(step)) {
        return false;
    }
    const Span span = script.span(step);
    const Lines statement = text.lines_of(span);
    Lines lines = braced(text, fmt::format("if ({})", condition), statement);
    TextEdit edit;
    if (const int block = script.step(step).parent; is_whole_else(script, block)) {
        const uint32_t open = script.span(block).begin;
        edit.insert(open, joined(text, lines, text.indent_at(open)) + " else ");
    } else {
        lines.pop_back();
        std::ranges::copy(braced(text, "} else", statement), std::back_inserter(lines));
        edit.replace(span.begin, span.end, joined(text, lines, text.indent_at(span.begin)));
    }
    rewrite.commit(edit);
    return true;
}

/// The step that ran the body of the function that a step is in, with that function.
std::pair<int, const front::FunctionSyntax*> function_of(const Script& script, int step) {
    for (; step > 0; step = script.step(step).parent) {
        const auto& functions = script.syntax().functions;
        const auto found = std::ranges::find(functions, script.step(step).statement, &front::FunctionSyntax::body);
        if (found != functions.end()) {
            return {step, &*found};
        }
    }
    return {0, nullptr};
}

} // namespace

std::string condition_for(const Script& script, int step) {
    std::vector<const Sight*> others;
    for (const auto& [run, sight] : script.sights(step)) {
        if (run != step) {
            others.push_back(&sight);
        }
    }
    const std::vector<Clue> clues = clues_at(script, step);
    std::vector<std::string> tests;
    while (!others.empty()) {
        const auto left_by = [&](const Clue& clue) {
            return std::ranges::count_if(others, [&](const Sight* sight) { return clue.holds(*sight); });
        };
        const auto best = std::ranges::min_element(clues, {}, left_by);
        if (best == clues.end() || left_by(*best) == std::ssize(others)) {
            return {};
        }
        tests.push_back(best->text);
        std::erase_if(others, [&](const Sight* sight) { return !best->holds(*sight); });
    }
    return fmt::format("{}", fmt::join(tests, " && "));
}

bool add_flag(Rewrite& rewrite, int step, const std::string& name) {
    const Script& script = rewrite.script();
    const Text& text = script.text();
    const auto [body, function] = function_of(script, step);
    if (!function || function->parameters.empty() || !script.owns(script.span(body)) ||
        script.is_repeated(script.step(body).parent)) {
        return false;
    }
    // The last origin that the call made leads back to it.
    const Span caller = script.span(script.step(body).parent);
    const Origin* call = context_of(script, {script.step(body).end_origin - 1}, [&](const Origin& origin) {
        return origin.iteration < 0 && script.owns(origin.span) && caller.begin <= origin.span.begin &&
               origin.span.end <= caller.end;
    });
    const int open = text.tokens().open_after(text.token_starting(function->parameters[0].span.begin));
    if (!call || open < 0 || text.arguments(call->span).size() != function->parameters.size()) {
        return false;
    }
    TextEdit edit;
    edit.insert(text.code_before(text.tokens()[text.tokens().end_of(open)].span.begin),
                fmt::format(", bool {} = false", unused_identifier(text, fmt::format("is_{}", name))));
    edit.insert(text.code_before(call->span.end - 1), ", true");
    return rewrite.try_commit(edit);
}

Links own_links(Rewrite& rewrite, const StageName& stage, const LinkTest& wanted) {
    for (int round = 0; round < most_forks; round++) {
        const Script& script = rewrite.script();
        Links links = script.links_of(script.stage(stage));
        std::erase_if(links, [&](const Link* link) { return !wanted(script, *link); });
        const auto shared =
            std::ranges::find_if(links, [&](const Link* link) { return script.is_repeated(link->step); });
        if (!rewrite.only_this_stage || shared == links.end()) {
            return links;
        }
        const Link& link = **shared;
        const bool can_fork =
            link.is_editable && script.step(link.step).is_finished() && script.as<Statement::Evaluate>(link.step);
        if (!can_fork || (!peel(rewrite, link) && !fork_statement(rewrite, link.step) &&
                          !add_flag(rewrite, link.step, stage.func))) {
            break;
        }
    }
    throw Rejection({}, "nothing there tells '{}' from the other stages that get this directive", to_string(stage));
}

} // namespace lw::edit
