// Taking addresses, and the operators on pointers and iterators.

#include "engine/front/host/interpreter.h"
#include "engine/front/host/memory/layout.h"
#include "engine/front/host/numbers.h"
#include "engine/front/library/api.h"

#include <algorithm>

namespace lw::front {
namespace {

Ref target_of(const Value& pointer) {
    return pointer->extra.has_value() ? pointer->as<Pointee>().target.lock() : nullptr;
}

bool counts_bytes(const Value& pointer) {
    return pointer->extra.has_value() && pointer->as<Pointee>().byte;
}

bool points(const Value& value) {
    return value.kind() == Kind::Pointer || value.kind() == Kind::Text || value->type->is_c_array();
}

bool is_sequence(const HostType* type) {
    return type && type->is_sequence();
}

/// The `v` of `v.front()` or `v.back()`.
const Expression* owner_of_end(const Expression& e) {
    const Expression* callee = e.kind == Expression::Kind::Call && e.operands.size() == 1 ? e.operands[0] : nullptr;
    const bool is_end = callee && callee->kind == Expression::Kind::Member && callee->text == "." &&
                        (callee->name.last().text == "front" || callee->name.last().text == "back");
    return is_end ? callee->operands[0] : nullptr;
}

} // namespace

Value Interpreter::move_pointer(const Value& pointer, int64_t distance, Span span) {
    distance = std::clamp<int64_t>(distance, INT32_MIN, INT32_MAX);
    if (pointer.kind() == Kind::Text) {
        // The place after the closing zero is a valid end too.
        if (!truth(pointer) || distance > std::ssize(pointer->text) + 1) {
            throw Rejection(span, "this moves a pointer outside its text");
        }
        if (distance < 0) {
            throw unsupported(span, "moving a 'const char*' backwards");
        }
        Value rest =
            make_text(Kind::Text, pointer->text.substr(std::min<size_t>(distance, pointer->text.size())), span);
        rest->index = pointer->index + static_cast<int32_t>(distance);
        return rest;
    }
    const Ref target = target_of(pointer);
    const HostType* element = pointer->type->element();
    if (distance == 0) {
        return {copy(pointer.object, span), span};
    }
    // The place just past a single object is a valid end.
    if (target && (counts_bytes(pointer) || (pointer->index < 0 && distance == 1))) {
        const int64_t byte = address_in(pointer).second + distance * layout_of(element, span).size;
        if (std::abs(byte) <= INT32_MAX) {
            const Value moved = make_byte_pointer(target, byte, element, span);
            moved->parts = target->type->is(Kind::Text) ? pointer->parts : moved->parts;
            return element == char_type() ? moved : cast_pointer(moved, pointer->type, span);
        }
    }
    const int64_t index = position(pointer) + distance;
    if (!target || pointer->index < 0 || index < 0 || index > std::ssize(target->parts)) {
        throw Rejection(span, "this moves a pointer or iterator outside its array");
    }
    return make_pointer(target, index, span);
}

std::partial_ordering Interpreter::order_of_pointers(const Value& left, const Value& right) {
    if (target_of(left) == target_of(right)) {
        const bool in_bytes = target_of(left) && (counts_bytes(left) || counts_bytes(right));
        return in_bytes ? address_in(left).second <=> address_in(right).second : position(left) <=> position(right);
    }
    const auto place = [](const Value& pointer) {
        const Ref whole = target_of(pointer);
        const bool at_element = whole && pointer->index >= 0 && pointer->index < std::ssize(whole->parts);
        return at_element ? whole->parts[pointer->index] : whole;
    };
    // Addresses differ from run to run, so pointers into different objects have no order here.
    return place(left) == place(right) ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
}

std::optional<Value> Interpreter::on_pointers(std::string_view op, const Value& left, const Value& right, Span span) {
    const bool equates = op == "==" || op == "!=";
    const auto is_null = [](const Value& value, const Value& other) {
        return value.kind() == Kind::Null || (points(other) && value->type == int_type() && value->number.payload == 0);
    };
    if (equates && (is_null(left, right) || is_null(right, left))) {
        return make_bool((truth(left) == truth(right)) == (op == "=="), span);
    }
    if (left->type->is_c_array() || right->type->is_c_array()) {
        const auto decayed = [&](const Value& v) {
            return v->type->is_c_array() ? make_pointer(v.object, 0, v.span) : v;
        };
        return on_pointers(op, decayed(left), decayed(right), span);
    }
    if (op == "+" && left->type->is_arithmetic() && right.kind() == Kind::Pointer) {
        return on_pointers(op, right, left, span);
    }
    if (left.kind() == Kind::Callable && right.kind() == Kind::Callable && equates) {
        const auto functions = [](const Value& f) {
            return f->extra.has_value() ? f->as<Closure*>()->functions : std::vector<Function*>{};
        };
        return make_bool((functions(left) == functions(right)) == (op == "=="), span);
    }
    // A `const char*` holds the rest of its text, so `end - p` after `strtol` is a difference of lengths.
    const auto is_in_text = [](const Value& v) {
        return v.kind() == Kind::Pointer && v->type->element() == char_type();
    };
    if ((op == "-" || compares(op)) &&
        ((left.kind() == Kind::Text && is_in_text(right)) || (is_in_text(left) && right.kind() == Kind::Text))) {
        const std::string a = convert(left, plain_type(Kind::Text))->text;
        const std::string b = convert(right, plain_type(Kind::Text))->text;
        if (a.ends_with(b) || b.ends_with(a)) {
            const Type type = Type::signed_int(64);
            const int64_t distance = std::ssize(b) - std::ssize(a);
            return op == "-" ? make_number(number_type(type), {type, distance}, span)
                             : make_bool(ordering_holds(op, distance <=> 0), span);
        }
    }
    // Equal literals are one, as g++ makes them.
    if (left.kind() == Kind::Text && right.kind() == Kind::Text && equates) {
        return make_bool((left->index == right->index && left->text == right->text) == (op == "=="), span);
    }
    // Adding a number to a literal is nearly always meant to append it.
    const bool moves_text = left.kind() == Kind::Text && (left.is_lvalue || !left.is_const);
    if ((left.kind() == Kind::Pointer || moves_text) && (op == "+" || op == "-") && right->type->is_arithmetic()) {
        const int64_t distance = std::max(to_integer(right), -INT64_MAX);
        return move_pointer(left, op == "+" ? distance : -distance, span);
    }
    if (left.kind() != Kind::Pointer || right.kind() != Kind::Pointer || (!compares(op) && op != "-")) {
        return std::nullopt;
    }
    if (left->type != right->type) {
        const bool to_left = rank(right, left->type) < Rank::User;
        if (!to_left && rank(left, right->type) >= Rank::User) {
            return std::nullopt;
        }
        return on_pointers(op, to_left ? left : convert(left, right->type),
                           to_left ? convert(right, left->type) : right, span);
    }
    if (op != "-") {
        const std::partial_ordering order = order_of_pointers(left, right);
        if (!equates && order == std::partial_ordering::unordered) {
            throw unsupported(span, "ordering pointers into different objects");
        }
        return make_bool(ordering_holds(op, order), span);
    }
    if (target_of(left) != target_of(right)) {
        throw Rejection(span, "these pointers or iterators do not point into one array");
    }
    const Type type = Type::signed_int(64);
    const int64_t distance = counts_bytes(left) || counts_bytes(right)
                                 ? (address_in(left).second - address_in(right).second) /
                                       std::max<int64_t>(layout_of(left->type->element(), span).size, 1)
                                 : position(left) - position(right);
    return make_number(number_type(type), {type, distance}, span);
}

Ref Interpreter::flat_view(const Value& array) {
    std::vector<Ref> level{array.object};
    const HostType* type = array->type;
    for (; type->is_c_array(); type = type->element()) {
        std::vector<Ref> next;
        for (const Ref& row : level) {
            next.insert(next.end(), row->parts.begin(), row->parts.end());
        }
        level = std::move(next);
    }
    spend(array.span, std::ssize(level) / 8);
    Ref& view = flat_views_[level.empty() ? nullptr : level[0].get()];
    if (!view || view->parts.size() < level.size()) {
        view = make(types_.array_of(type, std::ssize(level), false), array.span).object;
        view->parts = std::move(level);
    }
    return view;
}

Value Interpreter::address_of(const Expression& e) {
    const Expression& operand = *e.operands[0];
    const Expression* whole = &operand;
    int indices = 0;
    for (; whole->kind == Expression::Kind::Index; indices++) {
        whole = whole->operands[0];
    }
    // People walk all of `float k[3][3]` from `&k[0][0]`.
    const HostType* type = indices > 1 && whole->kind == Expression::Kind::Name ? static_type(*whole) : nullptr;
    for (; type && type->is_c_array(); indices--) {
        type = type->element();
    }
    if (type && indices == 0) {
        const Ref view = flat_view(evaluate(*whole));
        return make_pointer(view, std::ranges::find(view->parts, evaluate(operand).object) - view->parts.begin(),
                            e.span);
    }
    const Entity entity = operand.kind == Expression::Kind::Name ? resolve(operand.name) : Entity{};
    const bool is_method =
        (!entity.functions.empty() && entity.functions[0]->is_method) ||
        (entity.api && entity.type.type && !entity.api->overloads.empty() && entity.api->overloads[0]->needs_object);
    if (operand.name.parts.size() > 1 && (entity.is == Entity::Is::Field || is_method)) {
        return wrap_member(operand.name, entity, e.span);
    }
    if (entity.is == Entity::Is::Library && !entity.api->overloads.empty() && !operand.name.last().has_arguments) {
        return wrap_library_function(*entity.api, e.span);
    }
    Value value;
    if (operand.kind == Expression::Kind::Index) {
        const Value owner = evaluate(*operand.operands[0]);
        const Value index = evaluate(*operand.operands[1]);
        if (owner->type->is_sequence() || owner.kind() == Kind::Pointer) {
            return binary("+", owner->type->is_sequence() ? make_pointer(owner.object, 0, e.span) : owner, index,
                          e.span);
        }
        value = owner->type->is_textual() ? element(owner, to_integer(index), e.span)
                                          : call_method(owner, {"operator[]", e.span}, {index}, e.span);
    } else if (operand.kind == Expression::Kind::Prefix && operand.text == "*") {
        const Value pointer = evaluate(*operand.operands[0]);
        if (pointer.kind() == Kind::Pointer) {
            return {copy(pointer.object, e.span), e.span};
        }
        value = unary("*", pointer, operand.span);
    } else if (const HostType* callee =
                   operand.kind == Expression::Kind::Call ? static_type(*operand.operands[0]) : nullptr;
               callee && callee->is(Kind::Buffer)) {
        const Value buffer = evaluate(*operand.operands[0]);
        return call_method(buffer, {"__address", operand.span}, evaluate_all(std::span(operand.operands).subspan(1)),
                           e.span);
    } else if (const Expression* owner = owner_of_end(operand); owner && is_sequence(static_type(*owner))) {
        const Value sequence = evaluate(*owner);
        const int64_t index = operand.operands[0]->name.last().text == "front" ? 0 : std::ssize(sequence->parts) - 1;
        element(sequence, index, operand.span);
        return make_pointer(sequence.object, index, e.span);
    } else {
        value = evaluate(operand);
    }
    if (!value.is_lvalue && value.kind() != Kind::Callable) {
        throw Rejection(e.span, "this is no variable, so it has no address");
    }
    return value.is_lvalue ? make_pointer(value.object, -1, e.span) : value;
}

} // namespace lw::front
