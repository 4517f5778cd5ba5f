// Making, copying and pointing at objects.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/builder.h"

#include <algorithm>

namespace lw::front {
namespace {

/// A step pays for this many bytes of text, which bounds the memory that strings can take.
constexpr int64_t bytes_per_step = 8;

} // namespace

/// Takes nested parts apart in a loop, since they may be deeper than the stack.
Object::~Object() {
    live_--;
    while (!parts.empty()) {
        const Ref part = std::move(parts.back());
        parts.pop_back();
        if (part.use_count() == 1) {
            std::ranges::move(part->parts, std::back_inserter(parts));
            part->parts.clear();
        }
    }
}

Value Interpreter::make(const HostType* type, Span span) {
    return {std::make_shared<Object>(type, live_objects_), span};
}

Value Interpreter::make_number(const HostType* type, Scalar value, Span span) {
    Value result = make(type, span);
    result->number = value.type == type->number ? value : value.cast_to(type->number);
    return result;
}

Value Interpreter::make_bool(bool value, Span span) {
    return make_number(number_type(Type::boolean()), {Type::boolean(), value ? 1 : 0}, span);
}

Value Interpreter::make_text(Kind kind, std::string text, Span span) {
    spend(span, static_cast<int64_t>(text.size()) / bytes_per_step);
    Value result = make(plain_type(kind), span);
    result->text = std::move(text);
    // Tells it from a null `const char*`.
    result->index = 0;
    return result;
}

Value Interpreter::make_pointer(const Ref& target, int64_t index, Span span) {
    const HostType* element = index < 0 ? target->type : target->type->element();
    if (element == char_type()) {
        throw unsupported(span, "a pointer to single characters");
    }
    Value pointer = make(types_.pointer_to(element), span);
    pointer->extra = Pointee{target};
    pointer->index = static_cast<int32_t>(std::min<int64_t>(index, std::numeric_limits<int32_t>::max()));
    return pointer;
}

Value Interpreter::dereference(const Value& pointer, int64_t offset, Span span) {
    if (!pointer->extra.has_value()) {
        throw Rejection(span, "this pointer is null");
    }
    Value target{pointer->as<Pointee>().target.lock(), span, true};
    if (!target.object) {
        throw Rejection(span, "this pointer outlived what it points to");
    }
    if (pointer->index >= 0) {
        return element(target, pointer->index + static_cast<int32_t>(offset), span);
    }
    if (offset != 0) {
        throw Rejection(span, "this pointer points to a single object, not into an array");
    }
    return target;
}

Value Interpreter::element(const Value& sequence, int64_t index, Span span) {
    if (index < 0 || index >= std::ssize(sequence->parts)) {
        throw Rejection(span, "index {} is out of range: this {} has {} elements", index, sequence->type->name,
                        sequence->parts.size());
    }
    return {sequence->parts[index], span, true, sequence.is_const};
}

Ref Interpreter::own(Value value) {
    if (value.kind() == Kind::Void || value.kind() == Kind::Braces) {
        throw Rejection(value.span, "this is {}, which cannot be stored", value->type->name);
    }
    return value.object.use_count() == 1 ? std::move(value.object) : copy(*value.object, value.span);
}

Ref Interpreter::copy(const Object& object, Span span) {
    spend(span, 1 + static_cast<int64_t>(object.text.size()) / bytes_per_step);
    Ref result = make(object.type, span).object;
    result->number = object.number;
    result->index = object.index;
    result->expr = object.expr;
    result->text = object.text;
    result->extra = object.extra;
    result->parts.reserve(object.parts.size());
    for (const Ref& part : object.parts) {
        result->parts.push_back(copy(*part, span));
    }
    if (object.type->is(Kind::Callable) && object.extra.has_value() && !object.as<Closure*>()->copied.empty()) {
        Closure& closure = closures_.emplace_back(*object.as<Closure*>());
        for (const std::string_view name : closure.copied) {
            Ref& captured = closure.captured.names[name].object;
            captured = copy(*captured, span);
        }
        closure.lambda.scope = &closure.captured;
        closure.functions = {&closure.lambda};
        result->extra = make_closure(closure, span)->extra;
    }
    return result;
}

/// Parts that both have are overwritten in place, so that references to them stay good.
void Interpreter::overwrite(Object& target, Object& source) {
    target.number = source.number;
    target.index = source.index;
    target.expr = source.expr;
    target.text = std::move(source.text);
    target.extra = std::move(source.extra);
    target.parts.resize(source.parts.size());
    for (size_t i = 0; i < source.parts.size(); i++) {
        if (target.parts[i] && target.parts[i]->type == source.parts[i]->type) {
            overwrite(*target.parts[i], *source.parts[i]);
        } else {
            target.parts[i] = source.parts[i];
        }
    }
}

Value Interpreter::construct_default(const HostType* type, Span span) {
    switch (type->kind) {
    case Kind::Array:
    case Kind::Pair:
    case Kind::Range:
    case Kind::Class:
        return fill_aggregate(type, {}, span);
    case Kind::Void:
    case Kind::Number:
    case Kind::Enum:
    case Kind::Pointer:
    case Kind::Text:
    case Kind::Callable:
        return make(type, span);
    default:
        throw Rejection(span, "'{}' cannot be made without arguments", type->name);
    }
}

Value Interpreter::construct(const HostType* type, Values args, Span span) {
    spend(span);
    if (type->is(Kind::Class) && !type->definition->is_complete) {
        throw Rejection(span, "the class '{}' is not defined yet", type->name);
    }
    if (type->is(Kind::Class) && type->definition->is_generator && frame_ != &top_frame_) {
        throw unsupported(span, "using a generator inside another");
    }
    if (args.size() == 1 && args[0]->type == type) {
        return {own(std::move(args[0])), span};
    }
    const Overloads overloads = constructors(type, span, true);
    if (const std::optional<Match> match = best_match(overloads, args)) {
        return invoke(*match, overloads, std::move(args), span);
    }
    const bool has_constructors = !overloads.functions.empty() || !overloads.library.empty();
    if (args.size() == 1 &&
        (!has_constructors || rank(args[0], type) != Rank::None || conversion_operator(args[0], type, true))) {
        return {own(convert_explicitly(std::move(args[0]), type, span)), span};
    }
    if (has_constructors) {
        throw no_match(overloads, args, span);
    }
    if (!args.empty() && !type->is(Kind::Pair) && !type->is(Kind::Range)) {
        throw Rejection(span, "'{}' has no constructor that takes {} arguments", type->name, args.size());
    }
    return args.empty() ? construct_default(type, span) : fill_aggregate(type, args, span);
}

void Interpreter::initialise_fields(const Ref& object, const FunctionSyntax* constructor, Span span) {
    Class& definition = *object->type->definition;
    std::span<const FunctionSyntax::MemberInitializer> given;
    if (constructor) {
        given = constructor->member_initializers;
    }
    for (const FunctionSyntax::MemberInitializer& member : given) {
        if (definition.scope.find(member.name.last().text).is != Entity::Is::Field) {
            throw Rejection(member.name.span,
                            "'{}' is no field of '{}'; calling a base's or another constructor is "
                            "not supported yet",
                            member.name.last().text, object->type->name);
        }
    }
    Frame frame{object};
    const Temporarily in_constructor(frame_, &frame);
    for (size_t i = object->parts.size(); i < definition.fields.size(); i++) {
        spend(span);
        const Class::Field& field = definition.fields[i];
        const NamePart& name = field.syntax->name.last();
        const auto named =
            std::ranges::find(given, name.text, [](const auto& member) { return member.name.last().text; });
        // A constructor's initialisers see its parameters, and a field's own sees only the class.
        const Inner inner(*this, named != given.end() ? scope_ : &definition.scope);
        const Initializer& initializer = named != given.end() ? named->initializer : field.syntax->initializer;
        object->parts.push_back(initial_value({field.type}, initializer, name.span).object);
        builder_.name(*object->parts.back(), name.text, name.span);
    }
}

} // namespace lw::front
