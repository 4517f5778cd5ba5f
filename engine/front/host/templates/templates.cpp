// Templates and parameter packs. A template is run afresh with its parameters declared, and never rewritten.

#include "engine/front/host/interpreter.h"
#include "engine/front/host/templates/deduction.h"
#include "engine/front/library/api.h"
#include "engine/front/library/halide_values.h"

#include <algorithm>

namespace lw::front {
namespace {

/// An instance is kept to the end of the run, so making one costs as much as the memory that it takes.
constexpr int64_t steps_per_instance = 200;

std::string instance_name(std::string_view name, const TemplateArguments& arguments) {
    constexpr size_t longest_list = 200;
    std::string list;
    for (const TemplateArgument& argument : arguments) {
        list.append(list.empty() ? "" : ", ")
            .append(argument.type ? argument.type->name + (argument.number != 0 ? "&" : "")
                                  : std::to_string(argument.number));
    }
    return fmt::format("{}<{}>", name, list.size() > longest_list ? "..." : list);
}

} // namespace

Interpreter::Flow Interpreter::execute_node(const Statement::Template& node, Span span) {
    spend(span, steps_per_instance);
    const auto known = scope_->names.find(node.name.text);
    Template* pattern = known == scope_->names.end() ? nullptr : known->second.pattern;
    if (!node.name.has_arguments) {
        const auto* earlier = pattern ? pattern->primary->declaration->as<Statement::Class>() : nullptr;
        const Entity* shared = pattern ? nullptr : shared_type(node.name, span);
        pattern = shared ? shared->pattern : pattern;
        earlier = pattern ? pattern->primary->declaration->as<Statement::Class>() : nullptr;
        if (earlier && !earlier->is_defined) {
            pattern->primary = &node;
        } else if (earlier && (pattern->scope->enclosing_unit() != unit_ || !node.declaration->as<Statement::Class>() ||
                               !node.declaration->as<Statement::Class>()->is_defined)) {
            // Another unit has defined it from the same header, or this only declares it once more.
        } else {
            shared = nullptr;
            pattern = &templates_.emplace_back(Template{&node, &node, lasting_scope()});
            scope_->declare(node.name,
                            {.is = Entity::Is::Template, .is_internal = in_unnamed_namespace_, .pattern = pattern});
        }
        if (shared) {
            scope_->declare(node.name, *shared);
        }
        return Flow::Next;
    }
    const auto* of_class = node.declaration->as<Statement::Class>();
    pattern = resolve(of_class ? of_class->qualified : Name{{{node.name.text, node.name.span}}}).pattern;
    if (!pattern) {
        throw Rejection(node.name.span, "'{}' is not a template", node.name.text);
    }
    std::vector<const Statement::Template*>& list = node.is_member ? pattern->members : pattern->specialisations;
    const auto is_same_text = [&](const Statement::Template* other) {
        return other->name.span == node.name.span && pattern->places.at(other)->enclosing_unit() != unit_;
    };
    if (std::ranges::any_of(list, is_same_text)) {
        return Flow::Next;
    }
    list.push_back(&node);
    pattern->places[&node] = lasting_scope();
    for (size_t i = 0, count = pattern->instances.size(); node.is_member && i < count; i++) {
        define_outside(pattern->instances[i].second.type.type, node);
    }
    return Flow::Next;
}

const HostType* Interpreter::template_as_argument(const Entity& entity, const NamePart& name) {
    const bool is_library =
        entity.api && entity.api->type && entity.api->owner == "std" && !entity.api->type->parameters.empty();
    const bool is_function =
        entity.is == Entity::Is::Functions && !entity.functions.empty() && !entity.functions[0]->is_method;
    if (name.has_arguments ||
        !(is_library || is_function ||
          (entity.pattern && !entity.pattern->primary->declaration->as<Statement::Variables>()))) {
        return nullptr;
    }
    for (const auto& [type, known] : template_arguments_) {
        if (known.pattern == entity.pattern && known.api == entity.api && known.functions == entity.functions) {
            return type;
        }
    }
    return template_arguments_.emplace_back(types_.add({.kind = Kind::Void, .name = std::string(name.text)}), entity)
        .first;
}

Scope* Interpreter::place_of(const Template& pattern, const Statement::Template& node) {
    const auto found = pattern.places.find(&node);
    return found == pattern.places.end() ? pattern.scope : found->second;
}

Entity Interpreter::template_parameter(const TemplateParameter& parameter, TemplateArgument argument) {
    const auto pattern =
        std::ranges::find(template_arguments_, argument.type, &std::pair<const HostType*, Entity>::first);
    const bool is_entity = pattern != template_arguments_.end();
    const bool is_function = is_entity && !pattern->second.functions.empty();
    if (parameter.is_template != (is_entity && !is_function) ||
        (argument.type && is_function != (parameter.type != nullptr))) {
        throw Rejection(parameter.name.span, "'{}' cannot stand for '{}'", parameter.name.text,
                        argument.type ? argument.type->name : "a number");
    }
    if (is_entity) {
        return pattern->second;
    }
    if (!parameter.type) {
        return {.is = Entity::Is::Type, .type = {argument.type, argument.number != 0}};
    }
    const HostType* type = resolve_type(*parameter.type).type;
    type = type ? type : int_type();
    const Value value = type->is(Kind::Number) || type->is(Kind::Enum)
                            ? make_number(type, {Type::signed_int(64), argument.number}, parameter.name.span)
                            : make(type, parameter.name.span);
    return {.is = Entity::Is::Variable, .object = value.object, .type = {type, false, true}};
}

std::optional<TemplateArguments> Interpreter::declare_template_parameters(const Deduction& deduction) {
    TemplateArguments all;
    for (size_t i = 0; i < deduction.parameters.size(); i++) {
        const TemplateParameter& parameter = deduction.parameters[i];
        TemplateArguments arguments = deduction.found[i].value_or(TemplateArguments{});
        if (arguments.empty() && (parameter.fallback.type || parameter.fallback.value)) {
            // The pointer in `enable_if_t<...>* = nullptr` is there only for its type.
            const bool is_null = parameter.fallback.value && parameter.fallback.value->text == "nullptr";
            arguments = {is_null ? TemplateArgument{} : evaluate_template_argument(parameter.fallback)};
        }
        if (arguments.empty() && !parameter.is_pack) {
            return std::nullopt;
        }
        Entity pack{.is = Entity::Is::Pack};
        for (const TemplateArgument& argument : arguments) {
            if ((argument.type != nullptr) == (parameter.type != nullptr) &&
                std::ranges::count(template_arguments_, argument.type, &std::pair<const HostType*, Entity>::first) ==
                    0) {
                return std::nullopt;
            }
            pack.elements.push_back(template_parameter(parameter, argument));
            all.push_back(argument);
        }
        if (!parameter.name.text.empty()) {
            scope_->declare(parameter.name, parameter.is_pack ? pack : pack.elements[0]);
        }
    }
    return all;
}

bool Interpreter::specialises(const Statement::Template& node, const TemplateArguments& arguments) {
    // The types that we keep are never const, and references are not deduced.
    const auto is_qualified = [](const TemplateArgumentSyntax& p) {
        return p.type && (p.type->is_const || p.type->is_reference);
    };
    Deduction deduction(node.parameters);
    if (std::ranges::any_of(node.name.arguments, is_qualified) || !deduction.match(node.name.arguments, arguments) ||
        !declare_template_parameters(deduction)) {
        return false;
    }
    const TemplateArguments substituted = evaluate_template_arguments(node.name);
    const bool has_pack = !node.name.arguments.empty() && !node.name.arguments.back().expanded.empty();
    // What it leaves out are default arguments.
    return (has_pack ? substituted.size() == arguments.size() : substituted.size() <= arguments.size()) &&
           std::equal(substituted.begin(), substituted.end(), arguments.begin());
}

const Statement::Template& Interpreter::best_pattern(const Template& pattern, const TemplateArguments& arguments) {
    const auto merit = [](const Statement::Template* node) {
        return std::pair(specificity(node->name.arguments, node->parameters), -std::ssize(node->parameters));
    };
    const bool is_variadic = !pattern.first->parameters.empty() && pattern.first->parameters.back().is_pack;
    const Statement::Template* best = nullptr;
    for (const Statement::Template* node : pattern.specialisations) {
        const Inner inner(*this, place_of(pattern, *node));
        try {
            const bool fits = specialises(*node, arguments) &&
                              (!is_variadic || evaluate_template_arguments(node->name).size() == arguments.size());
            best = fits && (!best || merit(node) > merit(best)) ? node : best;
        } catch (const Fatal&) {
            throw;
        } catch (const Rejection&) {
            // Its types make no sense for these arguments, which is how `enable_if` works.
            continue;
        }
    }
    return best ? *best : *pattern.primary;
}

void Interpreter::define_outside(const HostType* instance, const Statement::Template& member) {
    const int unit = place_of(*instance->definition->origin, member)->enclosing_unit();
    const Temporarily in_member(scope_,
                                &scopes_.emplace_back(Scope{seen_from(unit, &instance->definition->scope), false}));
    if (specialises(member, instance->definition->arguments)) {
        execute(*member.declaration);
    }
}

Entity Interpreter::instantiate(Template& pattern, const TemplateArguments& given, Span span) {
    const std::string_view name = pattern.first->name.text;
    TemplateArguments arguments;
    {
        const Inner inner(*this, pattern.scope);
        Deduction deduction(pattern.first->parameters);
        std::optional<TemplateArguments> all =
            deduction.give(given) ? declare_template_parameters(deduction) : std::nullopt;
        if (!all) {
            Rejection rejection(span, "'{}' does not suit the template's parameters", instance_name(name, given));
            throw pattern.first->name.span ? std::move(rejection).note(pattern.first->name.span, "it is declared here")
                                           : std::move(rejection);
        }
        arguments = std::move(*all);
    }
    spend(span, std::ssize(pattern.instances) / 8);
    for (const auto& [known, entity] : pattern.instances) {
        if (known == arguments) {
            return usable(entity);
        }
    }
    spend(span, steps_per_instance);
    const Statement::Template& node = best_pattern(pattern, arguments);
    const Temporarily in_template(scope_, &scopes_.emplace_back(Scope{place_of(pattern, node), false}));
    if (Deduction deduction(node.parameters); &node == pattern.primary && deduction.give(arguments)) {
        declare_template_parameters(deduction);
    } else {
        specialises(node, arguments);
    }
    const auto* syntax = node.declaration->as<Statement::Class>();
    if (!syntax) {
        execute(*node.declaration);
        return pattern.instances.emplace_back(arguments, scope_->find(name)).second;
    }
    const HostType* type = new_class(instance_name(name, arguments));
    type->definition->origin = &pattern;
    type->definition->arguments = arguments;
    type->definition->home = pattern.scope;
    if (!syntax->is_defined) {
        return {.is = Entity::Is::Type, .type = {type}};
    }
    Entity& instance = pattern.instances.emplace_back(arguments, Entity{.is = Entity::Is::Type, .type = {type}}).second;
    try {
        const Temporarily at_top(frame_, &top_frame_);
        define_class(type, *syntax);
    } catch (const FollowOn&) {
        instance.is = Entity::Is::Failed;
        throw;
    }
    for (const Statement::Template* member : &node == pattern.primary ? pattern.members : decltype(pattern.members){}) {
        define_outside(type, *member);
    }
    return instance;
}

bool Interpreter::lacks_arguments(const Entity& entity, const NamePart& name) const {
    const bool is_standard =
        entity.api && entity.api->type && entity.api->owner == "std" &&
        (name.text == "vector" || name.text == "array" || name.text == "pair" || name.text == "tuple");
    return !name.has_arguments && (is_standard || entity.pattern);
}

const HostType* Interpreter::deduce_class(const Entity& entity, const NamePart& name, const Values& args) {
    const std::string_view text = name.text;
    if (!entity.pattern) {
        std::vector<const HostType*> types;
        for (const Value& arg : args) {
            types.push_back(decay(arg)->type);
        }
        if (types.empty() || std::ranges::count(types, plain_type(Kind::Braces)) != 0 ||
            (text == "pair" && types.size() != 2)) {
            throw Rejection(name.span, "the template arguments of '{}' do not follow from these values", text);
        }
        return text == "vector"
                   ? (types.size() == 1 && types[0]->is(Kind::Vector) ? types[0] : types_.vector_of(types[0]))
               : text == "array" ? types_.array_of(types[0], std::ssize(types), true)
                                 : types_.tuple_of(text, types);
    }
    const Statement::Template& primary = *entity.pattern->primary;
    const auto* syntax = primary.declaration->as<Statement::Class>();
    for (const Statement* member : syntax ? syntax->members : Statements{}) {
        const auto* function = member->as<Statement::Function>();
        if (!function || function->syntax->result || function->syntax->parameters.size() < args.size()) {
            continue;
        }
        Deduction deduction(primary.parameters);
        for (size_t i = 0; i < args.size(); i++) {
            deduction.match(*function->syntax->parameters[i].type, args[i], types_);
        }
        const Inner inner(*this, entity.pattern->scope);
        if (const std::optional<TemplateArguments> arguments = declare_template_parameters(deduction)) {
            return instantiate(*entity.pattern, *arguments, name.span).type.type;
        }
    }
    // An aggregate takes the types of its fields' values, as the usual deduction guide would say.
    Deduction deduction(primary.parameters);
    size_t next = 0;
    for (const TypeSyntax* base : syntax ? syntax->bases : std::vector<const TypeSyntax*>()) {
        const bool is_pack =
            std::ranges::count(syntax->expanded_bases, base, &std::pair<const TypeSyntax*, WordList>::first) > 0;
        for (const size_t end = is_pack ? args.size() : std::min(next + 1, args.size()); next < end;) {
            deduction.match(*base, args[next++], types_);
        }
    }
    for (const Statement* member : syntax ? syntax->members : Statements{}) {
        const auto* fields = member->as<Statement::Variables>();
        for (size_t i = 0; fields && !fields->is_static && i < fields->declarators.size() && next < args.size(); i++) {
            deduction.match(*fields->declarators[i].type, args[next++], types_);
        }
    }
    std::optional<TemplateArguments> arguments;
    {
        const Inner inner(*this, entity.pattern->scope);
        arguments = declare_template_parameters(deduction);
    }
    return instantiate(*entity.pattern, arguments.value_or(TemplateArguments{}), name.span).type.type;
}

const FunctionSyntax* Interpreter::specialisation_for(const Match& match) {
    for (const FunctionSyntax* syntax : match.function->specialisations) {
        const Inner inner(*this, match.function->scope);
        const TemplateArguments given = evaluate_template_arguments(syntax->name.last());
        bool fits =
            given.size() <= match.arguments.size() && std::equal(given.begin(), given.end(), match.arguments.begin());
        for (size_t i = 0; fits && i < match.parameters.size(); i++) {
            fits = i < syntax->parameters.size() &&
                   resolve_type(*syntax->parameters[i].type).type == match.parameters[i].type;
        }
        if (fits) {
            return syntax;
        }
    }
    return nullptr;
}

std::optional<size_t> Interpreter::pack_length(const WordList& words, Span span) const {
    std::optional<size_t> length;
    for (const std::string_view word : words) {
        if (const Entity entity = scope_->look_up(word); entity.is == Entity::Is::Pack) {
            if (length.value_or(entity.elements.size()) != entity.elements.size()) {
                throw Rejection(span, "the packs that are expanded here differ in length");
            }
            length = entity.elements.size();
        }
    }
    return length;
}

size_t Interpreter::required_pack_length(const WordList& words, Span span) const {
    const std::optional<size_t> length = pack_length(words, span);
    if (!length) {
        throw Rejection(span, "there is no parameter pack here for '...' to expand");
    }
    return *length;
}

void Interpreter::choose_from_packs(const WordList& words, size_t index) {
    for (const std::string_view word : words) {
        if (const Entity entity = scope_->look_up(word);
            entity.is == Entity::Is::Pack && index < entity.elements.size()) {
            scope_->names[word] = entity.elements[index];
        }
    }
}

Value Interpreter::evaluate_fold(const Expression& e) {
    const bool from_left = !pack_length(e.operands[0]->words, e.span);
    const Expression& pattern = *e.operands[from_left ? 1 : 0];
    const Expression& initial = *e.operands[from_left ? 0 : 1];
    const size_t count = required_pack_length(pattern.words, e.span);
    const bool is_logical = e.text == "&&" || e.text == "||";
    Values terms = from_left ? evaluate_all(initial.operands) : Values{};
    for (size_t i = 0; i < count; i++) {
        const bool is_host_test = is_logical && !terms.empty() && terms.back()->type->is_arithmetic();
        if (is_host_test && truth(terms.back()) == (e.text == "||")) {
            return make_bool(e.text == "||", e.span);
        }
        const Inner inner(*this);
        choose_from_packs(pattern.words, i);
        terms.push_back(evaluate(*pattern.operands[0]));
    }
    if (!from_left && !initial.operands.empty()) {
        terms.push_back(evaluate(*initial.operands[0]));
    }
    if (e.text == ",") {
        return terms.empty() ? make(plain_type(Kind::Void), e.span) : terms.back();
    }
    if (is_logical && std::ranges::all_of(terms, [](const Value& term) { return term->type->is_arithmetic(); })) {
        const auto holds = [&](const Value& term) { return truth(term); };
        return make_bool(e.text == "&&" ? std::ranges::all_of(terms, holds) : std::ranges::any_of(terms, holds),
                         e.span);
    }
    if (terms.empty()) {
        throw Rejection(e.span, "an empty pack cannot be folded with '{}'", e.text);
    }
    Value total = from_left ? terms.front() : terms.back();
    for (size_t i = 1; i < terms.size(); i++) {
        total = from_left ? binary(e.text, total, terms[i], e.span)
                          : binary(e.text, terms[terms.size() - 1 - i], total, e.span);
    }
    return total;
}

} // namespace lw::front
