// Making, copying and pointing at objects.

#include "engine/front/host/interpreter.h"
#include "engine/front/host/memory/layout.h"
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
        if (part.use_count() == 1 && !part->awaits_destructor) {
            std::ranges::move(part->parts, std::back_inserter(parts));
            part->parts.clear();
        }
    }
}

Value Interpreter::make(const HostType* type, Span span) {
    if (type->definition && type->definition->destructor) {
        return {make_with_destructor(type), span};
    }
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
    if (const auto* overlay = std::any_cast<Overlay>(&target->extra)) {
        return make_byte_pointer(overlay->target.lock(), overlay->byte, element, span);
    }
    target->is_unset = false;
    Value pointer = make(types_.iterator_of(element), span);
    Pointee pointee{target};
    if (target->type->is(Kind::Map) && index >= 0 && index < std::ssize(target->parts)) {
        pointee.anchor = target->parts[index];
    }
    pointer->extra = std::move(pointee);
    pointer->index = static_cast<int32_t>(std::min<int64_t>(index, std::numeric_limits<int32_t>::max()));
    return pointer;
}

int64_t Interpreter::position(const Value& pointer) {
    const auto* pointee = std::any_cast<Pointee>(&pointer->extra);
    const Ref target = pointee && pointer->index >= 0 ? pointee->target.lock() : nullptr;
    if (!target || !target->type->is(Kind::Map)) {
        return pointer->index;
    }
    const std::vector<Ref>& parts = target->parts;
    const Ref anchor = pointee->anchor ? pointee->anchor->lock() : nullptr;
    if (!pointee->anchor || (pointer->index < std::ssize(parts) && parts[pointer->index] == anchor)) {
        return anchor ? pointer->index : std::ssize(parts);
    }
    spend(pointer.span, std::ssize(parts) / 16);
    const auto found = std::ranges::find(parts, anchor);
    if (found == parts.end()) {
        throw Rejection(pointer.span, "the element that this iterator points to has been erased");
    }
    return found - parts.begin();
}

Value Interpreter::decay_array(Value value) {
    if (!value->type->is_c_array()) {
        return value;
    }
    // The characters of a constant array can only be read, which is all that Text allows.
    const HostType* element = value->type->element();
    const HostType* pointer = value.is_const ? types_.pointer_to(element) : types_.iterator_of(element);
    return convert(std::move(value), pointer);
}

Value Interpreter::dereference(const Value& pointer, int64_t offset, Span span) {
    if (!pointer->extra.has_value()) {
        throw Rejection(span, "this pointer is null");
    }
    Value target{pointer->as<Pointee>().target.lock(), span, true};
    if (!target.object) {
        throw Rejection(span, "this pointer outlived what it points to");
    }
    offset = std::clamp<int64_t>(offset, INT32_MIN, INT32_MAX);
    if (const std::optional<int64_t> byte = pointer->as<Pointee>().byte) {
        const HostType* type = pointer->type->element();
        return read_overlay(target.object, *byte + offset * layout_of(type, span).size, type, span);
    }
    if (pointer->index >= 0) {
        return element(target, position(pointer) + offset, span);
    }
    if (offset != 0) {
        throw Rejection(span, "this pointer points to a single object, not into an array");
    }
    return target;
}

Value Interpreter::element(const Value& sequence, int64_t index, Span span) {
    if (sequence->type->is_textual()) {
        // The closing zero can be read.
        if (index < 0 || index > std::ssize(sequence->text)) {
            throw Rejection(span, "position {} is out of range: this string has {} characters", index,
                            sequence->text.size());
        }
        Value character = make_number(char_type(), Scalar::from_int(char_type()->number, sequence->text[index]), span);
        character.is_lvalue = true;
        character.is_const = sequence.is_const || sequence.kind() == Kind::Text;
        if (!character.is_const) {
            character->extra = Overlay{sequence.object, index};
        }
        return character;
    }
    if (index < 0 || index >= std::ssize(sequence->parts)) {
        throw Rejection(span, "index {} is out of range: this {} has {} elements", index, sequence->type->name,
                        sequence->parts.size());
    }
    if (sequence->is_poisoned || sequence->parts[index]->is_poisoned) {
        throw FollowOn();
    }
    return {sequence->parts[index], span, true, sequence.is_const};
}

Ref Interpreter::own(Value value) {
    if (value.kind() == Kind::Void || value.kind() == Kind::Braces) {
        throw Rejection(value.span, "this is {}, which cannot be stored", value->type->name);
    }
    if (value.kind() == Kind::Number) {
        warn_if_unset(*value.object, value.span);
        if (value.object.use_count() > 1 || value->extra.has_value() || value->width != 0) {
            return copy(value.object, value.span);
        }
    }
    if (value.object.use_count() == 1 && !derived_part(*value.object)) {
        return std::move(value.object);
    }
    return copy(value.object, value.span, value.is_expiring && !value.is_const);
}

Ref Interpreter::take(Value value) {
    const bool is_temporary = value.kind() == Kind::Class && !value.is_lvalue && !value.is_expiring && !value.is_const;
    return is_temporary && !derived_part(*value.object) ? std::move(value.object) : own(std::move(value));
}

void Interpreter::add_part(const Ref& object, Ref part) {
    const Class* definition = object->type->definition;
    if (definition && object->parts.size() < definition->base_count && part->type->is(Kind::Class)) {
        part->extra = Enclosing{object};
    }
    const size_t index = object->parts.size();
    if (definition && index < definition->fields.size() && definition->fields[index].width != 0) {
        part->width = definition->fields[index].width;
        store(*part, part->number, {});
    }
    object->parts.push_back(std::move(part));
}

Ref Interpreter::copy(const Ref& source, Span span, bool moves) {
    Object& object = *source;
    spend(span, 1 + static_cast<int64_t>(object.text.size()) / bytes_per_step);
    Ref result = make(object.type, span).object;
    const Class* definition = object.type->is(Kind::Class) ? object.type->definition : nullptr;
    // A source that is yet to be read may define these as `= default`.
    for (const Function* special : {definition ? definition->copy_constructor : nullptr,
                                    definition && moves ? definition->move_constructor : nullptr}) {
        if (special && !special->definition) {
            link(special, span);
        }
    }
    moves = moves && !(definition && definition->never_moves);
    // What cannot be copied is moved, since only the library can have asked for that.
    const Function* constructor =
        !definition ? nullptr
        : definition->move_constructor && (moves || !(definition->copy_constructor || definition->copies_plainly))
            ? definition->move_constructor
            : definition->copy_constructor;
    if (constructor) {
        invoke_function({.function = constructor, .parameters = {{object.type, true}}}, result, {{source, span, true}},
                        span);
        return result;
    }
    result->is_poisoned = object.is_poisoned;
    result->number = object.number;
    result->index = object.index;
    result->expr = object.expr;
    result->text = object.text;
    result->extra = definition || object.type->is(Kind::Number) ? std::any() : object.extra;
    if (moves && (object.type->is(Kind::Vector) || object.type->is(Kind::Map) || object.type->is(Kind::String))) {
        result->parts = std::exchange(object.parts, {});
        object.text.clear();
        return result;
    }
    if (object.type->is(Kind::Pointer)) {
        result->parts = object.parts;
        // One that owns its target is left null by a move.
        if (moves && !object.parts.empty()) {
            object.parts.clear();
            object.extra.reset();
        }
        return result;
    }
    result->parts.reserve(object.parts.size());
    for (size_t i = 0; i < object.parts.size(); i++) {
        const bool is_shared = definition ? definition->fields[i].is_reference
                                          : object.type->is(Kind::Pair) && object.type->owners[0] == "tie";
        add_part(result, is_shared ? object.parts[i] : copy(Ref(object.parts[i]), span, moves));
    }
    result->awaits_destructor = definition && definition->destructor;
    if (object.type->is(Kind::Callable) && object.extra.has_value() && !object.as<Closure*>()->copied.empty()) {
        Closure& closure = closures_.emplace_back(*object.as<Closure*>());
        for (const std::string_view name : closure.copied) {
            Ref& captured = closure.captured.names[name].object;
            captured = copy(captured, span);
        }
        closure.lambda.scope = &closure.captured;
        closure.functions = {&closure.lambda};
        result->extra = make_closure(closure, span)->extra;
    }
    return result;
}

/// Parts that both have are overwritten in place, so that references to them stay good.
void Interpreter::overwrite(Object& target, Object& source) {
    if (&target == &source) {
        return;
    }
    target.is_poisoned = source.is_poisoned;
    target.number = source.number;
    target.index = source.index;
    target.expr = source.expr;
    target.text = std::move(source.text);
    if (!target.type->is(Kind::Class)) {
        target.extra = std::move(source.extra);
    }
    target.is_unset = false;
    // The parts of a pointer are shared, and those that await a destructor must not be taken for mere data.
    if (target.type->is(Kind::Pointer) ||
        (has_destructors_ && (target.type->is(Kind::Vector) || target.type->is(Kind::Map)))) {
        target.parts = std::vector(source.parts);
        return;
    }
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
    case Kind::Null:
        return make(type, span);
    default:
        throw Rejection(span, "'{}' cannot be made without arguments", type->name);
    }
}

Value Interpreter::construct(const HostType* type, Values args, Span span) {
    return construct_part(type, std::move(args), span);
}

Value Interpreter::construct_part(const HostType* type, Values args, Span span) {
    spend(span);
    if (type->is(Kind::Class) && !type->definition->is_complete) {
        throw Rejection(span, "the class '{}' is not defined yet", type->name);
    }
    if (args.size() == 1 && args[0]->type == type) {
        return {own(std::move(args[0])), span};
    }
    const Overloads overloads = constructors(type, span, true);
    if (const std::optional<Match> match = best_match(overloads, args)) {
        return invoke(*match, overloads, std::move(args), span);
    }
    if (const HostType* base = type->is(Kind::Class) ? type->definition->constructs_as : nullptr) {
        return fill_aggregate(type, {construct_part(base, std::move(args), span)}, span);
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

bool Interpreter::delegate(const Ref& object, const FunctionSyntax& constructor) {
    if (constructor.member_initializers.size() != 1) {
        return false;
    }
    const auto& [name, initializer] = constructor.member_initializers[0];
    if (name.last().text != constructor.name.last().text ||
        (name.parts.size() > 1 && as_type(resolve(name), name.last()).type != object->type) ||
        (name.last().has_arguments && as_type(resolve(name), name.last()).type != object->type)) {
        return false;
    }
    Values args = evaluate_all(initializer.arguments);
    args = initializer.form == Initializer::Form::Braces ? Values(args[0]->as<Values>()) : args;
    const Span span = join(name.span, initializer.span);
    const Overloads overloads = constructors(object->type, name.span, true);
    if (const std::optional<Match> match = best_match(overloads, args)) {
        invoke_function(*match, object, std::move(args), span);
    } else if (args.size() == 1 && rank(args[0], object->type) != Rank::None) {
        const Ref source = own(convert(args[0], object->type));
        for (Ref& part : source->parts) {
            add_part(object, std::move(part));
        }
    } else {
        throw no_match(overloads, args, span);
    }
    return true;
}

/// The next one. A constructor's initialisers see its parameters, and a field's own sees only the class.
Ref Interpreter::initial_part(const Ref& object, const Initializer* given, Span span) {
    Class& definition = *object->type->definition;
    const Class::Field& field = definition.fields[object->parts.size()];
    const Inner inner(*this, given ? scope_ : &definition.scope);
    if (!field.syntax) {
        const Values args = given ? evaluate_all(given->arguments) : Values{};
        span = given ? given->span : span;
        const bool is_braced = given && given->form == Initializer::Form::Braces;
        return (is_braced ? convert(args[0], field.type) : construct_part(field.type, args, span)).object;
    }
    const NamePart& name = field.syntax->name.last();
    Ref part;
    const auto initialise = [&] {
        part = initial_value({field.type, field.is_reference}, given ? *given : field.syntax->initializer, name.span)
                   .object;
        if (name.span) {
            builder_.name(*part, name.text, name.span);
        }
    };
    if (!definition.is_generator) {
        initialise();
    } else if (!attempt(name.span, initialise)) {
        part = make(plain_type(Kind::Void), span).object;
        part->is_poisoned = true;
    }
    return part;
}

void Interpreter::initialise_fields(const Ref& object, const FunctionSyntax* constructor, Span span) {
    if (constructor && delegate(object, *constructor)) {
        return;
    }
    const Class& definition = *object->type->definition;
    std::vector<const Initializer*> given(definition.fields.size());
    for (const auto& [name, initializer] : constructor ? std::span(constructor->member_initializers)
                                                       : std::span<const FunctionSyntax::MemberInitializer>()) {
        const Entity member = name.parts.size() == 1 ? usable(definition.scope.find(name.last().text)) : Entity{};
        const bool is_field = member.is == Entity::Is::Field && member.scope == &definition.scope;
        const bool may_be_base =
            !is_field && (name.parts.size() > 1 || scope_->look_up(name.last().text).is != Entity::Is::Nothing);
        const HostType* base =
            may_be_base && member.is != Entity::Is::Field ? as_type(resolve(name), name.last()).type : nullptr;
        const size_t index =
            is_field ? member.field
                     : std::ranges::find(definition.bases(), base, &Class::Field::type) - definition.bases().begin();
        if (is_field || index < definition.base_count) {
            given[index] = &initializer;
            object->index = definition.is_union ? static_cast<int32_t>(index) : object->index;
        } else if (!base || !base->is(Kind::Generator)) {
            std::vector<std::string> names;
            definition.scope.list_names(names, false);
            throw Rejection(name.span, "'{}' is no field or base of '{}'", name.last().text, object->type->name)
                .suggest(name.last().text, names);
        }
    }
    Frame frame{object};
    const Temporarily in_constructor(frame_, &frame);
    while (object->parts.size() < definition.fields.size()) {
        spend(span);
        add_part(object, initial_part(object, given[object->parts.size()], span));
    }
}

} // namespace lw::front
