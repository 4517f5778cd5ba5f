#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"

#include <algorithm>

namespace lw::front {
namespace {

/// A closure is kept to the end of the run, so making one costs as much as the memory that it takes.
constexpr int64_t steps_per_closure = 50;

std::optional<int64_t> size_in_bytes(const HostType* type) {
    if (type && type->is(Kind::Array)) {
        const std::optional<int64_t> each = size_in_bytes(type->element());
        int64_t total = 0;
        return each && !__builtin_mul_overflow(*each, type->length, &total) ? std::optional(total) : std::nullopt;
    }
    return type && type->is(Kind::Number) ? std::optional<int64_t>(type->number.bytes()) : std::nullopt;
}

} // namespace

Value Interpreter::evaluate(const Expression& e) {
    spend(e.span);
    switch (e.kind) {
    case Expression::Kind::Number:
        return evaluate_number(e);
    case Expression::Kind::Character:
        return make_number(char_type(), Scalar::from_int(char_type()->number, e.text[0]), e.span);
    case Expression::Kind::String:
        return make_text(Kind::Text, std::string(e.text), e.span);
    case Expression::Kind::Keyword:
        return evaluate_keyword(e);
    case Expression::Kind::Name:
        return evaluate_name(e.name);
    case Expression::Kind::Call:
        return evaluate_call(e);
    case Expression::Kind::Member:
        return evaluate_member(e);
    case Expression::Kind::Index:
        return evaluate_index(e);
    case Expression::Kind::Prefix:
    case Expression::Kind::Postfix:
        return evaluate_unary(e);
    case Expression::Kind::Binary:
        return evaluate_binary(e);
    case Expression::Kind::Conditional:
        return evaluate_conditional(e);
    case Expression::Kind::Cast:
    case Expression::Kind::Construct:
        return evaluate_cast(e);
    case Expression::Kind::Braces:
        return evaluate_braces(e);
    case Expression::Kind::Lambda:
        return evaluate_lambda(e);
    case Expression::Kind::Sizeof:
        return evaluate_sizeof(e);
    case Expression::Kind::Throw:
        break;
    }
    throw Rejection(e.span, "the host code throws an exception here");
}

Values Interpreter::evaluate_all(std::span<const Expression* const> list) {
    Values values;
    values.reserve(list.size());
    for (const Expression* e : list) {
        values.push_back(evaluate(*e));
    }
    return values;
}

Value Interpreter::evaluate_number(const Expression& e) {
    constexpr Type types[] = {Type::signed_int(32),   Type::unsigned_int(32), Type::signed_int(64),
                              Type::unsigned_int(64), Type::floating(32),     Type::floating(64)};
    const Type type = types[static_cast<size_t>(e.number.kind)];
    const Scalar value = type.is_float() ? Scalar::from_double(type, e.number.real)
                                         : Scalar{type, static_cast<int64_t>(e.number.integer)};
    return make_number(number_type(type), value, e.span);
}

Value Interpreter::evaluate_keyword(const Expression& e) {
    if (e.text == "this") {
        return make_pointer(this_object({e.text, e.span}).object, -1, e.span);
    }
    return e.text == "nullptr" ? make(plain_type(Kind::Null), e.span) : make_bool(e.text == "true", e.span);
}

Value Interpreter::this_object(const NamePart& member) const {
    if (!frame_->self) {
        throw Rejection(member.span, "'{}' needs an object, and there is none here", member.text);
    }
    return {frame_->self, member.span, true};
}

Value Interpreter::evaluate_name(const Name& name) {
    const Entity entity = resolve(name);
    Value value = value_of(entity, name.last(), entity.is == Entity::Is::Field ? this_object(name.last()) : Value{});
    value.span = name.span;
    return value;
}

Value Interpreter::value_of(const Entity& entity, const NamePart& name, const Value& self) {
    Value value;
    switch (entity.is) {
    case Entity::Is::Variable:
        if (!entity.object) {
            throw Rejection(name.span, "'{}' is declared, but not defined yet", name.text);
        }
        value = {entity.object, name.span, true, entity.type.is_const};
        break;
    case Entity::Is::Field:
        if (&self->type->definition->scope != entity.scope || entity.field >= std::ssize(self->parts)) {
            throw Rejection(name.span, "'{}' is used before it is initialised, or without its object", name.text);
        }
        value = {self->parts[entity.field], name.span, true, self.is_const || entity.type.is_const};
        break;
    case Entity::Is::Functions:
        if (entity.functions[0]->is_method) {
            throw Rejection(name.span, "'{}' is a method, so it must be called", name.text);
        }
        return make_closure(closures_.emplace_back(Closure{entity.functions}), name.span);
    case Entity::Is::Library:
        return read_library_constant(*entity.api, name, self);
    case Entity::Is::Uncaptured:
        throw Rejection(name.span, "'{}' is not captured by this lambda", name.text)
            .note({}, "start the lambda with [&] or [=]");
    default:
        throw Rejection(name.span, "'{}' is a type or a namespace, not a value", name.text);
    }
    builder_.mention(*value.object, name.span);
    return value;
}

Value Interpreter::evaluate_owner(const Expression& member) {
    Value owner = evaluate(*member.operands[0]);
    if ((member.text == "->") != (owner.kind() == Kind::Pointer)) {
        throw Rejection(member.span, "a member of '{}' is reached with '{}'", owner->type->name,
                        member.text == "->" ? "." : "->");
    }
    if (member.name.parts.size() > 1) {
        throw unsupported(member.name.span, "a qualified name of a member");
    }
    if (owner.kind() == Kind::FuncRef && !has_method(owner, member.name.last().text)) {
        throw Rejection(member.name.span, "a call to a Func has no member '{}'", member.name.last().text)
            .note({}, "a directive follows the Func's bare name, in a statement of its own");
    }
    return member.text == "->" ? dereference(owner, 0, owner.span) : owner;
}

Value Interpreter::evaluate_member(const Expression& e) {
    const Value owner = evaluate_owner(e);
    const NamePart& name = e.name.last();
    Value value = value_of(find_member({.is = Entity::Is::Type, .type = {owner->type}}, name), name, owner);
    value.span = e.span;
    return value;
}

Value Interpreter::evaluate_index(const Expression& e) {
    const Value owner = evaluate(*e.operands[0]);
    Value index = evaluate(*e.operands[1]);
    if (has_method(owner, "operator[]")) {
        return call_method(owner, {"operator[]", e.span}, {std::move(index)}, e.span);
    }
    if (!owner->type->is_sequence() && owner.kind() != Kind::Pointer) {
        throw Rejection(e.span, "'{}' cannot be indexed with square brackets", owner->type->name);
    }
    const int64_t at = to_integer(index);
    Value value = owner.kind() == Kind::Pointer ? dereference(owner, at, e.span) : element(owner, at, e.span);
    const Name& name = e.operands[0]->name;
    if (!name.parts.empty() && builder_.lacks_name(*value.object)) {
        builder_.name(*value.object, fmt::format("{}[{}]", name.last().text, at), e.span);
    }
    builder_.mention(*value.object, e.span);
    return value;
}

Value Interpreter::evaluate_conditional(const Expression& e) {
    const size_t taken = truth(evaluate(*e.operands[0])) ? 1 : 2;
    Value value = evaluate(*e.operands[taken]);
    const Expression& untaken = *e.operands[3 - taken];
    const HostType* other = static_type(untaken);
    if (!other && value.kind() == Kind::Number && untaken.kind != Expression::Kind::Throw) {
        builder_.warn(untaken.span,
                      fmt::format("the type of this is not known without running it, so it is taken to be "
                                  "'{}' like the other value of '?'; a cast would settle it",
                                  value->type->name));
    }
    if (!other || other == value->type) {
        return value;
    }
    value = decay(std::move(value));
    const HostType* type = type_of_choice(value->type, other->is(Kind::GeneratorParam) ? other->element() : other);
    return convert(std::move(value), type);
}

Value Interpreter::evaluate_cast(const Expression& e) {
    const DeclaredType type = resolve_type(*e.type);
    Values operands = evaluate_all(e.operands);
    if (type.is_reference && operands[0]->type == type.type) {
        return operands[0];
    }
    return construct(concrete_type(*e.type), std::move(operands), e.span);
}

Value Interpreter::evaluate_braces(const Expression& e) {
    Value list = make(plain_type(Kind::Braces), e.span);
    list->extra = evaluate_all(e.operands);
    return e.type ? convert(list, concrete_type(*e.type)) : list;
}

Value Interpreter::evaluate_sizeof(const Expression& e) {
    const std::optional<int64_t> size = size_in_bytes(e.type ? concrete_type(*e.type) : static_type(*e.operands[0]));
    if (!size) {
        throw unsupported(e.span, "'sizeof' of anything but numbers and arrays of them");
    }
    return make_number(size_type(), {size_type()->number, *size}, e.span);
}

Value Interpreter::make_closure(Closure& closure, Span span) {
    spend(span, steps_per_closure + 4 * std::ssize(closure.captured.names));
    Value value = make(plain_type(Kind::Callable), span);
    value->extra = &closure;
    return value;
}

/// Takes into the closure what `word` means in the running function, if it means anything there.
void Interpreter::capture(Closure& closure, const FunctionSyntax& lambda, std::string_view word) {
    const Entity* local = nullptr;
    for (const Scope* scope = scope_; scope->is_local && !local; scope = scope->parent) {
        const auto found = scope->names.find(word);
        local = found == scope->names.end() ? nullptr : &found->second;
    }
    if (!local || closure.captured.names.contains(word)) {
        return;
    }
    Entity& entity = closure.captured.names[word] = *local;
    const auto named = std::ranges::find(lambda.captures, word, [](const Capture& c) { return c.name.text; });
    const bool is_named = named != lambda.captures.end();
    if (entity.is != Entity::Is::Variable || !entity.object || entity.is_static ||
        (is_named ? named->by_reference : lambda.default_capture == "&")) {
        return;
    }
    if (is_named || lambda.default_capture == "=") {
        entity.object = copy(*entity.object, lambda.name.span);
        entity.type.is_const = entity.type.is_const || !lambda.is_mutable;
        if (lambda.is_mutable) {
            closure.copied.push_back(word);
        }
    } else if (!entity.type.is_const) {
        entity = {.is = Entity::Is::Uncaptured};
    }
}

Value Interpreter::evaluate_lambda(const Expression& e) {
    const FunctionSyntax& lambda = *e.lambda;
    Closure& closure = closures_.emplace_back();
    closure.lambda = {&lambda, &lambda, &closure.captured};
    closure.functions = {&closure.lambda};
    closure.self = frame_->self;
    for (closure.captured.parent = scope_; closure.captured.parent->is_local;) {
        const Scope* local = std::exchange(closure.captured.parent, closure.captured.parent->parent);
        closure.captured.used.insert(closure.captured.used.begin(), local->used.begin(), local->used.end());
    }
    for (const Capture& named : lambda.captures) {
        if (named.value) {
            const Value value = bind({.is_reference = named.by_reference}, evaluate(*named.value));
            closure.captured.declare(named.name,
                                     {.is = Entity::Is::Variable, .object = value.object, .type = {value->type}});
            if (!named.by_reference) {
                closure.copied.push_back(named.name.text);
            }
        } else if (scope_->look_up(named.name.text).is == Entity::Is::Nothing) {
            throw unknown_name(named.name);
        }
    }
    spend(e.span, std::ssize(lambda.words));
    for (const std::string_view word : lambda.words) {
        capture(closure, lambda, word);
    }
    return make_closure(closure, e.span);
}

} // namespace lw::front
