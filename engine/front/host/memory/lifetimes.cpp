// `new`, `delete` and destructors. A variable is destroyed at the end of its block, and anything else once the
// statement has ended in which the last reference to it went.

#include "engine/front/host/interpreter.h"

#include <algorithm>

namespace lw::front {

Value Interpreter::evaluate_new(const Expression& e) {
    const HostType* type = concrete_type(*e.type);
    const Value list = evaluate(*e.operands[0]);
    const Ref object = (e.text == "{" ? convert(list, type) : construct(type, list->as<Values>(), e.span)).object;
    heap_.insert(object);
    return make_pointer(object, type->is_c_array() ? 0 : -1, e.span);
}

Value Interpreter::allocate(int64_t bytes, Span span) {
    const Value block = make(types_.array_of(plain_type(Kind::Void), 0, false), span);
    block->number.payload = bytes < 0 ? INT64_MAX : bytes;
    heap_.insert(block.object);
    return make_byte_pointer(block.object, 0, plain_type(Kind::Void), span);
}

Ref Interpreter::take_from_heap(const Value& pointer, Span span) {
    if (pointer.kind() != Kind::Pointer && pointer.kind() != Kind::Null) {
        throw Rejection(pointer.span, "expected a pointer, but this is '{}'", pointer->type->name);
    }
    if (!truth(pointer)) {
        return nullptr;
    }
    Ref object = pointer->as<Pointee>().target.lock();
    while (const Ref derived = object ? derived_part(*object) : nullptr) {
        object = derived;
    }
    if (pointer->index > 0 || heap_.erase(object) == 0) {
        throw Rejection(span, "this was not made by 'new', or has been deleted already");
    }
    return object;
}

Value Interpreter::evaluate_delete(const Expression& e) {
    if (const Ref object = take_from_heap(evaluate(*e.operands[0]), e.span)) {
        destroy(object, e.span);
    }
    return make(plain_type(Kind::Void), e.span);
}

Interpreter::Abandoned::~Abandoned() {
    while (!empty()) {
        const std::unique_ptr<Object> last = std::move(back());
        pop_back();
    }
}

Ref Interpreter::make_with_destructor(const HostType* type) {
    return {new Object(type, live_objects_), [this](Object* last) {
                std::unique_ptr<Object> object(last);
                if (object->awaits_destructor) {
                    abandoned_.push_back(std::move(object));
                }
            }};
}

void Interpreter::destroy(const Ref& object, Span span) {
    if (!has_destructors_ || failures_ > 0) {
        return;
    }
    spend(span);
    const HostType* type = object->type;
    // From here on, virtual calls no longer reach the class that derives from it.
    if (type->is(Kind::Class)) {
        object->extra.reset();
    }
    if (std::exchange(object->awaits_destructor, false) && type->definition->destructor) {
        const Function& destructor = *type->definition->destructor;

        invoke_function({.function = &destructor}, object, {}, span);
    }
    if (type->is(Kind::Pointer)) {
        const size_t abandoned = abandoned_.size();
        object->parts.clear();
        destroy_abandoned(abandoned, span);
        return;
    }
    const bool is_tied = type->is(Kind::Pair) && type->owners[0] == "tie";
    if (is_tied || (type->is_container() && type->element()->is(Kind::Number)) ||
        (type->definition && type->definition->is_union)) {
        return;
    }
    const std::vector<Ref> parts = object->parts;
    for (size_t i = 0; i < parts.size(); i++) {
        const size_t at = type->is(Kind::Vector) ? i : parts.size() - 1 - i;
        if (!type->is(Kind::Class) || !type->definition->fields[at].is_reference) {
            destroy(parts[at], span);
        }
    }
}

void Interpreter::destroy_abandoned(size_t first, Span span) {
    while (abandoned_.size() > first) {
        Ref object = std::move(abandoned_[first]);
        abandoned_.erase(abandoned_.begin() + static_cast<ptrdiff_t>(first));
        spend(span, std::ssize(abandoned_) / 64);
        destroy(object, span);
    }
}

void Interpreter::destroy_variables(Span span) {
    while (!scope_->owned.empty()) {
        const Ref object = std::move(scope_->owned.back());
        scope_->owned.pop_back();
        destroy(object, span);
    }
}

Ref Interpreter::take_returned(const Expression& e) {
    if (e.kind != Expression::Kind::Name || e.name.parts.size() > 1 || frame_->result.is_reference) {
        return nullptr;
    }
    const Entity* variable = scope_->local_variable(e.name.last().text);
    if (!variable || variable->object->is_poisoned ||
        (frame_->result.type && frame_->result.type != variable->object->type)) {
        return nullptr;
    }
    for (Scope* scope = scope_; scope->is_local; scope = scope->parent) {
        if (std::erase(scope->owned, variable->object) != 0) {
            return scope == frame_->parameters ? copy(variable->object, e.span, true) : variable->object;
        }
    }
    return nullptr;
}

} // namespace lw::front
