// Reading numbers from text: `stoi`, `atof`, `sscanf`, and what `strtol` and its kin need.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/standard/standard.h"

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdlib>

namespace lw::front {
namespace {

struct ScannedNumber {
    Scalar value;
    /// Zero if the text does not begin with a number.
    size_t length = 0;
    bool overflows = false;
};

ScannedNumber scan_number(const std::string& text, Type type, int64_t base) {
    // The window runs in the user's locale, which may have a decimal comma.
    static auto* const classic = newlocale(LC_ALL_MASK, "C", nullptr);
    const char* first = text.c_str();
    char* end = nullptr;
    errno = 0;
    if (type.is_float()) {
        const double real = type.bits == 32 ? strtof_l(first, &end, classic) : strtod_l(first, &end, classic);
        const bool overflows = errno == ERANGE;
        return {Scalar::from_double(type, real), static_cast<size_t>(end - first), overflows};
    }
    const int64_t whole = type.is_uint() ? static_cast<int64_t>(std::strtoull(first, &end, static_cast<int>(base)))
                                         : std::strtoll(first, &end, static_cast<int>(base));
    const bool overflows = errno == ERANGE;
    const Scalar value = Scalar::from_int(type, whole);
    return {value, end ? static_cast<size_t>(end - first) : 0, overflows || value.payload != whole};
}

Value variable_behind(const Call& c, const Value& given) {
    const Value pointer = c.interpreter.decay_array(given);
    if (pointer.kind() != Kind::Pointer) {
        throw Rejection(given.span, "'{}' takes a pointer here, but this is '{}'", c.entry.name, given->type->name);
    }
    return c.interpreter.dereference(pointer, 0, given.span);
}

Value scan_for_c(Call& c) {
    const ScannedNumber number = scan_number(c.text(0), c.template_type(), c.integer(1));
    return give_parts(c, {c.give(number.value), c.give_size(number.length), c.give_bool(number.overflows)});
}

/// `stoi`, `atof` and their kin. Those of C give zero for what is no number.
Value number_from_text(Call& c) {
    const std::string_view name = c.entry.name;
    const Type type = name.ends_with("i")         ? Type::index()
                      : name.starts_with("stoul") ? Type::unsigned_int(64)
                      : name.ends_with("l")       ? Type::signed_int(64)
                                                  : Type::floating(name == "stof" ? 32 : 64);
    const ScannedNumber number = scan_number(c.text(0), type, c.has(2) ? c.integer(2) : 10);
    if (c.entry.owner == "std" && (number.length == 0 || number.overflows)) {
        c.interpreter.throw_standard(
            number.overflows ? "out_of_range" : "invalid_argument",
            Rejection(c.args[0].span, "'std::{}' cannot read \"{}\" as a number", name, c.text(0)));
    }
    if (c.has(1) && c.interpreter.truth(c.args[1])) {
        c.interpreter.assign(variable_behind(c, c.args[1]), c.give_size(number.length), c.span);
    }
    return c.give(number.value);
}

constexpr std::string_view blank_characters = " \t\n\r\f\v";

void skip_blanks(std::string_view& text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blank_characters)));
}

/// Reads one conversion of `sscanf` from the start of `field`. Gives how many characters it took.
size_t scan_field(const Call& c, char letter, const std::string& field, const Value& target) {
    if (letter == 's' || letter == 'c') {
        const std::string word = letter == 's' ? field.substr(0, field.find_first_of(blank_characters)) : field;
        if (!word.empty()) {
            c.interpreter.write_bytes(target, letter == 's' ? word + '\0' : word, target.span);
        }
        return word.size();
    }
    if (std::string_view("diuxXofeg").find(letter) == std::string_view::npos) {
        throw unsupported(c.args[1].span, fmt::format("the conversion '%{}'", letter));
    }
    const Value variable = variable_behind(c, target);
    if (variable.kind() != Kind::Number || variable->number.type.is_float() != (letter >= 'e' && letter <= 'g')) {
        throw Rejection(target.span, "'%{}' cannot read a '{}'", letter, variable->type->name);
    }
    const int base = letter == 'i' ? 0 : letter == 'o' ? 8 : letter == 'x' || letter == 'X' ? 16 : 10;
    const ScannedNumber number = scan_number(field, variable->number.type, base);
    if (number.length > 0) {
        c.interpreter.assign(variable, c.give(number.value), c.span);
    }
    return number.length;
}

Value scan_formatted(Call& c) {
    std::string_view text = c.text(0);
    int count = 0;
    for (std::string_view format = c.text(1); !format.empty(); format.remove_prefix(1)) {
        c.interpreter.spend(c.span, 1 + std::ssize(text) / 64);
        if (blank_characters.find(format[0]) != std::string_view::npos) {
            skip_blanks(text);
            continue;
        }
        if (format[0] != '%' || format.starts_with("%%")) {
            if (!text.starts_with(format[0])) {
                break;
            }
            format.remove_prefix(format[0] == '%' ? 1 : 0);
            text.remove_prefix(1);
            continue;
        }
        const auto width =
            static_cast<size_t>(scan_number(std::string(format.substr(1)), size_type()->number, 10).value.payload);
        format.remove_prefix(std::min(format.size() - 1, format.find_first_not_of("0123456789hlzjL", 1)));
        if (!c.has(count + 2)) {
            throw Rejection(c.span, "there is no variable for '%{}' to read into", format[0]);
        }
        if (format[0] != 'c') {
            skip_blanks(text);
        }
        const std::string field(text.substr(0, width > 0 ? width : format[0] == 'c' ? 1 : text.size()));
        const size_t length = scan_field(c, format[0], field, c.args[count + 2]);
        if (length == 0) {
            return c.give_int(count == 0 && text.empty() ? EOF : count);
        }
        text.remove_prefix(length);
        count++;
    }
    return c.give_int(count);
}

constexpr ApiEntry number_text_rows[] = {
    {"std", "stoi", "(string text, any length = none, int base = 10)", "", number_from_text},
    {"std", "stol", "(string text, any length = none, int base = 10)", "", number_from_text},
    {"std", "stoll", "(string text, any length = none, int base = 10)", "", number_from_text},
    {"std", "stoul", "(string text, any length = none, int base = 10)", "", number_from_text},
    {"std", "stoull", "(string text, any length = none, int base = 10)", "", number_from_text},
    {"std", "stof", "(string text, any length = none)", "", number_from_text},
    {"std", "stod", "(string text, any length = none)", "", number_from_text},
    {"std", "stold", "(string text, any length = none)", "", number_from_text},
    {"C", "atoi", "(string text)", "", number_from_text},
    {"C", "atol", "(string text)", "", number_from_text},
    {"C", "atoll", "(string text)", "", number_from_text},
    {"C", "atof", "(string text)", "", number_from_text},
    {"std", "__scan_number", "<T>(string text, int base)", "", scan_for_c},
    {"C", "sscanf", "(string text, string format, any... variables)", "", scan_formatted},
};

} // namespace

ApiRows number_text_api() {
    return number_text_rows;
}

} // namespace lw::front
