// Objects as bytes, for unions, `memcpy` and casts between pointers. No object is stored so: its bytes are worked out
// from its numbers, and back.

#include "engine/front/host/interpreter.h"
#include "engine/front/host/memory/layout.h"

#include <algorithm>
#include <bit>

namespace lw::front {
namespace {

uint64_t bits_of(Scalar number) {
    return number.type == Type::floating(32) ? std::bit_cast<uint32_t>(static_cast<float>(number.to_double()))
                                             : static_cast<uint64_t>(number.payload);
}

Scalar from_bits(const Object& number, uint64_t bits) {
    const Type type = number.type->number;
    if (type == Type::floating(32)) {
        return Scalar::from_double(type, std::bit_cast<float>(static_cast<uint32_t>(bits)));
    }
    const int unused = 64 - (number.width != 0 ? number.width : type.bytes() * 8);
    const int64_t value =
        type.is_int() ? static_cast<int64_t>(bits << unused) >> unused : static_cast<int64_t>(bits << unused >> unused);
    return {type, type.is_bool() ? value != 0 : value};
}

/// Bytes that are copied out of an object or into it.
class Window {
public:
    Window(std::string& bytes, bool writes, Span span) : bytes_(bytes), writes_(writes), span_(span) {}

    /// The object begins this many bits after the window does.
    void visit(Object& object, int64_t at) {
        if (object.type->is(Kind::Number) || object.type->is(Kind::Enum)) {
            visit_number(object, at);
        } else if (object.type->is_sequence()) {
            const int64_t step = layout_of(object.type->element(), span_).size * 8;
            for (int64_t i = std::max<int64_t>(-at / std::max<int64_t>(step, 1), 0);
                 i < std::ssize(object.parts) && at + i * step < end(); i++) {
                visit(*object.parts[i], at + i * step);
            }
        } else if (object.type->is_textual()) {
            for (int64_t i = std::max<int64_t>(-at / 8, 0); i < std::ssize(object.text) && at + i * 8 < end(); i++) {
                char& byte = bytes_[at / 8 + i];
                (writes_ ? object.text[i] : byte) = writes_ ? byte : object.text[i];
            }
        } else if (object.type->is(Kind::Class)) {
            visit_fields(object, at);
        } else if (is_cleared(at) && (object.type->is(Kind::Pointer) || object.type->is(Kind::Callable))) {
            object.extra.reset();
        } else {
            throw unsupported(span_, fmt::format("using the bytes of a '{}'", object.type->name));
        }
    }

private:
    int64_t end() const { return std::ssize(bytes_) * 8; }

    /// Whether zeros are written over a pointer there, as when `memset` clears a struct.
    bool is_cleared(int64_t at) const {
        return writes_ && at >= 0 && at + 64 <= end() && bytes_.compare(at / 8, 8, std::string(8, 0)) == 0;
    }

    void visit_number(Object& number, int64_t at) {
        uint64_t bits = bits_of(number.number);
        const int64_t width = number.width != 0 ? number.width : number.type->number.bytes() * 8;
        for (int64_t i = std::max<int64_t>(-at, 0); i < width && at + i < end(); i++) {
            char& byte = bytes_[(at + i) / 8];
            const int64_t place = (at + i) % 8;
            if (writes_) {
                bits = (bits & ~(uint64_t{1} << i)) | static_cast<uint64_t>(byte >> place & 1) << i;
            } else {
                byte = static_cast<char>((byte & ~(1 << place)) | (bits >> i & 1) << place);
            }
        }
        number.number = writes_ ? from_bits(number, bits) : number.number;
    }

    void visit_fields(Object& object, int64_t at) {
        const Layout layout = layout_of(object.type, span_);
        const bool is_union = object.type->definition->is_union;
        if (is_union) {
            // What the field that was named last does not cover.
            object.text.resize(layout.size);
            for (int64_t i = std::max<int64_t>(-at / 8, 0); i < layout.size && at + i * 8 < end(); i++) {
                char& byte = bytes_[at / 8 + i];
                (writes_ ? object.text[i] : byte) = writes_ ? byte : object.text[i];
            }
        }
        for (int i = 0; i < std::min(std::ssize(object.parts), std::ssize(layout.offsets)); i++) {
            const int64_t begin = at + layout.offsets[i];
            const bool overlaps = begin < end() && begin + layout_of(object.parts[i]->type, span_).size * 8 > 0;
            if (overlaps && (!is_union || i == std::max(object.index, 0))) {
                visit(*object.parts[i], begin);
            }
        }
    }

    std::string& bytes_;
    bool writes_;
    Span span_;
};

/// What `malloc` gives, until it has a type. Its number is its size.
bool is_untyped(const Object& object) {
    return object.type->is(Kind::Array) && object.type->element()->is(Kind::Void);
}

int64_t extent_of(const Object& object, Span span) {
    if (object.type->is_textual()) {
        return std::ssize(object.text) + 1;
    }
    return object.type->is_sequence() ? std::ssize(object.parts) * layout_of(object.type->element(), span).size
                                      : layout_of(object.type, span).size;
}

void check_extent(const Object& object, int64_t byte, int64_t count, Span span) {
    if (is_untyped(object)) {
        throw unsupported(span, "using memory from 'malloc' before it is cast to a type");
    }
    if (const int64_t extent = extent_of(object, span); byte < 0 || count < 0 || count > extent - byte) {
        throw Rejection(span, "this reaches {} bytes from byte {} of a '{}' that has only {}",
                        static_cast<uint64_t>(count), byte, object.type->name, extent);
    }
}

} // namespace

Value Interpreter::make_byte_pointer(const Ref& target, int64_t byte, const HostType* element, Span span) {
    Value pointer = make(types_.iterator_of(element), span);
    pointer->extra = Pointee{.target = target, .byte = byte};
    return pointer;
}

std::pair<Ref, int64_t> Interpreter::address_in(const Value& pointer) {
    if (pointer->type->is_c_array() || (pointer.kind() == Kind::Text && truth(pointer))) {
        return {pointer.object, 0};
    }
    if (pointer.kind() != Kind::Pointer && pointer.kind() != Kind::Text && pointer.kind() != Kind::Null) {
        throw Rejection(pointer.span, "expected a pointer, but this is '{}'", pointer->type->name);
    }
    if (!truth(pointer)) {
        throw Rejection(pointer.span, "this pointer is null");
    }
    const auto& pointee = pointer->as<Pointee>();
    Ref target = pointee.target.lock();
    if (!target) {
        throw Rejection(pointer.span, "this pointer outlived what it points to");
    }
    const int64_t index = std::max<int64_t>(position(pointer), 0);
    return {std::move(target), pointee.byte.value_or(index * layout_of(pointer->type->element(), pointer.span).size)};
}

std::string Interpreter::read_bytes(const Value& pointer, int64_t count, Span span) {
    const auto [target, byte] = address_in(pointer);
    check_extent(*target, byte, count, span);
    spend(span, count / 4);
    std::string bytes(count, 0);
    Window(bytes, false, span).visit(*target, -byte * 8);
    return bytes;
}

void Interpreter::write_bytes(const Value& pointer, std::string bytes, Span span) {
    const auto [target, byte] = address_in(pointer);
    if (target->type->is(Kind::Text)) {
        throw unsupported(span, "writing to the characters of a 'const char*'");
    }
    check_extent(*target, byte, std::ssize(bytes), span);
    spend(span, std::ssize(bytes) / 4);
    Window(bytes, true, span).visit(*target, -byte * 8);
}

Value Interpreter::cast_pointer(const Value& pointer, const HostType* to, Span span) {
    if (!truth(pointer)) {
        return make(to, span);
    }
    const auto [target, byte] = address_in(pointer);
    const HostType* element = to->is(Kind::Text) ? char_type() : to->element();
    const int64_t size = std::max<int64_t>(layout_of(element, span).size, 1);
    if (is_untyped(*target) && !element->is(Kind::Void)) {
        const Value filled = construct(types_.array_of(element, target->number.payload / size, false), {}, span);
        target->type = filled->type;
        target->parts = filled->parts;
    }
    if (target->type == element && byte == 0) {
        return make_pointer(target, -1, span);
    }
    if (target->type->is_container() && target->type->element() == element && byte % size == 0 &&
        !is_untyped(*target)) {
        return make_pointer(target, byte / size, span);
    }
    // Nothing else holds the characters of a literal.
    Value result = make_byte_pointer(target, byte, element, span);
    result->parts = target->type->is(Kind::Text) ? std::vector{target} : std::vector<Ref>{};
    return result;
}

Value Interpreter::read_overlay(const Ref& target, int64_t byte, const HostType* type, Span span) {
    if (type == char_type() && target->type->is_textual()) {
        return element({target, span, true}, byte, span);
    }
    if (!is_plain_data(type)) {
        throw Rejection(span, "this pointer leads to a '{}', not to a '{}'", target->type->name, type->name);
    }
    Value value = construct(type, {}, span);
    std::string bytes = read_bytes(make_byte_pointer(target, byte, type, span), layout_of(type, span).size, span);
    Window(bytes, true, span).visit(*value.object, 0);
    value.is_lvalue = true;
    value.is_const = !type->is(Kind::Number);
    if (!value.is_const) {
        value->extra = Overlay{target, byte};
    }
    return value;
}

void Interpreter::write_overlay(const Object& number, Span span) {
    const auto* overlay = std::any_cast<Overlay>(&number.extra);
    if (!overlay) {
        return;
    }
    const auto bits = std::bit_cast<std::array<char, 8>>(bits_of(number.number));
    write_bytes(make_byte_pointer(overlay->target.lock(), overlay->byte, number.type, span),
                std::string(bits.data(), number.type->number.bytes()), span);
}

void Interpreter::choose_field(Object& object, int field, Span span) {
    const int last = std::max(std::exchange(object.index, field), 0);
    if (last == field || last >= std::ssize(object.parts) || !is_plain_data(object.parts[last]->type) ||
        !is_plain_data(object.parts[field]->type)) {
        return;
    }
    object.text.resize(layout_of(object.type, span).size);
    spend(span, std::ssize(object.text) / 4);
    Window(object.text, false, span).visit(*object.parts[last], 0);
    Window(object.text, true, span).visit(*object.parts[field], 0);
}

} // namespace lw::front
