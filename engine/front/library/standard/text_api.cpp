// std::string and the C functions for text.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/standard/standard.h"

#include <cctype>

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
        c.interpreter.throw_standard("out_of_range",
                                     Rejection(c.span, "position {} is out of range: this string has {} characters",
                                               c.integer(0), c.self->text.size()));
    }
    return c.integer(0);
}

Value character_at(Call& c) {
    return c.interpreter.element(c.self, static_cast<int64_t>(position_in_text(c, false)), c.span);
}

Value text_iterator(Call& c) {
    const std::string_view name = c.entry.name;
    const bool is_reverse = name.starts_with("r") || name.starts_with("cr");
    const int64_t at = name.ends_with("end") != is_reverse ? std::ssize(c.self->text) : 0;
    const Value iterator = c.interpreter.make_byte_pointer(c.self.object, at, char_type(), c.span);
    return is_reverse ? c.interpreter.call_standard("make_reverse_iterator", {iterator}, c.span) : iterator;
}

/// From two iterators, or from text and a length.
Value text_between(Call& c) {
    if (c.args[1]->type->is_arithmetic()) {
        return c.give(c.args[0].kind() == Kind::String
                          ? c.text(0).substr(std::min<size_t>(c.integer(1), c.text(0).size()))
                          : c.interpreter.read_bytes(c.args[0], c.integer(1), c.span));
    }
    const Value list = c.interpreter.make(c.interpreter.types().vector_of(char_type()), c.span);
    const Value characters = c.interpreter.call_standard("__collect", {c.args[0], c.args[1], list}, c.span);
    std::string text;
    for (const Ref& character : characters->parts) {
        text += static_cast<char>(character->number.payload);
    }
    return c.give(std::move(text));
}

size_t position_of_iterator(const Call& c, size_t index) {
    const auto [target, at] = c.interpreter.address_in(c.args[index]);
    if (target != c.self.object || at < 0 || at > std::ssize(c.self->text)) {
        throw Rejection(c.args[index].span, "this is no valid iterator of this string");
    }
    return at;
}

Value erase_text(Call& c) {
    const size_t first = position_of_iterator(c, 0);
    c.interpreter.spend(c.span, std::ssize(c.self->text) / 64);
    c.self->text.erase(first, c.has(1) ? position_of_iterator(c, 1) - first : 1);
    return c.args[0];
}

/// Turns the first two arguments from iterators, if they are such, into a position and a count.
void count_from_iterators(Call& c) {
    if (c.args[0].kind() == Kind::Pointer) {
        const size_t first = position_of_iterator(c, 0);
        c.args[1] = c.give_size(position_of_iterator(c, 1) - first);
        c.args[0] = c.give_size(first);
    }
    c.args[0] = c.interpreter.convert(c.args[0], size_type());
    c.args[1] = c.interpreter.convert(c.args[1], size_type());
}

Value resize_text(Call& c) {
    c.interpreter.spend(c.span, static_cast<int64_t>(static_cast<uint64_t>(c.integer(0)) / 8));
    c.self->text.resize(c.integer(0), c.has(1) ? static_cast<char>(c.integer(1)) : '\0');
    return c.give_nothing();
}

Value find_in_c_text(Call& c) {
    const std::string& text = c.text(0);
    const std::string sought = c.entry.name == "strstr" ? c.text(1) : std::string(1, static_cast<char>(c.integer(1)));
    const size_t at = c.entry.name == "strrchr" ? text.rfind(sought) : text.find(sought);
    return at == std::string::npos ? c.interpreter.make(plain_type(Kind::Text), c.span)
                                   : c.interpreter.make_text(Kind::Text, text.substr(at), c.span);
}

Value substring(Call& c) {
    return c.give(c.self->text.substr(position_in_text(c, true), c.has(1) ? c.integer(1) : std::string::npos));
}

/// Of the first argument, with a position and a count after it.
std::string part_of_argument(const Call& c) {
    if (static_cast<size_t>(c.integer(1)) > c.text(0).size()) {
        c.interpreter.throw_standard("out_of_range",
                                     Rejection(c.span, "position {} lies outside this string", c.integer(1)));
    }
    return c.text(0).substr(c.integer(1), c.integer(2));
}

Value text_length(Call& c) {
    return c.give_size(c.self->text.size());
}

/// An argument that is a string or a character.
std::string piece_of_text(const Call& c, size_t index) {
    const Value& value = c.args[index];
    return value->type == char_type() ? *streamed_text(value)
                                      : c.interpreter.convert(value, plain_type(Kind::String))->text;
}

Value find_text(Call& c) {
    const std::string& text = c.self->text;
    const std::string sought = piece_of_text(c, 0);
    c.interpreter.spend(c.span, std::ssize(text) / 16 * (1 + std::ssize(sought) / 16));
    const std::string_view name = c.entry.name;
    const bool from_end = name == "rfind" || name.starts_with("find_last");
    const size_t from = c.has(1) ? c.integer(1) : from_end ? std::string::npos : 0;
    if (name.ends_with("not_of")) {
        return c.give_size(from_end ? text.find_last_not_of(sought, from) : text.find_first_not_of(sought, from));
    }
    if (name.ends_with("of")) {
        return c.give_size(from_end ? text.find_last_of(sought, from) : text.find_first_of(sought, from));
    }
    return c.give_size(from_end ? text.rfind(sought, from) : text.find(sought, from));
}

/// Puts `text` in place of up to `count` characters.
Value splice_text(const Call& c, size_t position, size_t count, const std::string& text) {
    c.interpreter.spend(c.span,
                        std::ssize(text) / 8 + (std::ssize(c.self->text) - static_cast<int64_t>(position)) / 64);
    c.self->text.replace(position, count, text);
    return c.self;
}

Value repeated_character(Call& c) {
    c.args[0] = c.interpreter.convert(c.args[0], size_type());
    c.args[1] = c.interpreter.convert(c.args[1], char_type());
    c.interpreter.spend(c.span, static_cast<int64_t>(static_cast<uint64_t>(c.integer(0)) / 8));
    return c.give(std::string(c.integer(0), static_cast<char>(c.integer(1))));
}

Value text_from_two(Call& c) {
    return Interpreter::decay(c.args[0])->type->is_arithmetic() ? repeated_character(c) : text_between(c);
}

Value insert_several(Call& c) {
    const Value given = c.args[0];
    const bool is_iterator = given.kind() == Kind::Pointer;
    c.args[0] = is_iterator ? c.give_size(position_of_iterator(c, 0)) : c.interpreter.convert(given, size_type());
    const size_t position = position_in_text(c, true);
    c.args.erase(c.args.begin());
    const Value whole = splice_text(c, position, 0, text_from_two(c)->text);
    return is_iterator ? given : whole;
}

Value copy_out(Call& c) {
    const Value target = c.args[0];
    c.args = {c.self, c.has(2) ? c.args[2] : c.give_size(0), c.args[1]};
    const std::string part = part_of_argument(c);
    c.interpreter.write_bytes(target, part, c.span);
    return c.give_size(part.size());
}

Value last_character(Call& c) {
    Value last = c.interpreter.element(c.self, std::ssize(c.self->text) - 1, c.span);
    return c.entry.name == "back" ? last : splice_text(c, c.self->text.size() - 1, 1, "");
}

Value compare_texts(Call& c) {
    const int order = c.has(2)   ? c.text(0).compare(0, c.integer(2), c.text(1), 0, c.integer(2))
                      : c.has(1) ? c.text(0).compare(c.text(1))
                                 : c.self->text.compare(c.text(0));
    return c.give_int(order < 0 ? -1 : order > 0 ? 1 : 0);
}

template <int (*function)(int)>
Value on_character(Call& c) {
    constexpr int64_t last_ascii = 127;
    const int64_t character = c.integer(0);
    const bool converts = c.entry.name.starts_with("to");
    return c.give_int(character >= 0 && character <= last_ascii ? function(static_cast<int>(character))
                      : converts                                ? character
                                                                : 0);
}

Value c_text(Call& c) {
    return c.interpreter.make_text(Kind::Text, c.self->text, c.span);
}

Value leave_undone(Call& c) {
    c.builder.warn(c.span,
                   fmt::format("host code cannot {} here, so '{}' does nothing",
                               c.entry.name == "system" ? "start programs" : "change the environment", c.entry.name));
    return c.give_int(0);
}

Value end_program(Call& c) {
    throw Fatal(c.span, "the host code calls '{}' before it reaches a pipeline", c.entry.name);
}

constexpr ApiEntry text_rows[] = {
    {"std", "string", "", "", nullptr, type_of_that_name},
    {"std", "string_view", "", "", nullptr, [](const TypeRequest&) { return plain_type(Kind::String); }},
    {"string", "string", "()", "", [](Call& c) { return c.give(std::string()); }},

    {"string", "string", "(any first, any last_or_count)", "", [](Call& c) { return text_from_two(c); }},
    {"string", "begin", "()", "", text_iterator},
    {"string", "cbegin", "()", "", text_iterator},
    {"string", "rbegin", "()", "", text_iterator},
    {"string", "end", "()", "", text_iterator},
    {"string", "cend", "()", "", text_iterator},
    {"string", "rend", "()", "", text_iterator},
    {"string", "crbegin", "()", "", text_iterator},
    {"string", "crend", "()", "", text_iterator},
    {"string", "string", "(string text, size_t position, size_t count)", "",
     [](Call& c) { return c.give(part_of_argument(c)); }},
    {"string", "append", "(string text, size_t position, size_t count)", "",
     [](Call& c) { return splice_text(c, c.self->text.size(), 0, part_of_argument(c)); }},
    {"string", "assign", "(any first, any last_or_count)", "",
     [](Call& c) { return splice_text(c, 0, std::string::npos, text_from_two(c)->text); }},
    {"string", "swap", "(any other)", "",
     [](Call& c) {
         const Value mine = c.give(c.self->text);
         c.interpreter.assign(c.self, c.args[0], c.span);
         c.interpreter.assign(c.args[0], mine, c.span);
         return c.give_nothing();
     }},
    {"string", "capacity", "()", "", text_length},
    {"string", "shrink_to_fit", "()", "", [](Call& c) { return c.give_nothing(); }},
    {"string", "resize", "(size_t count, char character = 0)", "", resize_text},
    {"string", "size", "()", "", text_length},
    {"string", "length", "()", "", text_length},
    {"string", "empty", "()", "", [](Call& c) { return c.give_bool(c.self->text.empty()); }},
    {"string", "c_str", "()", "", c_text},
    {"string", "data", "()", "", c_text},
    {"string", "operator[]", "(size_t position)", "",
     [](Call& c) { return c.interpreter.element(c.self, c.integer(0), c.span); }},
    {"string", "at", "(size_t position)", "", character_at},
    {"string", "front", "()", "", [](Call& c) { return c.interpreter.element(c.self, 0, c.span); }},
    {"string", "back", "()", "", last_character},
    {"string", "pop_back", "()", "", last_character},
    {"string", "substr", "()", "", [](Call& c) { return c.give(c.self->text); }},
    {"string", "substr", "(size_t position, size_t count = npos)", "", substring},
    {"string", "compare", "(string other)", "", compare_texts},
    {"string", "starts_with", "(any text)", "",
     [](Call& c) { return c.give_bool(c.self->text.starts_with(piece_of_text(c, 0))); }},
    {"string", "ends_with", "(any text)", "",
     [](Call& c) { return c.give_bool(c.self->text.ends_with(piece_of_text(c, 0))); }},
    {"string", "find", "(any text, size_t from = 0)", "", find_text},
    {"string", "rfind", "(any text, size_t from = npos)", "", find_text},
    {"string", "find_first_of", "(any text, size_t from = 0)", "", find_text},
    {"string", "find_last_of", "(any text, size_t from = npos)", "", find_text},
    {"string", "find_first_not_of", "(any text, size_t from = 0)", "", find_text},
    {"string", "find_last_not_of", "(any text, size_t from = npos)", "", find_text},
    {"string", "append", "(string text)", "",
     [](Call& c) { return splice_text(c, c.self->text.size(), 0, c.text(0)); }},

    {"string", "append", "(any first, any last_or_count)", "",
     [](Call& c) {
         const Value more = text_from_two(c);
         return splice_text(c, c.self->text.size(), 0, more->text);
     }},
    {"string", "push_back", "(char character)", "",
     [](Call& c) { return splice_text(c, c.self->text.size(), 0, piece_of_text(c, 0)); }},
    {"string", "insert", "(any position, any text)", "",
     [](Call& c) {
         if (c.args[0].kind() == Kind::Pointer) {
             splice_text(c, position_of_iterator(c, 0), 0, piece_of_text(c, 1));
             return c.args[0];
         }
         c.args[0] = c.interpreter.convert(c.args[0], size_type());
         return splice_text(c, position_in_text(c, true), 0, piece_of_text(c, 1));
     }},
    {"string", "erase", "(any position_or_first, any count_or_last = npos)", "",
     [](Call& c) {
         if (c.args[0].kind() == Kind::Pointer) {
             return erase_text(c);
         }
         c.args[0] = c.interpreter.convert(c.args[0], size_type());
         return splice_text(c, position_in_text(c, true),
                            c.has(1) ? c.interpreter.to_integer(c.args[1]) : std::string::npos, "");
     }},
    {"string", "insert", "(any position, any first_or_count, any last_or_character)", "", insert_several},
    {"string", "compare", "(size_t position, size_t count, string other)", "",
     [](Call& c) {
         return c.give_int(std::clamp(c.self->text.compare(position_in_text(c, true), c.integer(1), c.text(2)), -1, 1));
     }},
    {"string", "replace", "(any position_or_first, any count_or_last, string text)", "",
     [](Call& c) {
         count_from_iterators(c);
         return splice_text(c, position_in_text(c, true), c.integer(1), c.text(2));
     }},
    {"string", "copy", "(any target, size_t count, size_t position = 0)", "", copy_out},
    {"string", "assign", "(string text)", "", [](Call& c) { return splice_text(c, 0, std::string::npos, c.text(0)); }},
    {"string", "remove_prefix", "(size_t count)", "",
     [](Call& c) { return splice_text(c, 0, position_in_text(c, true), ""); }},
    {"string", "remove_suffix", "(size_t count)", "",
     [](Call& c) { return splice_text(c, c.self->text.size() - position_in_text(c, true), std::string::npos, ""); }},
    {"string", "clear", "()", "", [](Call& c) { return splice_text(c, 0, std::string::npos, ""); }},
    {"string", "reserve", "(size_t count)", "", [](Call& c) { return c.give_nothing(); }},
    {"string", "npos", "", "", [](Call& c) { return c.give_size(std::string::npos); }},
    {"std", "to_string", "(number value)", "", number_to_string},

    {"C", "strlen", "(string text)", "", [](Call& c) { return c.give_size(c.text(0).size()); }},
    {"C", "strcmp", "(string a, string b)", "", compare_texts},
    {"C", "strncmp", "(string a, string b, size_t count)", "", compare_texts},
    {"C", "strchr", "(string text, int character)", "", find_in_c_text},
    {"C", "strrchr", "(string text, int character)", "", find_in_c_text},
    {"C", "strstr", "(string text, string part)", "", find_in_c_text},
    {"C", "isprint", "(int character)", "", on_character<::isprint>},
    {"C", "isgraph", "(int character)", "", on_character<::isgraph>},
    {"C", "iscntrl", "(int character)", "", on_character<::iscntrl>},
    {"C", "isblank", "(int character)", "", on_character<::isblank>},
    {"C", "isupper", "(int character)", "", on_character<::isupper>},
    {"C", "islower", "(int character)", "", on_character<::islower>},
    {"C", "ispunct", "(int character)", "", on_character<::ispunct>},
    {"C", "isxdigit", "(int character)", "", on_character<::isxdigit>},
    {"C", "toupper", "(int character)", "", on_character<::toupper>},
    {"C", "tolower", "(int character)", "", on_character<::tolower>},
    {"C", "isdigit", "(int character)", "", on_character<::isdigit>},
    {"C", "isalpha", "(int character)", "", on_character<::isalpha>},
    {"C", "isalnum", "(int character)", "", on_character<::isalnum>},
    {"C", "isspace", "(int character)", "", on_character<::isspace>},
    // A document must give one pipeline wherever it is read, so it sees an empty environment.
    {"C", "getenv", "(string name)", "",
     [](Call& c) {
         c.builder.warn(c.span, fmt::format("host code sees no environment here, so '{}' counts as unset", c.text(0)));
         return c.interpreter.make(plain_type(Kind::Text), c.span);
     }},
    {"C", "setenv", "(string name, string value, int replaces)", "", leave_undone},
    {"C", "putenv", "(string setting)", "", leave_undone},
    {"C", "system", "(string command)", "", leave_undone},
    {"C", "exit", "(int status)", "", end_program},
    {"C", "abort", "()", "", end_program},
};

} // namespace

ApiRows text_api() {
    return text_rows;
}

} // namespace lw::front
