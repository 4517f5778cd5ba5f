#include "engine/front/edit/spelling/speller.h"

#include "engine/front/edit/spelling/borrow.h"
#include "engine/front/edit/spelling/declarations.h"
#include "engine/pipeline/algorithm/rejection.h"

#include <algorithm>
#include <cctype>

namespace lw::edit {
namespace {

using front::Kind;

bool is_identifier_character(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::string_view leading_identifier(std::string_view text) {
    return {text.begin(), std::ranges::find_if_not(text, is_identifier_character)};
}

std::string numbered(std::string_view wish, int number) {
    std::string stem;
    std::ranges::copy_if(wish, std::back_inserter(stem), is_identifier_character);
    if (stem.empty() || std::isdigit(static_cast<unsigned char>(stem[0])) != 0 ||
        assist::is_listed(stem, "do if or for not")) {
        stem.insert(0, "v");
    }
    return number == 1 ? stem : stem + std::to_string(number);
}

/// Halide's Input and Output pass on only some of a Func's methods.
bool is_passed_on(std::string_view directive) {
    return !assist::is_listed(directive, "gpu_lanes atomic allow_race_conditions store_in hoist_storage "
                                         "hoist_storage_root bound_storage async ring_buffer clone_in");
}

std::string natural_size_call(Type type, const Sight& sight, bool through_this) {
    if (type.is_float() && type.bits == 16) {
        return fmt::format("natural_vector_size({}(16))", sight.library_name("Float"));
    }
    const std::string name = type.is_bool()    ? "uint8_t"
                             : type.is_float() ? (type.bits == 32 ? "float" : "double")
                                               : fmt::format("{}_t", to_string(type));
    return fmt::format("{}natural_vector_size<{}>()", through_this ? "template " : "", name);
}

} // namespace

std::string unused_identifier(const Text& text, std::string_view wish) {
    int number = 1;
    while (!text.uses(numbered(wish, number)).empty()) {
        number++;
    }
    return numbered(wish, number);
}

Speller::Speller(const Script& script, int step, Manner manner)
    : script_(script), pipeline_(script.pipeline()), step_(step), sight_(script.sight(step)), manner_(manner) {}

std::string Speller::fail(Unnamed what) {
    if (!unnamed_) {
        unnamed_ = std::move(what);
    }
    return {};
}

std::string Speller::subject(const StageName& stage, std::string_view directive) {
    if (const BufferId input = script_.input(stage.func)) {
        const auto found = sight_.names.buffers.find(input);
        return found != sight_.names.buffers.end() ? found->second : fail({.name = stage.func});
    }
    const StageId id = script_.stage(stage);
    std::string text = stage_text(id);
    const FuncId owner = pipeline_.stages[id].func;
    const std::string_view name = leading_identifier(text);
    const Sight::Variable* variable = sight_.find(name);
    const bool is_const = variable && variable->is_const && variable->kind == Kind::Func;
    if (is_const) {
        return fmt::format("{}({}){}", sight_.library_name("Func"), name, text.substr(name.size()));
    }
    if (sight_.names.ports.contains(owner) && text == func(owner) && !is_passed_on(directive)) {
        return fmt::format("{}({})", sight_.library_name("Func"), text);
    }
    return text;
}

std::string Speller::stage_text(StageId id) {
    const Stage& stage = pipeline_.stages[id];
    for (const Sight::Variable& variable : sight_.variables) {
        if (variable.kind == Kind::Stage && variable.index == id.index && (stage.general || stage.number > 0)) {
            return variable.name;
        }
    }
    if (stage.general) {
        const auto& all = pipeline_.stages[stage.general].specializations;
        const Link* link = script_.link_of(std::ranges::find(all, id, &Stage::Specialization::stage)->directive);
        if (!link || !link->is_editable) {
            return fail({.name = fmt::format("this specialization of {}", pipeline_.name_of(id))});
        }
        const Word condition = borrow(script_, *link, 0);
        return fmt::format("{}.specialize({})", stage_text(stage.general), borrowed(condition));
    }
    if (stage.number == 0) {
        return func(stage.func);
    }
    const bool is_bare = pipeline_.funcs[stage.func].stages.size() == 2 &&
                         script_.text().all().find("update(0)") == std::string_view::npos;
    return fmt::format("{}.update({})", func(stage.func), is_bare ? "" : std::to_string(stage.number - 1));
}

std::string Speller::func(FuncId id) {
    if (const auto found = sight_.names.funcs.find(id); found != sight_.names.funcs.end()) {
        return found->second;
    }
    const Func& wanted = pipeline_.funcs[id];
    if (const auto found = sight_.names.buffers.find(wanted.input); found != sight_.names.buffers.end()) {
        return found->second;
    }
    const Directive* maker = wanted.made_by ? &pipeline_.directives[wanted.made_by] : nullptr;
    const Wrap* wrap = maker ? std::get_if<Wrap>(&maker->action) : nullptr;
    if (!wrap) {
        return fail({.func = id, .name = wanted.name});
    }
    // Asking for a wrapper again gives the same one.
    std::string consumers;
    for (const FuncId consumer : wrap->consumers) {
        consumers.append(consumers.empty() ? "" : ", ").append(func(consumer));
    }
    return fmt::format("{}.{}({})", func(pipeline_.stages[maker->stage].func), wrap->is_clone ? "clone_in" : "in",
                       wrap->consumers.size() > 1 ? fmt::format("{{{}}}", consumers) : consumers);
}

SpeltCalls Speller::calls(const StageName& stage, const Phrases& phrases) {
    const StageId id = script_.input(stage.func) ? StageId{} : script_.stage(stage);
    SpeltCalls spelt;
    for (const Phrase& phrase : phrases) {
        SpeltCall& call = spelt.emplace_back(SpeltCall{phrase.name});
        for (const Word& argument : phrase.words) {
            call.arguments.push_back(word(argument, id));
        }
    }
    return spelt;
}

std::string Speller::word(const Word& word, StageId stage) {
    switch (word.is) {
    case Word::Is::Library: {
        const std::string_view first = leading_identifier(word.text);
        return sight_.library_name(first) + word.text.substr(first.size());
    }
    case Word::Is::Func:
        return func(script_.func(word.text));
    case Word::Is::Loop:
        return loop(word);
    case Word::Is::NewVar:
    case Word::Is::NewRVar:
        return new_var(word, stage);
    case Word::Is::Width:
        return width(word);
    default:
        return borrowed(word);
    }
}

std::string Speller::borrowed(const Word& word) {
    const bool means_the_same = std::ranges::all_of(word.reads, [&](const auto& read) {
        const Sight::Variable* variable = sight_.find(read.first);
        return read.first == "this" ? sight_.in_generator : variable && variable->literal == read.second;
    });
    if (means_the_same) {
        return word.text;
    }
    return manner_ == Manner::Anyhow && !word.fallback.empty() ? word.fallback : fail({.name = word.text});
}

std::string Speller::loop(const Word& word) {
    const StageId stage = script_.stage(word.stage);
    const VarId var = var_named(pipeline_, stage, word.text);
    if (!var) {
        throw Rejection({}, "'{}' has no loop '{}'", to_string(word.stage), word.text);
    }
    if (const auto found = sight_.names.vars.find(var); found != sight_.names.vars.end()) {
        return found->second;
    }
    const Variable& variable = (*pipeline_.ir)[var];
    if (var == pipeline_.outermost) {
        return fmt::format("{}::outermost()", sight_.library_name("Var"));
    }
    if (!variable.origin && variable.name.starts_with('_')) {
        return fmt::format("{}{}", sight_.plain_library_names.contains("_0") ? "" : "Halide::", variable.name);
    }
    std::string text = manner_ == Manner::Anyhow ? loop_anyhow(stage, var) : "";
    return text.empty() ? fail({.stage = stage, .var = var, .name = variable.name}) : text;
}

std::string Speller::loop_anyhow(StageId id, VarId var) {
    const Stage& stage = pipeline_.stages[id];
    const Variable& variable = (*pipeline_.ir)[var];
    const std::string quoted = fmt::format("\"{}\"", variable.name);
    const Span made = pipeline_.ir->span(variable.origin);
    const std::vector<ReductionVar>& domain = stage.written.domain;
    const auto in_domain = std::ranges::find(domain, var, &ReductionVar::var);
    if (in_domain != domain.end()) {
        const bool is_whole = stage.domain.size() == domain.size();
        return is_whole
                   ? fmt::format("{}.rvars({})[{}]", func(stage.func), stage.number - 1, in_domain - domain.begin())
                   : "";
    }
    // Vars of one name are one Var.
    if (script_.text_at(made)[made].find(quoted) != std::string_view::npos) {
        return fmt::format("{}({})", sight_.library_name(variable.role == VarRole::Pure ? "Var" : "RVar"), quoted);
    }
    const std::vector<VarId>& args = pipeline_.funcs[stage.func].args;
    const auto in_args = std::ranges::find(args, var);
    return in_args == args.end() ? "" : fmt::format("{}.args()[{}]", func(stage.func), in_args - args.begin());
}

bool Speller::is_free(const std::string& identifier, StageId stage) const {
    const auto is_it = [&](const NewVar& other) { return other.identifier == identifier; };
    return !var_named(pipeline_, stage, identifier) && std::ranges::none_of(new_vars_, is_it);
}

std::string Speller::new_var(const Word& word, StageId stage) {
    if (const auto known = std::ranges::find(new_vars_, word.text, &NewVar::wish); known != new_vars_.end()) {
        return known->identifier;
    }
    const Kind kind = word.is == Word::Is::NewVar ? Kind::Var : Kind::RVar;
    const int block = script_.as<Statement::Block>(step_) ? step_ : script_.step(step_).parent;
    const Span scope = block > 0 ? script_.span(block) : Span{script_.text().file(), 0, UINT32_MAX};
    for (int number = 1;; number++) {
        const std::string identifier = numbered(word.text, number);
        const Sight::Variable* variable = sight_.find(identifier);
        const bool is_spare = variable && variable->kind == kind && variable->index >= 0 &&
                              (*pipeline_.ir)[VarId{variable->index}].name == identifier;
        if (is_free(identifier, stage) && (variable ? is_spare : !script_.text().mentions(identifier, scope))) {
            return new_vars_.emplace_back(NewVar{word.text, identifier, kind, is_spare}).identifier;
        }
    }
}

std::optional<std::string> Speller::target() const {
    if (sight_.in_generator) {
        return sight_.in_template ? "this->get_target()" : "get_target()";
    }
    if (const auto found = std::ranges::find(sight_.variables, Kind::Target, &Sight::Variable::kind);
        found != sight_.variables.end()) {
        return found->name;
    }
    // A generator's helper must not ask the environment, which knows nothing of what it is compiled for.
    if (script_.is_generator()) {
        return std::nullopt;
    }
    return sight_.library_name("get_jit_target_from_environment") + "()";
}

std::string Speller::width(const Word& word) {
    const int64_t lanes = script_.request().target.natural_vector_size(word.type.bytes(), word.type.is_float());
    const std::string times = word.multiple == 1 ? "" : fmt::format("{} * ", word.multiple);
    for (const Sight::Variable& variable : sight_.variables) {
        if (variable.literal == std::to_string(lanes) && holds_vector_size(script_, variable)) {
            return times + variable.name;
        }
    }
    if (sight_.in_generator) {
        return fmt::format("{}{}{}", times, sight_.in_template ? "this->" : "",
                           natural_size_call(word.type, sight_, sight_.in_template));
    }
    if (const std::optional<std::string> owner = target()) {
        return fmt::format("{}{}.{}", times, *owner, natural_size_call(word.type, sight_, false));
    }
    return manner_ == Manner::Anyhow ? std::to_string(word.multiple * lanes) : fail({.name = "natural_vector_size"});
}

bool Speller::declares() const {
    return std::ranges::count(new_vars_, false, &NewVar::exists) > 0;
}

std::vector<std::string> Speller::declare(TextEdit& edit) const {
    std::vector<std::string> statements;
    for (const Kind kind : {Kind::Var, Kind::RVar}) {
        std::vector<std::string> identifiers;
        for (const NewVar& var : new_vars_) {
            if (var.kind == kind && !var.exists) {
                identifiers.push_back(var.identifier);
            }
        }
        if (!identifiers.empty() && !extend_declaration(script_, sight_, kind, identifiers, edit)) {
            statements.push_back(new_declaration(script_, sight_, kind, identifiers));
        }
    }
    return statements;
}

} // namespace lw::edit
