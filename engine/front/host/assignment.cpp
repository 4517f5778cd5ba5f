// `=`, and the operators that combine it with another.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"

#include <functional>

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
    // The assignment of a class is a method, and so can be called on a temporary, whose fields may stand for Funcs.
    if ((!target.is_lvalue && target.kind() != Kind::Class) || target.is_const) {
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
        const bool takes_own = is_own && match->parameters[0].type == target->type;
        // A template, or a move that is given a variable, does not replace the assignment that every class has.
        const bool replaces = takes_own && !(match->parameters[0].is_rvalue && value.is_lvalue) &&
                              (match->function->declaration->template_parameters.empty() ||
                               (match->parameters[0].is_reference && !match->parameters[0].is_const));
        if (is_own && (value->type != target->type || replaces)) {
            return invoke(*match, overloads, {std::move(value)}, span);
        }
    }
    require_assignable(target);
    value = convert(std::move(value), target->type);
    if (target.kind() == Kind::Number || target.kind() == Kind::Enum) {
        warn_if_unset(*value.object, value.span);
        store(*target.object, value->number, span);
    } else if (target.kind() == Kind::Class && !target->type->definition->is_union) {
        assign_fields(target, value, span);
    } else if (target.object != value.object) {
        overwrite(*target.object, *own(std::move(value)));
    }
    return target;
}

void Interpreter::assign_fields(const Value& target, const Value& source, Span span) {
    const bool moves = !source.is_lvalue && !source.is_const && !target->type->definition->never_moves;
    const std::function<void(const Value&, const Value&)> assign_parts = [&](const Value& to, const Value& from) {
        to->is_poisoned = from->is_poisoned;
        for (size_t i = 0; i < std::min(to->parts.size(), from->parts.size()); i++) {
            spend(span);
            const Value part{to->parts[i], span, true};
            const Value given{from->parts[i], source.span, !moves, false, moves && source.is_expiring};
            if (part.kind() == Kind::Array) {
                assign_parts(part, given);
            } else if (part.kind() == Kind::Output || part.kind() == Kind::GeneratorParam ||
                       part->type != given->type) {
                overwrite(*part.object, *own(given));
            } else {
                assign(part, given, span);
            }
        }
    };
    assign_parts(target, source);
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
    if (op == "+" && target.kind() == Kind::String && (value->type->is_textual() || value->type == char_type())) {
        spend(span, std::ssize(value->text) / 8);
        target->text +=
            value->type->is_textual() ? value->text : std::string(1, static_cast<char>(value->number.payload));
        return target;
    }
    return assign(target, binary(op, target, std::move(value), span), span);
}

Value Interpreter::evaluate_assignment(const Expression& e) {
    Term term = evaluate_term(*e.operands[1]);
    if (const Expression& left = *e.operands[0]; e.text == "=" && left.kind == Expression::Kind::Member &&
                                                 static_type(*left.operands[0]) == plain_type(Kind::Target)) {
        // The fields of a Target are worked out when they are read, so a method sets them.
        const Value field = make_text(Kind::String, std::string(left.name.last().text), left.name.span);
        return call_method(evaluate_owner(left), {"__set", left.name.span}, {field, boxed(std::move(term), e.span)},
                           e.span);
    }
    Value target = evaluate(*e.operands[0]);
    if (term.type && target.kind() == Kind::Number && target.is_lvalue && !target.is_const) {
        const std::string_view op = e.text.substr(0, e.text.size() - 1);
        store(*target.object, op.empty() ? term.number : compute(op, as_term(target), term, e.span).number, e.span);
        return target;
    }
    Value value = boxed(std::move(term), e.operands[1]->span);
    if (e.text != "=") {
        return compound_assign(e.text, target, std::move(value), e.span);
    }
    Value result = assign(target, std::move(value), e.span);
    if (const Name& name = e.operands[0]->name; name.span) {
        builder_.name(*target.object, name.last().text, name.span);
    }
    return result;
}

} // namespace lw::front
