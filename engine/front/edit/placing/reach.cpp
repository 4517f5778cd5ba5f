// Gives a name, where the schedule is, to what has none there.

#include "engine/front/edit/placing/places.h"
#include "engine/front/edit/placing/rewrite.h"
#include "engine/front/edit/spelling/declarations.h"
#include "engine/front/edit/spelling/speller.h"

namespace lw::edit {
namespace {

using front::Expression;
using front::Initializer;
using front::Kind;

/// The variable through which a sight reaches something, such as `levels` for `levels[2]`.
const Sight::Variable* holder_of(const Sight& sight, const Unnamed& what) {
    const auto func = sight.names.funcs.find(what.func);
    const auto var = sight.names.vars.find(what.var);
    const std::string_view text = func != sight.names.funcs.end() ? std::string_view(func->second)
                                  : var != sight.names.vars.end() ? std::string_view(var->second)
                                                                  : "";
    return sight.find(text.substr(0, text.find_first_of(".[")));
}

/// The step that declares a local variable, if it runs once.
std::optional<int> declaring_step(const Script& script, const Declaration& declaration) {
    for (int step = 1; declaration && step < script.step_count(); step++) {
        if (script.step(step).statement == declaration.statement && script.step(step).parent > 0 &&
            !script.is_repeated(step)) {
            return step;
        }
    }
    return std::nullopt;
}

const Statement* class_around(const Script& script, Span span) {
    const auto& all = script.syntax().statements;
    const auto found = std::ranges::find_if(all, [&](const Statement& statement) {
        return statement.as<Statement::Class>() && script.owns(statement.span) && statement.span.begin < span.begin &&
               span.end < statement.span.end;
    });
    return found == all.end() ? nullptr : &*found;
}

/// Beside the last member of its type, or else at the end of the class.
void add_member(const Text& text, const Statement& owner, std::string_view type, std::string_view declarator,
                TextEdit& edit) {
    const front::Statements& members = owner.as<Statement::Class>()->members;
    const std::string line = fmt::format("{} {};", type, declarator);
    const auto is_alike = [&](const Statement* member) {
        return member->as<Statement::Variables>() && text.owns(member->span) &&
               text[member->span].starts_with(fmt::format("{} ", type));
    };
    if (const auto alike = std::find_if(members.rbegin(), members.rend(), is_alike); alike != members.rend()) {
        const Span span = (*alike)->span;
        if (text.line_end(span.end) - text.line_start(span.end) + declarator.size() + 2 <= text.width()) {
            edit.insert(span.end - 1, fmt::format(", {}", declarator));
        } else {
            edit.insert(text.end_of_remarks(span.end), text.newline() + text.indent_at(span.begin) + line);
        }
        return;
    }
    const Span last = members.back()->span;
    std::string lead = text.newline();
    if (!text.mentions("private", owner.span)) {
        lead += fmt::format("{0}{1}private:{0}", text.newline(), text.indent_at(owner.span.begin));
    } else if (!members.back()->as<Statement::Variables>()) {
        lead += text.newline();
    }
    edit.insert(text.end_of_remarks(last.end), lead + text.indent_at(last.begin) + line);
}

void erase_declarator(const Script& script, int step, const Declaration& declaration, TextEdit& edit) {
    std::vector<Span> spans;
    for (const front::Declarator& declarator : declaration.all()) {
        spans.push_back(declarator_span(script.text(), declarator));
    }
    if (spans.size() == 1) {
        erase_statement(script, step, edit);
    } else {
        erase_argument(script.text(), spans, declaration.declarator - declaration.all().data(), edit);
    }
}

std::string type_text(const Script& script, int step, const Declaration& declaration, Kind kind) {
    const Sight& sight = script.sight(step);
    if (kind == Kind::Func || kind == Kind::Var || kind == Kind::RVar || kind == Kind::RDom) {
        return sight.library_name(kind == Kind::Func   ? "Func"
                                  : kind == Kind::Var  ? "Var"
                                  : kind == Kind::RVar ? "RVar"
                                                       : "RDom");
    }
    const Text& text = script.text();
    return std::string(
        text.slice(declaration.statement->span.begin, text.code_before(declaration.all().front().span.begin)));
}

/// A declaration that needs nothing of its function moves as it is. Any other leaves an assignment behind.
bool move_to_class(Rewrite& rewrite, int step, const Declaration& declaration, Kind kind) {
    const Script& script = rewrite.script();
    const Text& text = script.text();
    const Statement* owner = class_around(script, declaration.statement->span);
    const front::Declarator& declarator = *declaration.declarator;
    const Initializer& initializer = declarator.initializer;
    const bool is_named = initializer.form != Initializer::Form::None &&
                          initializer.form != Initializer::Form::Equals &&
                          text.arguments(initializer.span).size() == 1 && text[initializer.span][1] == '"' &&
                          text.names_in(initializer.span).empty();
    const bool moves_whole = is_named || initializer.form == Initializer::Form::None;
    if (!owner || declarator.type->is_reference || (!moves_whole && declaration.all().size() > 1)) {
        return false;
    }
    const std::string type = type_text(script, step, declaration, kind);
    std::string member(text[moves_whole && !is_named ? declarator_span(text, declarator) : declarator.span]);
    TextEdit edit;
    if (moves_whole) {
        member += is_named ? fmt::format("{{{}}}", text[text.arguments(initializer.span)[0]]) : "";
        erase_declarator(script, step, declaration, edit);
    } else {
        edit.replace(declaration.statement->span.begin, declarator.span.begin, "");
        edit.insert(declarator.span.end,
                    initializer.form == Initializer::Form::Equals ? "" : fmt::format(" = {}", type));
    }
    add_member(text, *owner, type, member, edit);
    // Funcs that share a name are told apart by the order in which they are made, which this may change.
    return rewrite.try_commit(edit, [&](const Script& after) {
        const auto name_of = [](const Script& of) {
            return [&of](const Stage& stage) { return of.pipeline().funcs[stage.func].name; };
        };
        return std::ranges::equal(script.pipeline().stages, after.pipeline().stages, {}, name_of(script),
                                  name_of(after));
    });
}

/// Steps after which a variable may hold what is wanted, those furthest out first.
std::vector<int> likely_steps(const Script& script, const Unnamed& what) {
    const Pipeline& pipeline = script.pipeline();
    const StageId stage = what.func ? pipeline.funcs[what.func].stages.front() : what.stage;
    std::vector<int> steps;
    for (int step = script.step_of(pipeline.stages[stage].origin); step > 0; step = script.step(step).parent) {
        if (const std::optional<Slot> end = end_slot(script, step)) {
            steps.insert(steps.begin(), end->step);
        }
    }
    return steps;
}

const Expression* making_call(const Script& script, FuncId func) {
    const Span made = script.pipeline().ir->span(script.pipeline().funcs[func].origin);
    const auto& all = script.syntax().expressions;
    const auto call = std::ranges::find_if(all, [&](const Expression& e) {
        return e.kind == Expression::Kind::Call && script.owns(made) && e.span.file == made.file &&
               e.span.end == made.end;
    });
    return call == all.end() ? nullptr : &*call;
}

bool is_reduction(std::string_view name) {
    return assist::is_listed(name, "sum saturating_sum product maximum minimum argmax argmin");
}

/// Empty if what made it gives no Func that a variable could hold.
std::string name_for(const Func& func, std::string_view maker) {
    if (is_boundary_condition(maker)) {
        // One may make several Funcs, and gives the one that has its name.
        return func.name.starts_with(maker) ? "bounded" : "";
    }
    if (is_reduction(maker)) {
        return func.name.starts_with(maker) ? fmt::format("inline_{}", maker) : func.name;
    }
    return maker == "lambda" ? "values" : maker == "rfactor" ? func.name : "";
}

/// `Func bounded = repeat_edge(input);`
TextEdit extracted(const Script& script, int step, Span call, const std::string& identifier) {
    TextEdit edit;
    insert_before(
        script, step,
        {fmt::format("{} {} = {};", script.sight(step).library_name("Func"), identifier, script.text()[call])}, edit);
    edit.replace(call.begin, call.end, identifier);
    return edit;
}

/// `sum(value, inline_sum)`, where the Func takes the place of a name.
TextEdit with_own_func(const Script& script, int step, Span call, const std::string& identifier) {
    TextEdit edit;
    insert_before(script, step, {fmt::format("{0} {1}(\"{1}\");", script.sight(step).library_name("Func"), identifier)},
                  edit);
    if (const Span last = script.text().arguments(call).back(); script.text()[last].starts_with('"')) {
        edit.replace(last.begin, last.end, identifier);
    } else {
        edit.insert(last.end, fmt::format(", {}", identifier));
    }
    return edit;
}

} // namespace

bool make_member(Rewrite& rewrite, const Unnamed& what) {
    const Script& script = rewrite.script();
    if (!what.func && !what.var) {
        return false;
    }
    return std::ranges::any_of(likely_steps(script, what), [&](int place) {
        const Sight::Variable* holder =
            script.sight(place).in_generator ? holder_of(script.sight(place), what) : nullptr;
        const Declaration declaration = holder ? find_declaration(script, holder->declared) : Declaration{};
        const std::optional<int> step = declaring_step(script, declaration);
        return step && move_to_class(rewrite, *step, declaration, holder->kind);
    });
}

std::string_view maker_of(const Script& script, FuncId func) {
    const Expression* call = making_call(script, func);
    return call && !call->operands[0]->name.parts.empty() ? call->operands[0]->name.last().text : "";
}

bool is_boundary_condition(std::string_view name) {
    return assist::is_listed(name, "repeat_edge repeat_image mirror_image mirror_interior constant_exterior");
}

bool name_func(Rewrite& rewrite, FuncId id) {
    const Script& script = rewrite.script();
    const Func& func = script.pipeline().funcs[id];
    const int step = script.step_of(func.origin);
    const std::string_view maker = maker_of(script, id);
    const std::string wish = name_for(func, maker);
    if (wish.empty() || !script.step(step).is_finished() || !script.is_block(script.step(step).parent) ||
        script.sight(step).names.funcs.contains(id)) {
        return false;
    }
    const std::string identifier = unused_identifier(script.text(), wish);
    const Span call = making_call(script, id)->span;
    if (!rewrite.try_commit(is_reduction(maker) ? with_own_func(script, step, call, identifier)
                                                : extracted(script, step, call, identifier))) {
        return false;
    }
    if (maker != "rfactor") {
        rewrite.rename(func.name, identifier);
    }
    return true;
}

} // namespace lw::edit
