// The types of expressions that are not run: the other value of `?:`, the right side of `&&`, `decltype` and `sizeof`.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/halide_values.h"
#include "engine/front/syntax/preprocessor.h"

#include <algorithm>
#include <numeric>

namespace lw::front {
namespace {

const HostType* decayed(const HostType* type) {
    return type && type->is(Kind::GeneratorParam) ? type->element() : type;
}

bool is_staged(const HostType* type) {
    return type && is_symbolic(type);
}

/// Through a pointer, or one of the library's classes that stand for one.
const HostType* pointed_to(const HostType* type) {
    if (type && (type->is(Kind::Pointer) || type->is_c_array())) {
        return type->element();
    }
    const bool wraps = type && type->definition && type->definition->origin &&
                       !type->definition->origin->first->name.span &&
                       type->definition->scope.find("operator->").is == Entity::Is::Functions;
    if (!wraps) {
        return nullptr;
    }
    const HostType* held = type->definition->arguments[0].type;
    return type->name.starts_with("reverse_iterator") ? pointed_to(held) : held;
}

/// That of all of them, if they are known and agree.
const HostType* agreed_type(const std::vector<const HostType*>& types) {
    return !types.empty() && std::ranges::count(types, types[0]) == std::ssize(types) ? types[0] : nullptr;
}

const HostType* result_of_calling(const HostType* callee) {
    if (callee && callee->is(Kind::Callable) && !callee->arguments.empty()) {
        return callee->element();
    }
    const bool is_read = callee && (callee->is(Kind::Func) || converts_in_halide(callee, plain_type(Kind::Func)));
    return is_read ? plain_type(Kind::Expr) : nullptr;
}

/// Of the functions whose result does not depend on their arguments.
const HostType* result_of_standard(std::string_view name) {
    constexpr std::pair<std::string_view, std::string_view> results[] = {
        {"size", "size_t"},       {"strlen", "size_t"},     {"lround", "int64_t"},
        {"lroundf", "int64_t"},   {"llround", "int64_t"},   {"lrint", "int64_t"},
        {"stol", "int64_t"},      {"atol", "int64_t"},      {"stof", "float"},
        {"stod", "double"},       {"atof", "double"},       {"strcmp", "int"},
        {"toupper", "int"},       {"tolower", "int"},       {"isnan", "bool"},
        {"isinf", "bool"},        {"isfinite", "bool"},     {"getenv", "text"},
        {"__builtin_clz", "int"}, {"__builtin_ctz", "int"}, {"__builtin_popcount", "int"}};
    const auto found = std::ranges::find(results, name, &std::pair<std::string_view, std::string_view>::first);
    return found == std::end(results) ? nullptr : type_named(found->second);
}

const HostType* result_of_method(const HostType* owner, std::string_view name) {
    if (owner->is(Kind::GeneratorParam) ||
        (owner->is_sequence() && (name == "at" || name == "front" || name == "back"))) {
        return owner->element();
    }
    if (name == "at" && (owner->is_textual() || (owner->is(Kind::Map) && owner->element()->is(Kind::Pair)))) {
        return owner->is_textual() ? char_type() : owner->element()->arguments.back();
    }
    if (owner->is(Kind::Limits)) {
        return owner->element();
    }
    if (owner->is(Kind::Buffer) || owner->is(Kind::BufferDimension)) {
        constexpr std::string_view measures[] = {"width",  "height", "channels", "left",   "right", "top",
                                                 "bottom", "min",    "max",      "extent", "stride"};
        if (name == "dim" || std::ranges::count(measures, name) != 0) {
            return name == "dim" ? plain_type(Kind::BufferDimension) : int_type();
        }
    }
    if (owner->is(Kind::String) && (name == "front" || name == "back" || name == "substr" || name == "c_str")) {
        return name == "substr" ? owner : name == "c_str" ? plain_type(Kind::Text) : char_type();
    }
    if (name == "size" || name == "length" || name == "count" || (owner->is(Kind::String) && name.find("find") <= 1)) {
        return size_type();
    }
    if (name == "natural_vector_size" || name == "dimensions" || name == "bits" || name == "bytes") {
        return int_type();
    }
    if (name.starts_with("is_") || name.starts_with("has_") || name == "defined" || name == "empty") {
        return number_type(Type::boolean());
    }
    const bool has_shape = owner->is(Kind::ImageParam) || owner->is(Kind::Output) ||
                           owner->is(Kind::OutputImageParam) || owner->is(Kind::Dimension) || owner->is(Kind::RVar);
    if (has_shape && name == "dim") {
        return plain_type(Kind::Dimension);
    }
    constexpr std::string_view sizes[] = {"width",  "height", "channels", "left",   "right", "top",
                                          "bottom", "min",    "max",      "extent", "stride"};
    return has_shape && std::ranges::count(sizes, name) != 0 ? plain_type(Kind::Expr) : nullptr;
}

} // namespace

bool Interpreter::has_ill_formed_result(const Match& match, const Values& args) {
    const FunctionSyntax& syntax = *match.function->declaration;
    if (syntax.template_parameters.empty() || !syntax.result || syntax.result->kind != TypeSyntax::Kind::Decltype ||
        syntax.is_variadic()) {
        return false;
    }
    const Inner inner(*this);
    for (size_t i = 0; i < args.size(); i++) {
        if (const Name& name = syntax.parameters[i].name; !name.parts.empty()) {
            const HostType* type = match.parameters[i].type;
            scope_->names[name.last().text] = {.is = Entity::Is::Variable, .type = {type ? type : args[i]->type}};
        }
    }
    const Temporarily so_far(is_ill_formed_, false);
    static_type(*syntax.result->operand);
    return is_ill_formed_;
}

const HostType* Interpreter::static_type_of_operator(std::string_view op, const HostType* first,
                                                     std::span<const Expression* const> operands) {
    const std::string name = fmt::format("operator{}", op);
    const Temporarily undecided(is_ill_formed_, false);
    const Entity method = first->is(Kind::Class) ? first->definition->scope.find(name) : Entity{};
    if (const HostType* type =
            method.functions.empty() ? nullptr : static_result({.functions = method.functions}, operands.subspan(1));
        type && !is_ill_formed_) {
        return type;
    }
    is_ill_formed_ = false;
    Overloads overloads{.name = {name}, .functions = scope_->look_up(name).functions};
    std::erase_if(overloads.functions, [](const Function* function) { return function->is_method; });
    const HostType* type = static_result(overloads, operands);
    return is_ill_formed_ ? nullptr : type;
}

const HostType* Interpreter::static_type_of_binary(const Expression& e) {
    const HostType* left = decayed(static_type(*e.operands[0]));
    const int level = precedence({.kind = Token::Kind::Punctuation, .text = e.text});
    if (e.text == ".*") {
        return nullptr;
    }
    if (level == 0) {
        return e.text == "," ? static_type(*e.operands[1]) : left;
    }
    const HostType* right = decayed(static_type(*e.operands[1]));
    if (left && right && (left->is(Kind::Class) || right->is(Kind::Class))) {
        if (const HostType* type = static_type_of_operator(e.text, left, e.operands)) {
            return type;
        }
    }
    if (left && right && e.text == "+" && (left->is(Kind::String) || right->is(Kind::String))) {
        return plain_type(Kind::String);
    }
    if (is_staged(left) || is_staged(right)) {
        return plain_type(Kind::Expr);
    }
    if (left && left->is(Kind::Pointer) && right && (e.text == "+" || e.text == "-")) {
        return right->is(Kind::Pointer) ? number_type(Type::signed_int(64)) : left;
    }
    if (!left || !right || left->is(Kind::Class) || right->is(Kind::Class)) {
        return nullptr;
    }
    if (!left->is_arithmetic() || !right->is_arithmetic()) {
        return level == 6 || level == 7 ? number_type(Type::boolean()) : nullptr;
    }
    if (level <= 2 || level == 6 || level == 7) {
        return number_type(Type::boolean());
    }
    return level == 8 ? promoted_type(left) : common_type(left, right);
}

const HostType* Interpreter::declared_result(const std::vector<Function*>& functions) {
    std::vector<const HostType*> types;
    for (const Function* function : functions) {
        const Inner inner(*this, function->scope);
        types.push_back(resolve_type(*function->declaration->result).type);
    }
    return agreed_type(types);
}

void Interpreter::list_returned(const Statement* statement, std::vector<const HostType*>& types) {
    if (!statement) {
        return;
    }
    spend(statement->span);
    if (const auto* result = statement->as<Statement::Return>()) {
        const HostType* type = result->value ? static_type(*result->value) : plain_type(Kind::Void);
        // One that is not known may be the call of the function itself, and has the type of the others anyway.
        if (type) {
            types.push_back(type);
        }
    } else if (const auto* variables = statement->as<Statement::Variables>()) {
        for (const Declarator& variable : variables->declarators) {
            const HostType* type = resolve_type(*variable.type).type;
            const std::vector<const Expression*>& given = variable.initializer.arguments;
            type = type || given.size() != 1 || !variable.bindings.empty() ? type : static_type(*given[0]);
            for (const NamePart& name : variable.bindings.empty() ? variable.name.parts : variable.bindings) {
                scope_->names[name.text] = {.is = Entity::Is::Variable, .type = {type}};
            }
        }
    } else if (const auto* branch = statement->as<Statement::If>();
               branch && !branch->init && !branch->condition.declaration) {
        list_returned(branch->then, types);
        list_returned(branch->otherwise, types);
    } else if (const auto* block = statement->as<Statement::Block>()) {
        const Inner inner(*this);
        for (const Statement* each : block->body) {
            list_returned(each, types);
        }
    } else if (statement->as<Statement::Alias>()) {
        execute(*statement);
    }
}

const HostType* Interpreter::static_result(Overloads overloads, std::span<const Expression* const> operands) {
    Values args;
    for (const Expression* operand : operands) {
        const HostType* type = static_type(*operand);
        if (operand->kind == Expression::Kind::Expansion) {
            for (size_t i = 0, count = required_pack_length(operand->words, operand->span); i < count; i++) {
                const Inner inner(*this);
                choose_from_packs(operand->words, i);
                const HostType* each = static_type(*operand->operands[0]);
                if (!each) {
                    return declared_result(overloads.functions);
                }
                args.push_back({make(each, operand->span).object, operand->span, true});
            }
            continue;
        }
        if (!type) {
            return declared_result(overloads.functions);
        }
        args.push_back({make(type, operand->span).object, operand->span, true});
    }
    add_associated_overloads(args, overloads);
    const std::optional<Match> match = best_match(overloads, args);
    if (!match) {
        is_ill_formed_ = true;
        return std::ranges::any_of(args, [](const Value& arg) { return is_staged(arg->type); })
                   ? nullptr
                   : declared_result(overloads.functions);
    }
    const Function& function = *match->function;
    const Inner inner(*this, function.scope);
    scope_->names.insert(match->bindings.begin(), match->bindings.end());
    const FunctionSyntax& syntax = function.definition ? *function.definition : *function.declaration;
    for (size_t i = 0; i < syntax.parameters.size(); i++) {
        const Declarator& parameter = syntax.parameters[i];
        if (!parameter.expanded.empty() && !parameter.name.parts.empty()) {
            Entity& pack = scope_->names[parameter.name.last().text] = {.is = Entity::Is::Pack};
            for (size_t rest = i; rest < args.size(); rest++) {
                pack.elements.push_back({.is = Entity::Is::Variable, .type = {args[rest]->type}});
            }
            continue;
        }
        const HostType* type = i < args.size() ? match->parameters[i].type : resolve_type(*parameter.type).type;
        if (!parameter.name.parts.empty()) {
            type = type || i >= args.size() ? type : args[i]->type;
            scope_->names[parameter.name.last().text] = {.is = Entity::Is::Variable, .type = {type}};
        }
    }
    const HostType* declared = result_type(syntax).type;
    if (declared || std::ranges::count(typing_, &function) != 0) {
        return declared;
    }
    std::vector<const Function*> deeper = typing_;
    deeper.push_back(&function);
    const Temporarily in_function(typing_, deeper);
    std::vector<const HostType*> types;
    list_returned(syntax.body, types);
    return agreed_type(types);
}

const HostType* Interpreter::static_type_of_call(const Expression& e) {
    const Expression& callee = *e.operands[0];
    const std::span<const Expression* const> operands = std::span(e.operands).subspan(1);
    const auto result_of = [&](const std::vector<Function*>& functions, TemplateArguments given = {}) {
        return static_result({.functions = functions, .template_arguments = std::move(given)}, operands);
    };
    const auto called = [&](const HostType* type) {
        if (type && type->is(Kind::Class) && !type->definition->scope.find("operator()").functions.empty()) {
            return result_of(type->definition->scope.find("operator()").functions);
        }
        const auto is_number = [&](const Expression* operand) {
            const HostType* index = decayed(static_type(*operand));
            return index && index->is_arithmetic();
        };
        if (type && type->is(Kind::Buffer) && !type->arguments.empty() && std::ranges::all_of(operands, is_number)) {
            return type->element();
        }
        return result_of_calling(library_base(type) ? library_base(type) : type);
    };
    if (callee.kind == Expression::Kind::Member) {
        const NamePart& name = callee.name.last();
        const HostType* owner = static_type(*callee.operands[0]);
        owner = callee.text == "->" ? pointed_to(owner) : owner;
        if (owner && owner->is_container() && (name.text == "rbegin" || name.text == "rend")) {
            const Entity reversed = usable(standard_->find("reverse_iterator"));
            return instantiate(*reversed.pattern, {{types_.iterator_of(owner->element())}}, name.span).type.type;
        }
        if (owner && owner->is_container() &&
            (name.text.ends_with("_bound") || name.text == "begin" || name.text == "end" || name.text == "find" ||
             name.text == "data")) {
            return types_.iterator_of(owner->element());
        }
        if (owner && !(owner->definition ? owner->definition->scope.find(name.text).is != Entity::Is::Nothing
                                         : find_api(owner->owners, name.text) != nullptr)) {
            is_ill_formed_ = true;
            return nullptr;
        }
        if (!owner || !owner->is(Kind::Class)) {
            return owner ? result_of_method(owner, name.text) : nullptr;
        }
        const Entity member = owner->definition->scope.find(name.text);
        return member.api         ? result_of_method(library_base(owner) ? library_base(owner) : owner, name.text)
               : member.type.type ? called(member.type.type)
                                  : result_of(member.functions, evaluate_template_arguments(name));
    }
    if (callee.kind != Expression::Kind::Name) {
        return called(static_type(callee));
    }
    const Entity entity = resolve(callee.name);
    if (entity.is == Entity::Is::Type || entity.pattern || (entity.is == Entity::Is::Library && entity.api->type)) {
        return as_type(entity, callee.name.last()).type;
    }
    if (entity.object && entity.object->type == plain_type(Kind::Callable)) {
        return entity.object->extra.has_value() ? result_of(entity.object->as<Closure*>()->functions) : nullptr;
    }
    if (entity.is != Entity::Is::Library) {
        return entity.type.type ? called(entity.type.type)
                                : result_of(entity.functions, evaluate_template_arguments(callee.name.last()));
    }
    const std::string_view name = entity.api->name;
    if (entity.api->owner == "std" && operands.size() == 1 && (name == "move" || name == "forward" || name == "get")) {
        const HostType* type = static_type(*operands[0]);
        const TemplateArguments given = evaluate_template_arguments(callee.name.last());
        if (name != "get" || !type || given.size() != 1) {
            return name == "get" ? nullptr : type;
        }
        const size_t index = type->is(Kind::Array) ? 0 : given[0].number;
        return given[0].type ? given[0].type : index < type->arguments.size() ? type->arguments[index] : nullptr;
    }
    if (entity.api->owner == "std" && (name == "make_pair" || name == "make_tuple")) {
        std::vector<const HostType*> types;
        for (const Expression* operand : operands) {
            types.push_back(decayed(static_type(*operand)));
        }
        return std::ranges::count(types, nullptr) != 0 ? nullptr : types_.tuple_of(name.substr(5), types);
    }
    if (entity.api->owner == "std" && !callee.name.last().arguments.empty() &&
        (name == "min" || name == "max" || name == "clamp")) {
        return evaluate_template_argument(callee.name.last().arguments[0]).type;
    }
    if (const HostType* type =
            entity.api->owner == "std" || entity.api->owner == "C" ? result_of_standard(name) : nullptr) {
        return type;
    }
    if (entity.type.type) {
        return result_of_method(entity.type.type, callee.name.last().text);
    }
    std::vector<const HostType*> args;
    for (const Expression* operand : std::span(e.operands).subspan(1)) {
        args.push_back(decayed(static_type(*operand)));
    }
    const bool is_mixed = args.size() == 2 && args[0] && args[1] && args[0] != args[1] && args[0]->is_arithmetic() &&
                          args[1]->is_arithmetic();
    if (is_mixed && entity.api->owner == "std" && name != "ldexp") {
        args[0] = number_type(Type::floating(64));
    }
    return std::ranges::any_of(args, is_staged) ? plain_type(Kind::Expr)
                                                : library_result_type(*entity.api, args.empty() ? nullptr : args[0]);
}

const HostType* Interpreter::static_type_of_fold(const Expression& e) {
    std::vector<const HostType*> types;
    for (const Expression* side : e.operands) {
        for (size_t i = 0, count = pack_length(side->words, e.span).value_or(side->operands.size()); i < count; i++) {
            const Inner inner(*this);
            choose_from_packs(side->words, i);
            types.push_back(static_type(*side->operands[0]));
        }
    }
    if (std::ranges::any_of(types, is_staged)) {
        return plain_type(Kind::Expr);
    }
    if (!std::ranges::all_of(types, [](const HostType* type) { return type && type->is_arithmetic(); })) {
        return nullptr;
    }
    if (e.text == "&&" || e.text == "||") {
        return number_type(Type::boolean());
    }
    return types.empty()   ? nullptr
           : e.text == "," ? types.back()
                           : std::accumulate(types.begin() + 1, types.end(), types[0], common_type);
}

const HostType* Interpreter::static_type(const Expression& e) {
    spend(e.span);
    const auto operand = [&](size_t index) { return static_type(*e.operands[index]); };
    // What has only to parse may name things that do not exist.
    try {
        switch (e.kind) {
        case Expression::Kind::Number:
        case Expression::Kind::Character:
        case Expression::Kind::String:
        case Expression::Kind::Keyword:
        case Expression::Kind::Sizeof:
            return evaluate(e)->type;
        case Expression::Kind::Name: {
            const Entity entity = resolve(e.name);
            if (entity.pattern || (entity.is == Entity::Is::Library && entity.api->constant)) {
                return evaluate(e)->type;
            }
            return entity.is == Entity::Is::Variable || entity.is == Entity::Is::Field ? entity.type.type : nullptr;
        }
        case Expression::Kind::Cast:
        case Expression::Kind::Construct:
        case Expression::Kind::Braces:
            return e.type ? resolve_type(*e.type).type : nullptr;
        case Expression::Kind::Member: {
            const HostType* owner = e.text == "->" ? pointed_to(operand(0)) : operand(0);
            if (owner && (owner->is(Kind::Pair) || owner->is(Kind::Range))) {
                return e.name.last().text == "second" ? owner->arguments.back() : owner->element();
            }
            if (owner && (owner->is(Kind::Class) || owner->is(Kind::Number))) {
                const Entity member = owner->definition ? owner->definition->scope.find(e.name.last().text) : Entity{};
                is_ill_formed_ = is_ill_formed_ || member.is == Entity::Is::Nothing;
                return member.type.type;
            }
            return owner && owner->is(Kind::RDom) ? plain_type(Kind::RVar) : nullptr;
        }
        case Expression::Kind::Index: {
            const HostType* owner = operand(0);
            if (owner && owner->is(Kind::Class)) {
                return declared_result(owner->definition->scope.find("operator[]").functions);
            }
            if (owner && (owner->is(Kind::Map) || owner->is_textual())) {
                return result_of_method(owner, "at");
            }
            return owner && (owner->is_sequence() || owner->is(Kind::Pointer)) ? owner->element() : nullptr;
        }
        case Expression::Kind::Prefix:
        case Expression::Kind::Postfix: {
            const HostType* type = decayed(operand(0));
            if (!type || e.text == "&" || e.text == "*") {
                return !type ? nullptr : e.text == "*" ? pointed_to(type) : types_.pointer_to(type);
            }
            if (!type->is_arithmetic()) {
                return is_staged(type) ? plain_type(Kind::Expr) : nullptr;
            }
            return e.text == "!" ? number_type(Type::boolean()) : e.text.size() == 2 ? type : promoted_type(type);
        }
        case Expression::Kind::Binary:
            return static_type_of_binary(e);
        case Expression::Kind::Conditional:
            return type_of_choice(decayed(operand(1)), decayed(operand(2)));
        case Expression::Kind::Fold:
            return static_type_of_fold(e);
        case Expression::Kind::New:
            return types_.iterator_of(e.type->kind == TypeSyntax::Kind::Array ? concrete_type(*e.type->element)
                                                                              : concrete_type(*e.type));
        case Expression::Kind::Call:
            return static_type_of_call(e);
        default:
            return nullptr;
        }
    } catch (const Fatal&) {
        throw;
    } catch (const Rejection&) {
        return nullptr;
    }
}

const HostType* Interpreter::type_of_choice(const HostType* a, const HostType* b) {
    if (!a || !b || a == b) {
        return a ? a : b;
    }
    if (a->is_arithmetic() && b->is_arithmetic()) {
        return common_type(a, b);
    }
    if (is_staged(a) || is_staged(b)) {
        return plain_type(Kind::Expr);
    }
    return a->is(Kind::Text) && b->is(Kind::String) ? b : a;
}

} // namespace lw::front
