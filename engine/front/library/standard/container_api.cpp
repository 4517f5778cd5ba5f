// std::vector, deque, array, pair, tuple and function. An iterator is a pointer.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/standard/standard.h"

#include <algorithm>

namespace lw::front {
namespace {

const HostType* storable_type(const TypeRequest& r, size_t index) {
    if (r.type_at(index)->is(Kind::Void)) {
        throw Rejection(r.span, "'{}' cannot hold 'void'", r.entry.name);
    }
    return r.type_at(index);
}

const HostType* vector_type_for(const TypeRequest& r) {
    return r.types.vector_of(storable_type(r, 0));
}

const HostType* deque_type_for(const TypeRequest& r) {
    HostType type = *vector_type_for(r);
    type.name = fmt::format("deque<{}>", type.element()->name);
    type.owners.emplace_back("deque");
    return r.types.intern(std::move(type));
}

const HostType* array_type_for(const TypeRequest& r) {
    if (r.arguments.size() != 2 || r.arguments[1].type || r.arguments[1].number < 0) {
        throw Rejection(r.span, "'array' needs a type and a length");
    }
    return r.types.array_of(storable_type(r, 0), r.arguments[1].number, true);
}

const HostType* tuple_type_for(const TypeRequest& r) {
    std::vector<const HostType*> elements;
    for (size_t i = 0; i < (r.entry.name == "pair" ? 2 : r.arguments.size()); i++) {
        elements.push_back(storable_type(r, i));
        // A copy of a Func is as good as a reference to it.
        if (r.arguments[i].number != 0 && !elements.back()->is(Kind::Func)) {
            throw unsupported(r.span, fmt::format("a reference in a '{}' that 'std::tie' has not made", r.entry.name));
        }
    }
    return r.types.tuple_of(r.entry.name, std::move(elements));
}

const HostType* function_type_for(const TypeRequest& r) {
    if (!r.type_at(0)->is(Kind::Callable)) {
        throw Rejection(r.span, "'function' needs a signature, as in function<Expr(int)>");
    }
    return r.type_at(0);
}

Ref stored_element(const Call& c, const Value& value) {
    return c.interpreter.own(c.interpreter.convert(value, c.type->element()));
}

/// The arguments are the size and perhaps a value to fill up with.
void resize_to(const Call& c, Object& vector) {
    if (c.integer(0) < 0) {
        throw Rejection(c.args[0].span, "a vector cannot have {} elements", c.integer(0));
    }
    vector.parts.resize(std::min<size_t>(vector.parts.size(), c.integer(0)));
    while (std::ssize(vector.parts) < c.integer(0)) {
        vector.parts.push_back(c.has(1) ? stored_element(c, c.args[1])
                                        : c.interpreter.construct(c.type->element(), {}, c.span).object);
    }
}

Value make_vector(Call& c) {
    Value vector = c.interpreter.make(c.type, c.span);
    if (c.has(0)) {
        resize_to(c, *vector.object);
    }
    return vector;
}

Value vector_from_iterators(Call& c) {
    if (c.interpreter.rank(c.args[0], size_type()) != Rank::None) {
        c.args[0] = c.interpreter.convert(c.args[0], size_type());
        return make_vector(c);
    }
    Value vector = c.interpreter.make(c.type, c.span);
    vector->parts = copies_between(c, 0, 1);
    return vector;
}

Value last_element(Call& c) {
    return c.interpreter.element(c.self, std::ssize(c.self->parts) - 1, c.span);
}

Value append(Call& c) {
    const Ref element = c.entry.name == "push_back" ? stored_element(c, as_source(c.args[0]))
                                                    : c.interpreter.construct(c.type->element(), c.args, c.span).object;
    c.self->parts.push_back(element);
    return last_element(c);
}

Value prepend(Call& c) {
    const Ref element = c.entry.name == "push_front"
                            ? stored_element(c, c.args[0])
                            : c.interpreter.construct(c.type->element(), c.args, c.span).object;
    c.interpreter.spend(c.span, std::ssize(c.self->parts) / 16);
    c.self->parts.insert(c.self->parts.begin(), element);
    return c.self.part(0, c.span);
}

Value assign_elements(Call& c) {
    const bool is_list = c.args.size() == 1;
    c.self->parts =
        is_list ? c.interpreter.own(c.interpreter.convert(c.args[0], c.type))->parts : vector_from_iterators(c)->parts;
    return c.give_nothing();
}

Value insert_elements(Call& c) {
    const ptrdiff_t at = own_slice(c, 0, 0).begin;
    std::vector<Ref> added;
    if (c.entry.name == "emplace") {
        added = {c.interpreter.construct(c.type->element(), Values(c.args.begin() + 1, c.args.end()), c.span).object};
    } else if (c.has(2)) {
        c.args.erase(c.args.begin());
        added = vector_from_iterators(c)->parts;
    } else if (c.interpreter.rank(c.args[1], c.type->element()) == Rank::None && c.args[1].kind() == Kind::Braces) {
        added = c.interpreter.convert(c.args[1], c.type)->parts;
    } else {
        added = {stored_element(c, c.args[1])};
    }
    // A constructor of the user's may have shortened the vector meanwhile.
    c.self->parts.insert(c.self->parts.begin() + std::min(at, std::ssize(c.self->parts)), added.begin(), added.end());
    return c.interpreter.make_pointer(c.self.object, at, c.span);
}

Value erase_elements(Call& c) {
    const Slice slice = own_slice(c, 0, c.args.size() - 1);
    if (!c.has(1)) {
        c.interpreter.element(c.self, slice.begin, c.span);
    }
    c.self->parts.erase(c.self->parts.begin() + slice.begin, c.self->parts.begin() + slice.end + (c.has(1) ? 0 : 1));
    return c.args[0];
}

Value start_of(Call& c) {
    return c.interpreter.make_pointer(c.self.object, 0, c.span);
}

Value end_of(Call& c) {
    return c.interpreter.make_pointer(c.self.object, std::ssize(c.self->parts), c.span);
}

Value reversed_end(Call& c) {
    return c.interpreter.call_standard("make_reverse_iterator",
                                       {c.entry.name.ends_with("begin") ? end_of(c) : start_of(c)}, c.span);
}

Value fill_array(Call& c) {
    for (size_t i = 0; i < c.self->parts.size(); i++) {
        c.interpreter.assign(c.interpreter.element(c.self, static_cast<int64_t>(i), c.span), c.args[0], c.span);
    }
    return c.give_nothing();
}

Value make_tuple_of(Call& c) {
    std::vector<Ref> parts;
    std::vector<const HostType*> types;
    for (const Value& given : c.args) {
        const Value arg =
            c.entry.name == "tie" ? given : c.interpreter.decay_array(Interpreter::decay(as_source(given)));
        if (c.entry.name == "tie" && !arg.is_lvalue && arg.kind() != Kind::Null) {
            throw Rejection(arg.span, "'std::tie' takes variables");
        }
        parts.push_back(c.entry.name == "tie" ? arg.object : c.interpreter.own(arg));
        types.push_back(arg->type);
    }
    // The parts of a `tie` are the variables themselves.
    const std::string_view name = c.entry.name == "tie" ? "tie" : c.entry.name == "make_pair" ? "pair" : "tuple";
    Value tuple = c.interpreter.make(c.interpreter.types().tuple_of(name, std::move(types)), c.span);
    tuple->parts = std::move(parts);
    return tuple;
}

Value tuple_element(Call& c) {
    const auto [type, number] = c.template_arguments[0];
    if (const Class* variant = c.args[0]->type->definition; variant && c.interpreter.has_method(c.args[0], "__check")) {
        const int64_t index =
            type ? std::ranges::find(variant->arguments, type, &TemplateArgument::type) - variant->arguments.begin()
                 : number;
        const Value all = c.interpreter.call_method(c.args[0], {"__check", c.span}, {c.give_int(index)}, c.span);
        return c.interpreter.element(c.interpreter.element(all, index, c.span), 0, c.span);
    }
    const Value tuple = as_library_base(c.args[0]);
    if (tuple.kind() != Kind::Pair && tuple.kind() != Kind::Array) {
        throw Rejection(tuple.span, "'std::get' takes a pair, a tuple or an array, but this is '{}'",
                        tuple->type->name);
    }
    const std::vector<const HostType*>& types = tuple->type->arguments;
    return c.interpreter.element(tuple, type ? std::ranges::find(types, type) - types.begin() : number, c.span);
}

Value swap_values(Call& c) {
    for (Value& arg : c.args) {
        arg = c.template_arguments.empty()
                  ? arg
                  : c.interpreter.convert(arg, c.template_arguments[0].type ? c.template_arguments[0].type : arg->type);
    }
    const Value a = c.has(1) ? c.args[0] : c.self;
    const Value& b = c.args.back();
    if (a->type != b->type) {
        throw Rejection(c.span, "'swap' needs values of one type, but is given '{}' and '{}'", a->type->name,
                        b->type->name);
    }
    // For a container, references to its elements go with them.
    if (a.kind() == Kind::Vector && !a.is_const && !b.is_const) {
        std::swap(a->parts, b->parts);
        return c.give_nothing();
    }
    const auto moved = [](const Value& value) { return Value{value.object, value.span, false, value.is_const, true}; };

    const Value first = moved({c.interpreter.own(moved(a)), a.span});
    c.interpreter.assign(a, moved(b), c.span);
    c.interpreter.assign(b, first, c.span);
    return c.give_nothing();
}

Value move_value(Call& c) {
    Value value = c.args[0];
    value.is_expiring = value.is_expiring || value.is_lvalue;
    value.is_lvalue = false;
    return value;
}

Value forward_value(Call& c) {
    return c.args[0].was_temporary ? move_value(c) : c.args[0];
}

Value checked_element(Call& c) {
    if (c.integer(0) < 0 || c.integer(0) >= std::ssize(c.self->parts)) {
        c.interpreter.throw_standard("out_of_range",
                                     Rejection(c.span, "index {} is out of range: this {} has {} elements",
                                               c.integer(0), c.type->name, c.self->parts.size()));
    }
    return c.interpreter.element(c.self, c.integer(0), c.span);
}

Value size_of_sequence(Call& c) {
    if (c.interpreter.has_method(c.args[0], "size")) {
        return c.interpreter.call_method(c.args[0], {"size", c.span}, {}, c.span);
    }
    if (!c.args[0]->type->is_sequence()) {
        throw Rejection(c.args[0].span, "'{}' has no size", c.args[0]->type->name);
    }
    return c.give_size(c.args[0]->parts.size());
}

constexpr ApiEntry container_rows[] = {
    {"std", "vector", "<T>", "", nullptr, vector_type_for},
    {"std", "initializer_list", "<T>", "", nullptr, vector_type_for},
    {"std", "deque", "<T>", "", nullptr, deque_type_for},
    {"std", "array", "<T, N>", "", nullptr, array_type_for},
    {"std", "pair", "<A, B>", "", nullptr, tuple_type_for},
    {"std", "tuple", "<T...>", "", nullptr, tuple_type_for},
    {"std", "function", "<R(A...)>", "", nullptr, function_type_for},

    {"sequence", "size", "()", "", [](Call& c) { return c.give_size(c.self->parts.size()); }},
    {"sequence", "empty", "()", "", [](Call& c) { return c.give_bool(c.self->parts.empty()); }},
    {"sequence", "at", "(int64_t index)", "", checked_element},
    {"sequence", "front", "()", "", [](Call& c) { return c.interpreter.element(c.self, 0, c.span); }},
    {"sequence", "back", "()", "", last_element},
    {"sequence", "data", "()", "", start_of},
    {"sequence", "begin", "()", "", start_of},
    {"sequence", "cbegin", "()", "", start_of},
    {"sequence", "end", "()", "", end_of},
    {"sequence", "cend", "()", "", end_of},
    {"sequence", "rbegin", "()", "", reversed_end},
    {"sequence", "crbegin", "()", "", reversed_end},
    {"sequence", "rend", "()", "", reversed_end},
    {"sequence", "crend", "()", "", reversed_end},
    {"sequence", "swap", "(any other)", "", swap_values},
    {"array", "max_size", "()", "", [](Call& c) { return c.give_size(c.self->parts.size()); }},
    {"array", "fill", "(T value)", "", fill_array},
    {"vector", "vector", "(size_t count = 0)", "", make_vector},
    {"vector", "vector", "(any count_or_first, any value_or_last)", "", vector_from_iterators},
    {"vector", "push_back", "(T value)", "", append},
    {"vector", "emplace_back", "(any... arguments)", "", append},
    {"vector", "insert", "(any position, any value_or_first, any last = none)", "", insert_elements},
    {"vector", "erase", "(any first, any last = none)", "", erase_elements},
    {"vector", "emplace", "(any position, any... arguments)", "", insert_elements},
    {"vector", "assign", "(any list_or_count_or_first, any value_or_last = none)", "", assign_elements},
    {"vector", "capacity", "()", "", [](Call& c) { return c.give_size(c.self->parts.size()); }},
    {"vector", "shrink_to_fit", "()", "", [](Call& c) { return c.give_nothing(); }},
    {"vector", "reserve", "(size_t count)", "", [](Call& c) { return c.give_nothing(); }},
    {"vector", "resize", "(size_t count, T value = none)", "",
     [](Call& c) {
         resize_to(c, *c.self.object);
         return c.give_nothing();
     }},
    {"vector", "pop_back", "()", "",
     [](Call& c) {
         last_element(c);
         c.self->parts.pop_back();
         return c.give_nothing();
     }},
    {"vector", "clear", "()", "",
     [](Call& c) {
         c.self->parts.clear();
         return c.give_nothing();
     }},
    {"deque", "push_front", "(T value)", "", prepend},
    {"deque", "emplace_front", "(any... arguments)", "", prepend},
    {"deque", "pop_front", "()", "",
     [](Call& c) {
         c.interpreter.element(c.self, 0, c.span);
         c.interpreter.spend(c.span, std::ssize(c.self->parts) / 16);
         c.self->parts.erase(c.self->parts.begin());
         return c.give_nothing();
     }},
    {"pair", "swap", "(any other)", "", swap_values},
    {"pair", "first", "field", "", [](Call& c) { return c.self.part(0, c.span); }},
    {"pair", "second", "field", "", [](Call& c) { return c.self.part(1, c.span); }},

    {"std", "make_pair", "(any first, any second)", "", make_tuple_of},
    {"std", "make_tuple", "(any... values)", "", make_tuple_of},
    {"std", "tie", "(any first, any... more)", "", make_tuple_of},
    {"std", "ignore", "", "", [](Call& c) { return c.interpreter.make(plain_type(Kind::Null), c.span); }},
    {"std", "get", "<T>(any tuple)", "", tuple_element},
    {"std", "move", "(any value)", "", move_value},
    {"std", "move", "(any first, any last, any out)", "",
     [](Call& c) { return c.interpreter.call_standard("__move_all", c.args, c.span); }},
    {"std", "forward", "<T>(any value)", "", forward_value},
    {"std", "nullptr_t", "", "", nullptr, type_of_that_name},

    {"std", "swap", "<T?>(any a, any b)", "", swap_values},
    {"std", "forward_as_tuple", "(any... values)", "", make_tuple_of},
    {"std", "size", "(any container)", "", size_of_sequence},
};

} // namespace

Value give_parts(const Call& c, Values parts) {
    std::vector<const HostType*> types;
    for (const Value& part : parts) {
        types.push_back(part->type);
    }
    const HostType* type = c.interpreter.types().tuple_of(parts.size() == 2 ? "pair" : "tuple", std::move(types));
    return c.interpreter.construct(type, std::move(parts), c.span);
}

Slice slice_between(const Call& c, size_t first, size_t last) {
    const auto position = [&](const Value& given) {
        const Value iterator =
            given.kind() == Kind::Array ? c.interpreter.make_pointer(given.object, 0, given.span) : given;
        const bool points = iterator.kind() == Kind::Pointer && iterator->extra.has_value() && iterator->index >= 0;
        const Ref target = points ? iterator->as<Pointee>().target.lock() : nullptr;
        if (!target || c.interpreter.position(iterator) > std::ssize(target->parts)) {
            throw Rejection(given.span, "this is no valid iterator");
        }
        return std::pair(target, c.interpreter.position(iterator));
    };
    const auto [container, begin] = position(c.args[first]);
    const auto [other, end] = position(c.args[last]);
    if (container != other || end < begin) {
        throw Rejection(c.span, "these iterators do not span a part of one container");
    }
    c.interpreter.spend(c.span, end - begin);
    return {{container, c.span, true}, begin, end};
}

Slice own_slice(const Call& c, size_t first, size_t last) {
    Slice slice = slice_between(c, first, last);
    if (slice.container.object != c.self.object) {
        throw Rejection(c.args[first].span, "this iterator belongs to another container");
    }
    c.interpreter.spend(c.span, std::ssize(c.self->parts) / 16);
    return slice;
}

std::vector<Ref> copies_between(const Call& c, size_t first, size_t last) {
    Slice slice;
    const auto* pointee = std::any_cast<Pointee>(&c.args[first]->extra);
    const auto* end = std::any_cast<Pointee>(&c.args[last]->extra);
    if (c.args[first].kind() == Kind::Class || (pointee && pointee->byte) || (end && end->byte)) {
        slice.container = c.interpreter.call_standard(
            "__collect",
            {c.args[first], c.args[last],
             c.interpreter.make(c.interpreter.types().vector_of(c.type->element()), c.span)},
            c.span);
        return slice.container->parts;
    }
    slice = slice_between(c, first, last);
    std::vector<Ref> copies;
    for (ptrdiff_t i = slice.begin; i < slice.end; i++) {
        copies.push_back(
            c.interpreter.construct(c.type->element(), {c.interpreter.element(slice.container, i, c.span)}, c.span)
                .object);
    }
    return copies;
}

ApiRows container_api() {
    static const std::vector<ApiEntry> rows =
        joined_rows<ApiEntry>({container_rows, memory_api(), number_text_api(), special_api()});
    return rows;
}

} // namespace lw::front
