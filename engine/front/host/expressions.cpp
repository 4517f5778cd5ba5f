#include "engine/front/host/interpreter.h"
#include "engine/front/host/memory/layout.h"
#include "engine/front/host/recovery/advice.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"

#include <algorithm>

namespace lw::front {

Value Interpreter::evaluate(const Expression& e) {
    spend(e.span);
    switch (e.kind) {
    case Expression::Kind::Number:
        return evaluate_number(e);
    case Expression::Kind::Character:
        return make_number(char_type(), Scalar::from_int(char_type()->number, e.text[0]), e.span);
    case Expression::Kind::String:
        return {make_text(Kind::Text, std::string(e.text), e.span).object, e.span, false, true};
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
    case Expression::Kind::Fold:
        return evaluate_fold(e);
    case Expression::Kind::New:
        return evaluate_new(e);
    case Expression::Kind::Delete:
        return evaluate_delete(e);
    case Expression::Kind::Throw:
        evaluate_throw(e);
    case Expression::Kind::Expansion:
    case Expression::Kind::Designated:
        break;
    }
    throw Rejection(e.span, "this can stand only in a list of values");
}

Values Interpreter::evaluate_all(std::span<const Expression* const> list) {
    Values values;
    values.reserve(list.size());
    for (const Expression* e : list) {
        if (e->kind != Expression::Kind::Expansion) {
            values.push_back(evaluate(*e));
            continue;
        }
        for (size_t i = 0, count = required_pack_length(e->words, e->span); i < count; i++) {
            const Inner inner(*this);
            choose_from_packs(e->words, i);
            values.push_back(evaluate(*e->operands[0]));
        }
    }
    return values;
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
    if (const Entity* local =
            name.parts.size() == 1 && !name.global ? scope_->local_variable(name.last().text) : nullptr) {
        return value_of(*local, name.last(), {});
    }
    const Entity entity = resolve(name);
    // A bare `sum` or `min` is more likely a variable that was never declared.
    if (entity.is == Entity::Is::Library && !entity.api->overloads.empty() && !entity.type.type &&
        !name.last().has_arguments && (name.parts.size() > 1 || name.global)) {
        return wrap_library_function(*entity.api, name.span);
    }
    Value value = value_of(entity, name.last(), entity.is == Entity::Is::Field ? this_object(name.last()) : Value{});
    value.span = name.span;
    return value;
}

Value Interpreter::value_of(const Entity& entity, const NamePart& name, const Value& self) {
    Value value;
    switch (entity.is) {
    case Entity::Is::Variable:
        value = {entity.object ? entity.object : link(entity, name), name.span, true, entity.type.is_const};
        value.was_temporary = entity.type.is_rvalue;
        break;
    case Entity::Is::Field: {
        const Ref owner = base_part(self.object, entity.scope->owner);
        if (!owner || entity.field >= std::ssize(owner->parts)) {
            throw Rejection(name.span, "'{}' is used before it is initialised, or without its object", name.text);
        }
        if (owner->type->definition->is_union) {
            choose_field(*owner, entity.field, name.span);
        }
        value = {owner->parts[entity.field], name.span, true,
                 (self.is_const && !entity.type.is_reference) || entity.type.is_const};
        break;
    }
    case Entity::Is::Template:
        return value_of(instantiate(*entity.pattern, evaluate_template_arguments(name), name.span), name, self);
    case Entity::Is::Pack:
        throw Rejection(name.span, "'{}' is a parameter pack, so '...' must expand it", name.text);
    case Entity::Is::Functions:
        if (entity.functions.empty() || entity.functions[0]->is_method) {
            throw Rejection(name.span, "'{}' is a method, so it must be called", name.text);
        }
        return make_closure(closures_.emplace_back(Closure{.functions = entity.functions,
                                                           .template_arguments = evaluate_template_arguments(name)}),
                            name.span);
    case Entity::Is::Library:
        return read_library_constant(*entity.api, name, self.object ? as_library_base(self) : self, entity.type.type);
    case Entity::Is::Uncaptured:
        throw Rejection(name.span, "'{}' is not captured by this lambda", name.text)
            .note({}, "start the lambda with [&] or [=]");
    default:
        throw Rejection(name.span, "'{}' is a type or a namespace, not a value", name.text);
    }
    if (value->is_poisoned) {
        throw FollowOn();
    }
    builder_.mention(*value.object, name.span);
    return value;
}

Value Interpreter::evaluate_owner(const Expression& member) {
    if (const Expression& left = *member.operands[0];
        left.kind == Expression::Kind::Name && !scope_->local_variable(left.name.last().text)) {
        if (const Entity entity = resolve(left.name);
            entity.is == Entity::Is::Namespace || entity.is == Entity::Is::Type || (entity.api && entity.api->type)) {
            throw advice().wrong_separator(
                Rejection(left.span, "'{}' is a type or a namespace, so '::' follows it", left.name.last().text),
                member, "::");
        }
    }
    Value owner = evaluate(*member.operands[0]);
    while (member.text == "->" && owner.kind() == Kind::Class && has_method(owner, "operator->")) {
        owner = call_method(owner, {"operator->", member.span}, {}, member.span);
    }
    owner = member.text == "->" ? decay_array(std::move(owner)) : owner;
    if ((member.text == "->") != (owner.kind() == Kind::Pointer)) {
        const std::string_view right = member.text == "->" ? "." : "->";
        throw advice().wrong_separator(
            Rejection(member.span, "a member of '{}' is reached with '{}'", owner->type->name, right), member, right);
    }
    if (owner.kind() == Kind::FuncRef && !has_method(owner, member.name.last().text)) {
        throw Rejection(member.name.span, "a call to a Func has no member '{}'", member.name.last().text)
            .note({}, "a directive follows the Func's bare name, in a statement of its own");
    }
    owner = member.text == "->" ? dereference(owner, 0, owner.span) : owner;
    const HostType* base = member.name.parts.size() > 1 ? resolve_qualifier(member.name).type.type : nullptr;
    return base ? convert(std::move(owner), base) : owner;
}

Value Interpreter::evaluate_member(const Expression& e) {
    const Value owner = evaluate_owner(e);
    const NamePart& name = e.name.last();
    Value value = value_of(find_member({.is = Entity::Is::Type, .type = {owner->type}}, name), name, owner);
    value.span = e.span;
    return value;
}

Value Interpreter::evaluate_index(const Expression& e) {
    Value owner = evaluate(*e.operands[0]);
    const Value index = evaluate(*e.operands[1]);
    const bool is_plain = (owner.kind() == Kind::Vector || owner.kind() == Kind::Array) && index.kind() == Kind::Number;
    owner = is_plain || has_method(owner, "operator[]") ? owner : as_library_base(decay(owner));
    Value value;
    if (!is_plain && has_method(owner, "operator[]")) {
        value = call_method(owner, {"operator[]", e.span}, {index}, e.span);
    } else if (converts_in_halide(owner->type, plain_type(Kind::Func)) || owner.kind() == Kind::Func ||
               owner.kind() == Kind::Buffer) {
        const std::string_view name =
            e.operands[0]->name.parts.empty() ? std::string_view(owner->type->name) : e.operands[0]->name.last().text;
        const Rejection rejection(
            e.span, "'{}' takes its coordinates in one pair of parentheses, not in square brackets", name);
        throw advice().wrong_brackets(rejection, e);
    } else if (is_symbolic(index->type)) {
        throw Advice::host_index(index);
    } else if (owner.kind() == Kind::Pointer) {
        value = dereference(owner, to_integer(index), e.span);
    } else if (owner->type->is_sequence() || owner->type->is_textual()) {
        value = element(owner, to_integer(index), e.span);
    } else {
        throw Rejection(e.span, "'{}' cannot be indexed with square brackets", owner->type->name);
    }
    const Name& name = e.operands[0]->name;
    const bool has_plain_index = index->type->is_textual() || index.kind() == Kind::Number;
    if (e.span && !name.parts.empty() && has_plain_index && builder_.lacks_name(*value.object)) {
        builder_.name(*value.object,
                      fmt::format("{}[{}]", name.last().text,
                                  index->type->is_textual() ? index->text : std::to_string(index->number.payload)),
                      e.span);
    }
    builder_.mention(*value.object, e.span);
    return value;
}

Value Interpreter::evaluate_conditional(const Expression& e) {
    const Value condition = evaluate(*e.operands[0]);
    if (is_symbolic(condition->type)) {
        throw advice().host_choice(e, condition);
    }
    const size_t taken = truth(condition) ? 1 : 2;
    Value value = evaluate(*e.operands[taken]);
    const Expression& untaken = *e.operands[3 - taken];
    const HostType* other = static_type(untaken);
    if (!other && value.kind() == Kind::Number && untaken.kind != Expression::Kind::Throw && e.span && failures_ == 0) {
        builder_.warn(untaken.span,
                      fmt::format("the type of this is not known without running it, so it is taken to be "
                                  "'{}' like the other value of '?'; a cast would settle it",
                                  value->type->name));
    }
    // Expr is what `static_type` takes any call of a Func, or of the library on Exprs, to give, which may be wrong.
    const bool is_guessed =
        other == plain_type(Kind::Expr) && (value.kind() == Kind::FuncRef || rank(value, other) == Rank::None);
    if (!other || other == value->type || is_guessed) {
        return value;
    }
    value = decay(std::move(value));
    const HostType* type = type_of_choice(value->type, other->is(Kind::GeneratorParam) ? other->element() : other);
    return convert(std::move(value), type);
}

Value Interpreter::evaluate_cast(const Expression& e) {
    const DeclaredType type = resolve_type(*e.type);
    Values operands = evaluate_all(e.operands);
    const HostType* to = concrete_type(*e.type);
    if (to->is(Kind::Void)) {
        return make(to, e.span);
    }
    if (to->is(Kind::Number) && operands.size() == 1 && is_symbolic(operands[0]->type)) {
        throw advice().host_cast(e.span, operands[0], to);
    }
    if (type.is_reference && operands.size() == 1 &&
        (operands[0]->type == to || (operands[0].kind() == Kind::Class && to->is(Kind::Class)))) {
        Value value = operands[0]->type == to ? operands[0] : cast_down(operands[0], to, false, e.span);
        value.is_const = type.is_const || (value.is_const && e.text == "static_cast");
        value.is_expiring = type.is_rvalue;
        value.is_lvalue = !type.is_rvalue;
        return value;
    }
    if (type.is_reference && !type.is_rvalue && e.text != "static_cast" && operands.size() == 1 &&
        operands[0].is_lvalue && to->is(Kind::Number) && operands[0].kind() == Kind::Number) {
        return read_overlay(operands[0].object, 0, to, e.span);
    }
    const auto points_to_class = [](const HostType* pointer) {
        return pointer->is(Kind::Pointer) && pointer->element()->is(Kind::Class);
    };
    if (operands.size() == 1 && points_to_class(to) && points_to_class(operands[0]->type) &&
        e.text != "reinterpret_cast") {
        const Value target = truth(operands[0]) ? cast_down(dereference(operands[0], 0, e.span), to->element(),
                                                            e.text == "dynamic_cast", e.span)
                                                : Value{};
        return !target.object            ? make(to, e.span)
               : operands[0]->type == to ? operands[0]
                                         : make_pointer(target.object, -1, e.span);
    }
    if (operands.size() == 1 && to->is(Kind::Pointer) && operands[0]->type->is_c_array() &&
        rank(operands[0], to) == Rank::None) {
        operands[0] = make_pointer(flat_view(operands[0]), 0, e.span);
    }
    if (operands.size() == 1 && operands[0].kind() == Kind::Number && to->is(Kind::Number)) {
        warn_if_unset(*operands[0].object, operands[0].span);
        return make_number(to, operands[0]->number, e.span);
    }
    return construct(to, std::move(operands), e.span);
}

Value Interpreter::evaluate_braces(const Expression& e) {
    Value list = make(plain_type(Kind::Braces), e.span);
    std::vector<const Expression*> elements = e.operands;
    if (std::ranges::all_of(elements,
                            [](const Expression* element) { return element->kind == Expression::Kind::Designated; })) {
        for (const Expression*& element : elements) {
            list->parts.push_back(make_text(Kind::Text, std::string(element->text), element->span).object);
            element = element->operands[0];
        }
    }
    list->extra = evaluate_all(elements);
    if (!e.type) {
        return list;
    }
    const Name& name = e.type->name;
    const Entity entity = e.type->kind == TypeSyntax::Kind::Named ? resolve(name) : Entity{};
    const bool is_deduced = entity.is != Entity::Is::Nothing && lacks_arguments(entity, name.last());
    return convert(list, is_deduced ? deduce_class(entity, name.last(), list->as<Values>()) : concrete_type(*e.type));
}

Value Interpreter::evaluate_sizeof(const Expression& e) {
    if (e.text == "...") {
        const auto length = static_cast<int64_t>(required_pack_length({e.name.last().text}, e.span));
        return make_number(size_type(), {size_type()->number, length}, e.span);
    }
    const HostType* type = e.type ? concrete_type(*e.type) : static_type(*e.operands[0]);
    if (!type && failures_ > 0) {
        throw FollowOn();
    }
    if (!type) {
        throw unsupported(e.span, "'sizeof' of such an expression");
    }
    Layout layout = layout_of(type, e.span);
    layout.size =
        !e.type && e.operands[0]->kind == Expression::Kind::String ? std::ssize(e.operands[0]->text) + 1 : layout.size;
    return make_number(size_type(), {size_type()->number, e.text == "alignof" ? layout.alignment : layout.size},
                       e.span);
}

} // namespace lw::front
