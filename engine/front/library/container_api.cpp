// std::vector, array, pair, tuple and function, and the algorithms on them. An iterator is a pointer.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"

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

const HostType* array_type_for(const TypeRequest& r) {
    if (r.arguments.size() != 2 || r.arguments[1].type || r.arguments[1].number < 0) {
        throw Rejection(r.span, "'array' needs a type and a length");
    }
    return r.types.array_of(storable_type(r, 0), r.arguments[1].number, true);
}

const HostType* tuple_type_for(const TypeRequest& r) {
    std::vector<const HostType*> elements;
    for (size_t i = 0; i < (r.entry.name == "pair" ? 2 : std::max<size_t>(r.arguments.size(), 1)); i++) {
        elements.push_back(storable_type(r, i));
    }
    return r.types.tuple_of(r.entry.name, std::move(elements));
}

const HostType* function_type_for(const TypeRequest& r) {
    if (!r.type_at(0)->is(Kind::Callable)) {
        throw Rejection(r.span, "'function' needs a signature, as in function<Expr(int)>");
    }
    return r.type_at(0);
}

/// Part of a sequence, between two iterators.
struct Slice {
    Value sequence;
    ptrdiff_t begin = 0;
    ptrdiff_t end = 0;

    Value at(ptrdiff_t index) const { return sequence.part(index, sequence.span); }
};

Slice slice_between(const Call& c, size_t first, size_t last) {
    const auto position = [&](const Value& given) {
        const Value iterator =
            given.kind() == Kind::Array ? c.interpreter.make_pointer(given.object, 0, given.span) : given;
        const bool points = iterator.kind() == Kind::Pointer && iterator->extra.has_value() && iterator->index >= 0;
        const Ref target = points ? iterator->as<Pointee>().target.lock() : nullptr;
        if (!target || iterator->index > std::ssize(target->parts)) {
            throw Rejection(given.span, "this is no valid iterator");
        }
        return std::pair(target, iterator->index);
    };
    const auto [sequence, begin] = position(c.args[first]);
    const auto [other, end] = position(c.args[last]);
    if (sequence != other || end < begin) {
        throw Rejection(c.span, "these iterators do not span a part of one container");
    }
    c.interpreter.spend(c.span, end - begin);
    return {{sequence, c.span, true}, begin, end};
}

Ref stored_element(const Call& c, const Value& value) {
    return c.interpreter.own(c.interpreter.convert(value, c.type->element()));
}

std::vector<Ref> copies_of(const Call& c, const Slice& slice) {
    std::vector<Ref> copies;
    for (ptrdiff_t i = slice.begin; i < slice.end; i++) {
        copies.push_back(stored_element(c, slice.at(i)));
    }
    return copies;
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
    vector->parts = copies_of(c, slice_between(c, 0, 1));
    return vector;
}

Value last_element(Call& c) {
    return c.interpreter.element(c.self, std::ssize(c.self->parts) - 1, c.span);
}

Value append(Call& c) {
    const Ref element = c.entry.name == "push_back" ? stored_element(c, c.args[0])
                                                    : c.interpreter.construct(c.type->element(), c.args, c.span).object;
    c.self->parts.push_back(element);
    return last_element(c);
}

Slice own_slice(const Call& c, size_t first, size_t last) {
    Slice slice = slice_between(c, first, last);
    if (slice.sequence.object != c.self.object) {
        throw Rejection(c.args[first].span, "this iterator belongs to another container");
    }
    c.interpreter.spend(c.span, std::ssize(c.self->parts) / 16);
    return slice;
}

Value insert_elements(Call& c) {
    const ptrdiff_t at = own_slice(c, 0, 0).begin;
    std::vector<Ref> added;
    if (c.has(2)) {
        added = copies_of(c, slice_between(c, 1, 2));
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

Value fill_array(Call& c) {
    for (size_t i = 0; i < c.self->parts.size(); i++) {
        c.interpreter.assign(c.interpreter.element(c.self, static_cast<int64_t>(i), c.span), c.args[0], c.span);
    }
    return c.give_nothing();
}

Value make_tuple_of(Call& c) {
    std::vector<Ref> parts;
    std::vector<const HostType*> types;
    for (const Value& arg : c.args) {
        parts.push_back(c.interpreter.own(arg));
        types.push_back(arg->type);
    }
    const std::string_view name = c.entry.name == "make_pair" ? "pair" : "tuple";
    Value tuple = c.interpreter.make(c.interpreter.types().tuple_of(name, std::move(types)), c.span);
    tuple->parts = std::move(parts);
    return tuple;
}

Value swap_values(Call& c) {
    const Value first{c.interpreter.own(c.args[0]), c.args[0].span};
    c.interpreter.assign(c.args[0], c.args[1], c.span);
    c.interpreter.assign(c.args[1], first, c.span);
    return c.give_nothing();
}

Value reverse_slice(Call& c) {
    const Slice slice = slice_between(c, 0, 1);
    std::reverse(slice.sequence->parts.begin() + slice.begin, slice.sequence->parts.begin() + slice.end);
    return c.give_nothing();
}

Value accumulate_slice(Call& c) {
    const Slice slice = slice_between(c, 0, 1);
    Value total{c.interpreter.own(c.args[2]), c.span, true};
    for (ptrdiff_t i = slice.begin; i < slice.end; i++) {
        const Value next = c.interpreter.element(slice.sequence, i, c.span);
        c.interpreter.assign(total,
                             c.has(3) ? c.interpreter.call(c.args[3], {total, next}, c.span)
                                      : c.interpreter.binary("+", total, next, c.span),
                             c.span);
    }
    return total;
}

Value size_of_sequence(Call& c) {
    if (!c.args[0]->type->is_sequence()) {
        throw Rejection(c.args[0].span, "'{}' has no size", c.args[0]->type->name);
    }
    return c.give_size(c.args[0]->parts.size());
}

constexpr ApiEntry container_rows[] = {
    {"std", "vector", "<T>", "", nullptr, vector_type_for},
    {"std", "initializer_list", "<T>", "", nullptr, vector_type_for},
    {"std", "array", "<T, N>", "", nullptr, array_type_for},
    {"std", "pair", "<A, B>", "", nullptr, tuple_type_for},
    {"std", "tuple", "<T...>", "", nullptr, tuple_type_for},
    {"std", "function", "<R(A...)>", "", nullptr, function_type_for},

    {"sequence", "size", "()", "", [](Call& c) { return c.give_size(c.self->parts.size()); }},
    {"sequence", "empty", "()", "", [](Call& c) { return c.give_bool(c.self->parts.empty()); }},
    {"sequence", "at", "(int64_t index)", "",
     [](Call& c) { return c.interpreter.element(c.self, c.integer(0), c.span); }},
    {"sequence", "front", "()", "", [](Call& c) { return c.interpreter.element(c.self, 0, c.span); }},
    {"sequence", "back", "()", "", last_element},
    {"sequence", "data", "()", "", start_of},
    {"sequence", "begin", "()", "", start_of},
    {"sequence", "end", "()", "",
     [](Call& c) { return c.interpreter.make_pointer(c.self.object, std::ssize(c.self->parts), c.span); }},
    {"array", "fill", "(T value)", "", fill_array},
    {"vector", "vector", "(size_t count = 0)", "", make_vector},
    {"vector", "vector", "(any count_or_first, any value_or_last)", "", vector_from_iterators},
    {"vector", "push_back", "(T value)", "", append},
    {"vector", "emplace_back", "(any... arguments)", "", append},
    {"vector", "insert", "(any position, any value_or_first, any last = none)", "", insert_elements},
    {"vector", "erase", "(any first, any last = none)", "", erase_elements},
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
    {"pair", "first", "field", "", [](Call& c) { return c.self.part(0, c.span); }},
    {"pair", "second", "field", "", [](Call& c) { return c.self.part(1, c.span); }},

    {"std", "make_pair", "(any first, any second)", "", make_tuple_of},
    {"std", "make_tuple", "(any first, any... more)", "", make_tuple_of},
    {"std", "get", "<T>(any tuple)", "",
     [](Call& c) {
         return c.interpreter.element(c.args[0], c.template_arguments[0].type ? -1 : c.template_arguments[0].number,
                                      c.span);
     }},
    {"std", "move", "(any value)", "", [](Call& c) { return c.args[0]; }},
    {"std", "swap", "(any a, any b)", "", swap_values},
    {"std", "size", "(any container)", "", size_of_sequence},
    {"std", "reverse", "(any first, any last)", "", reverse_slice},
    {"std", "accumulate", "(any first, any last, any initial, any combine = plus)", "", accumulate_slice},
};

} // namespace

ApiRows container_api() {
    return container_rows;
}

} // namespace lw::front
