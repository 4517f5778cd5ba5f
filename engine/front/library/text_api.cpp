// std::string, and printing from host code.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/standard.h"

#include <fmt/printf.h>

namespace lw::front {
namespace {

std::string whole_number_text(Scalar value) {
    return value.type.is_uint() ? std::to_string(static_cast<uint64_t>(value.payload)) : std::to_string(value.payload);
}

Value number_to_string(Call& c) {
    const Scalar number = c.args[0]->number;
    return c.give(number.type.is_float() ? std::to_string(number.to_double()) : whole_number_text(number));
}

size_t position_in_text(const Call& c, bool may_be_end) {
    if (c.integer(0) < 0 || c.integer(0) >= std::ssize(c.self->text) + (may_be_end ? 1 : 0)) {
        throw Rejection(c.span, "position {} is out of range: this string has {} characters", c.integer(0),
                        c.self->text.size());
    }
    return c.integer(0);
}

Value character_at(Call& c) {
    const Scalar character = Scalar::from_int(char_type()->number, c.self->text[position_in_text(c, false)]);
    return c.interpreter.make_number(char_type(), character, c.span);
}

Value substring(Call& c) {
    return c.give(c.self->text.substr(position_in_text(c, true), c.has(1) ? c.integer(1) : std::string::npos));
}

Value text_length(Call& c) {
    return c.give_size(c.self->text.size());
}

Value find_text(Call& c) {
    c.interpreter.spend(c.span, std::ssize(c.self->text) / 16);
    return c.give_size(c.self->text.find(streamed_text(c.args[0]), c.has(1) ? c.integer(1) : 0));
}

/// One conversion of `printf`, such as `%5.2f`.
std::string printed_value(const std::string& conversion, const Value& value) {
    const char letter = conversion.back();
    const bool wants_float = std::string_view("feEgG").find(letter) != std::string_view::npos;
    const bool suits = letter == 's' ? value.kind() == Kind::Text
                                     : value->type->is_arithmetic() && value->number.type.is_float() == wants_float;
    // A width of four digits is already more than a line.
    constexpr size_t longest_conversion = 8;
    if (!suits || conversion.size() > longest_conversion) {
        throw Rejection(value.span, "'{}' cannot print a '{}'", conversion, value->type->name);
    }
    try {
        return letter == 's' ? fmt::sprintf(conversion, value->text)
               : wants_float ? fmt::sprintf(conversion, value->number.to_double())
                             : fmt::sprintf(conversion, value->number.payload);
    } catch (const fmt::format_error&) {
        throw unsupported(value.span, fmt::format("the conversion '{}'", conversion));
    }
}

Value print_formatted(Call& c) {
    size_t next = c.entry.name == "fprintf" ? 2 : 1;
    std::string_view rest = c.text(next - 1);
    while (!rest.empty()) {
        const size_t end = rest[0] == '%' ? rest.find_first_not_of("0123456789.-+ #lhz", 1) : std::string_view::npos;
        std::string piece(rest.substr(0, end == std::string_view::npos ? rest.find('%', 1) : end + 1));
        rest.remove_prefix(piece.size());
        if (end != std::string_view::npos && piece != "%%" && !c.has(next)) {
            throw Rejection(c.span, "there is no value for '{}' to print", piece);
        }
        if (end != std::string_view::npos) {
            piece = piece == "%%" ? "%" : printed_value(piece, Interpreter::decay(c.args[next++]));
        }
        c.interpreter.spend(c.span, std::ssize(piece) / 8);
        c.builder.print(piece);
    }
    return c.give_int(0);
}

Value standard_stream(Call& c) {
    return c.interpreter.make(plain_type(Kind::Stream), c.span);
}

Value end_program(Call& c) {
    throw Rejection(c.span, "the host code calls '{}' before it reaches a pipeline", c.entry.name);
}

constexpr ApiEntry text_rows[] = {
    {"std", "string", "", "", nullptr, type_of_that_name},
    {"string", "string", "()", "", [](Call& c) { return c.give(std::string()); }},
    {"string", "size", "()", "", text_length},
    {"string", "length", "()", "", text_length},
    {"string", "empty", "()", "", [](Call& c) { return c.give_bool(c.self->text.empty()); }},
    {"string", "c_str", "()", "", [](Call& c) { return c.interpreter.make_text(Kind::Text, c.self->text, c.span); }},
    {"string", "operator[]", "(size_t position)", "", character_at},
    {"string", "at", "(size_t position)", "", character_at},
    {"string", "substr", "(size_t position, size_t count = npos)", "", substring},
    {"string", "find", "(string text, size_t from = 0)", "", find_text},
    {"string", "find", "(char character, size_t from = 0)", "", find_text},
    {"string", "npos", "", "", [](Call& c) { return c.give_size(std::string::npos); }},
    {"std", "to_string", "(number value)", "", number_to_string},

    {"C", "printf", "(string format, any... values)", "", print_formatted},
    {"C", "fprintf", "(ostream stream, string format, any... values)", "", print_formatted},
    {"C", "stdout", "", "", standard_stream},
    {"C", "stderr", "", "", standard_stream},
    {"std", "cout", "", "", standard_stream},
    {"std", "cerr", "", "", standard_stream},
    {"std", "endl", "", "", [](Call& c) { return c.give(std::string("\n")); }},
    {"C", "exit", "(int status)", "", end_program},
    {"C", "abort", "()", "", end_program},
};

} // namespace

std::string streamed_text(const Value& value) {
    const Scalar number = value->number;
    if (value->type->is_textual()) {
        return value->text;
    }
    if (value.kind() == Kind::Type) {
        return to_string(number.type);
    }
    if (!value->type->is_arithmetic()) {
        throw unsupported(value.span, fmt::format("printing '{}'", value->type->name));
    }
    if (number.type.bits == 8) {
        return {static_cast<char>(number.payload)};
    }
    return number.type.is_float() ? fmt::format("{:g}", number.to_double()) : whole_number_text(number);
}

ApiRows text_api() {
    return text_rows;
}

} // namespace lw::front
