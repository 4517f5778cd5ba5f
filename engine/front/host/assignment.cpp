// `=`, and the operators that combine it with another.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/halide_values.h"

namespace lw::front {
namespace {

void require_assignable(const Value& target) {
    if (!target.is_lvalue && target->expr && target->expr->op == Op::Load) {
        throw Rejection(target.span, "a pipeline cannot write to its inputs, nor to a Buffer")
            .note({}, "define a Func or an Output instead");
    }
    if (target.kind() == Kind::GeneratorParam) {
        throw Rejection(target.span, "a GeneratorParam gets its value from outside, so it cannot be changed")
            .note({}, "copy it to a variable");
    }
    if (!target.is_lvalue || target.is_const) {
        throw Rejection(target.span, "this is {}, so it cannot be changed",
                        target.is_lvalue ? "constant" : "no variable");
    }
}

} // namespace

/// `std::tie(a, b) = value`.
Value Interpreter::assign_tied(const Value& target, const Value& value, Span span) {
    if (value.kind() != Kind::Pair || value->parts.size() != target->parts.size()) {
        throw Rejection(value.span, "expected a pair or tuple of {} values, but this is '{}'", target->parts.size(),
                        value->type->name);
    }
    for (size_t i = 0; i < target->parts.size(); i++) {
        if (!target->parts[i]->type->is(Kind::Null)) {
            assign({target->parts[i], span, true}, value.part(i, value.span), span);
        }
    }
    return target;
}

Value Interpreter::assign(const Value& target, Value value, Span span) {
    span = placed(span);
    if (target.kind() == Kind::Pair && target->type->owners[0] == "tie") {
        return assign_tied(target, value, span);
    }
    if (target.kind() == Kind::FuncRef || target.kind() == Kind::Output) {
        return halide_assign(*this, builder_, "", target, std::move(value), span);
    }
    if (target.kind() == Kind::Class && has_method(target, "operator=")) {
        // A class that declares others still has its own assignment, and does not inherit that of a base.
        const Overloads overloads = methods(target, {"operator=", span});
        const std::optional<Match> match = best_match(overloads, {value});
        const bool is_own = match && match->function && match->function->owner == target->type;
        if (is_own && (value->type != target->type || match->parameters[0].type == target->type)) {
            return invoke(*match, overloads, {std::move(value)}, span);
        }
    }
    require_assignable(target);
    const Ref source = own(convert(std::move(value), target->type));
    overwrite(*target.object, *source);
    return target;
}

Value Interpreter::compound_assign(std::string_view op, const Value& target, Value value, Span span) {
    if (target->type->definition || value->type->definition) {
        if (std::optional<Value> result = overloaded_operator(op, {target, value}, span)) {
            return *result;
        }
    }
    if (const Value base = as_library_base(target); base->type != target->type) {
        return compound_assign(op, base, std::move(value), span);
    }
    span = placed(span);
    op.remove_suffix(1);
    if (target.kind() != Kind::FuncRef) {
        require_assignable(target);
    }
    if (target.kind() == Kind::FuncRef || target.kind() == Kind::Expr) {
        return halide_assign(*this, builder_, op, target, std::move(value), span);
    }
    return assign(target, binary(op, target, std::move(value), span), span);
}

/// The characters of a string are no objects, so `text[i] = c` is a case of its own.
Value Interpreter::assign_character(const Expression& e, Value value) {
    const Value text = evaluate(*e.operands[0]->operands[0]);
    const int64_t index = to_integer(evaluate(*e.operands[0]->operands[1]));
    require_assignable(text);
    const Value character = bind({}, element(text, index, e.span));
    Value result = e.text == "=" ? assign(character, std::move(value), e.span)
                                 : compound_assign(e.text, character, std::move(value), e.span);
    if (index < std::ssize(text->text)) {
        text->text[index] = static_cast<char>(character->number.payload);
    }
    return result;
}

} // namespace lw::front
