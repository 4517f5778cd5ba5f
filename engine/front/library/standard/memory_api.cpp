// <cstring> and <cstdlib> on memory, and what smart pointers and `...` need from the interpreter.

#include "engine/front/host/interpreter.h"
#include "engine/front/host/memory/layout.h"
#include "engine/front/library/standard/standard.h"

#include <algorithm>

namespace lw::front {
namespace {

Value fill_bytes(Call& c) {
    c.interpreter.spend(c.span, static_cast<int64_t>(static_cast<uint64_t>(c.integer(2)) / 8));
    c.interpreter.write_bytes(c.args[0], std::string(c.integer(2), static_cast<char>(c.integer(1))), c.span);
    return c.args[0];
}

Value copy_bytes(Call& c) {
    if (c.integer(2) != 0) {
        c.interpreter.write_bytes(c.args[0], c.interpreter.read_bytes(c.args[1], c.integer(2), c.span), c.span);
    }
    return c.args[0];
}

Value compare_bytes(Call& c) {
    const int order = c.interpreter.read_bytes(c.args[0], c.integer(2), c.span)
                          .compare(c.interpreter.read_bytes(c.args[1], c.integer(2), c.span));
    return c.give_int(order < 0 ? -1 : order > 0 ? 1 : 0);
}

Value copy_text(Call& c) {
    std::string text = c.entry.name == "strcat" ? c.interpreter.convert(c.args[0], plain_type(Kind::String))->text : "";
    text += c.text(1) + '\0';
    if (c.has(2)) {
        c.interpreter.spend(c.span, static_cast<int64_t>(static_cast<uint64_t>(c.integer(2)) / 8));
        text.resize(c.integer(2));
    }
    c.interpreter.write_bytes(c.args[0], std::move(text), c.span);
    return c.args[0];
}

Value allocate_bytes(Call& c) {
    int64_t bytes = c.args.back()->number.payload;
    if (c.entry.name == "calloc" && __builtin_mul_overflow(bytes, c.integer(0), &bytes)) {
        bytes = INT64_MAX;
    }
    return c.interpreter.allocate(bytes, c.span);
}

Value reallocate_bytes(Call& c) {
    Value moved = c.interpreter.allocate(c.integer(1), c.span);
    const Ref old = c.interpreter.take_from_heap(c.args[0], c.span);
    if (old && old->type->is_c_array() && !old->type->element()->is(Kind::Void)) {
        const HostType* element = old->type->element();
        const Ref block = moved->as<Pointee>().target.lock();
        const int64_t count = block->number.payload / std::max<int64_t>(layout_of(element, c.span).size, 1);
        const Value grown = c.interpreter.construct(c.interpreter.types().array_of(element, count, false), {}, c.span);
        std::copy_n(old->parts.begin(), std::min(count, std::ssize(old->parts)), grown->parts.begin());
        block->type = grown->type;
        block->parts = grown->parts;
    }
    return moved;
}

Value free_bytes(Call& c) {
    c.interpreter.take_from_heap(c.args[0], c.span);
    return c.give_nothing();
}

/// The first argument as a pointer that keeps `owned` alive, or nothing.
Value pointer_owning(const Call& c, std::vector<Ref> owned) {
    Value pointer = c.interpreter.make(c.args[0]->type, c.span);
    pointer->extra = c.args[0]->extra;
    pointer->index = c.args[0]->index;
    pointer->parts = std::move(owned);
    std::erase(pointer->parts, nullptr);
    return pointer;
}

Value adopt_pointer(Call& c) {
    return pointer_owning(c, {c.interpreter.take_from_heap(c.args[0], c.span)});
}

Value release_pointer(Call& c) {
    for (const Ref& owned : c.args[0]->parts) {
        c.interpreter.add_to_heap(owned);
    }
    return pointer_owning(c, {});
}

/// A pointer that owns its target, or a null one if that is gone.
Value lock_pointer(Call& c) {
    const auto* pointee = std::any_cast<Pointee>(&c.args[0]->extra);
    Ref whole = pointee ? pointee->target.lock() : nullptr;
    while (const Ref derived = whole ? derived_part(*whole) : nullptr) {
        whole = derived;
    }
    return whole ? pointer_owning(c, {whole}) : c.interpreter.make(c.args[0]->type, c.span);
}

Value start_arguments(Call& c) {
    c.args[0]->parts.clear();
    for (const Value& arg : std::span(c.args).subspan(1)) {
        c.args[0]->parts.push_back(arg.object);
    }
    return c.give_nothing();
}

Value next_argument(Call& c) {
    std::vector<Ref>& rest = c.args[0]->parts;
    if (rest.empty()) {
        throw Rejection(c.span, "'va_arg' asks for more arguments than were given");
    }
    const Value next{rest.front(), c.span, true, true};
    rest.erase(rest.begin());
    return next;
}

constexpr ApiEntry memory_rows[] = {
    {"C", "memset", "(any target, int byte, size_t count)", "", fill_bytes},
    {"C", "memcpy", "(any target, any source, size_t count)", "", copy_bytes},
    {"C", "memmove", "(any target, any source, size_t count)", "", copy_bytes},
    {"C", "memcmp", "(any a, any b, size_t count)", "", compare_bytes},
    {"C", "strcpy", "(any target, string text)", "", copy_text},
    {"C", "strncpy", "(any target, string text, size_t count)", "", copy_text},
    {"C", "strcat", "(any target, string text)", "", copy_text},
    {"C", "malloc", "(size_t bytes)", "", allocate_bytes},
    {"C", "calloc", "(size_t count, size_t bytes)", "", allocate_bytes},
    {"C", "aligned_alloc", "(size_t alignment, size_t bytes)", "", allocate_bytes},
    {"C", "realloc", "(any pointer, size_t bytes)", "", reallocate_bytes},
    {"C", "free", "(any pointer)", "", free_bytes},
    {"std", "__hash_bytes", "(any data, size_t count)", "",
     [](Call& c) {
         return c.give_size(std::hash<std::string>()(c.interpreter.read_bytes(c.args[0], c.integer(1), c.span)));
     }},
    {"std", "__adopt", "(any pointer)", "", adopt_pointer},
    {"std", "__release", "(any owner)", "", release_pointer},
    {"std", "__lock", "(any pointer)", "", lock_pointer},
    {"std", "__borrow", "(any owner)", "", [](Call& c) { return pointer_owning(c, {}); }},
    {"std", "__share", "(any pointer, any owner)", "", [](Call& c) { return pointer_owning(c, c.args[1]->parts); }},
    {"std", "__owners", "(any owner)", "",
     [](Call& c) { return c.give_int(c.args[0]->parts.empty() ? 0 : c.args[0]->parts[0].use_count()); }},
    {"C", "__member_pointer", "", "", nullptr, [](const TypeRequest&) { return plain_type(Kind::Callable); }},
    {"C", "va_list", "", "", nullptr, [](const TypeRequest& r) { return r.types.vector_of(plain_type(Kind::Any)); }},
    {"C", "__va_start", "(any list, any... arguments)", "", start_arguments},
    {"C", "__va_next", "(any list)", "", next_argument},
};

} // namespace

ApiRows memory_api() {
    return memory_rows;
}

} // namespace lw::front
