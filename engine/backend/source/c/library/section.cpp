#include "engine/backend/source/c/library/section.h"

#include "engine/backend/source/c/library/placeholders.h"
#include "engine/base/diagnostics.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <ranges>

namespace lw::source::c {
namespace {

int elements_of(Type type) {
    if (type.is_bool()) {
        return of_bool;
    }
    const int first = type.is_int() ? of_i8 : type.is_uint() ? of_u8 : of_f32 / 4;
    return first * type.bytes();
}

std::vector<std::string_view> pieces_of(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (const auto piece : std::views::split(text, separator)) {
        pieces.emplace_back(piece.begin(), piece.end());
    }
    return pieces;
}

/// A formula may have several words, with spaces between them.
std::vector<const Formula*> formulas_for(const Function& function) {
    std::vector<const Formula*> found;
    for (const auto table : {x86_formulas(), arithmetic_formulas(), math_formulas(), conversion_formulas(),
                             shuffle_formulas(), memory_formulas()}) {
        for (const Formula& formula : table) {
            if ((formula.elements & elements_of(function.type)) != 0 &&
                std::ranges::count(pieces_of(formula.word, ' '), function.word) > 0) {
                found.push_back(&formula);
            }
        }
    }
    if (found.empty()) {
        throw InternalError(fmt::format("there is no formula for '{}'", function.name()));
    }
    return found;
}

std::optional<Type> vector_for(char letter, const Function& function) {
    const std::optional<Type> type = type_for({&letter, 1}, function);
    return type && type->is_vector() ? type : std::nullopt;
}

Function with_fewer_lanes(Function function, int divisor) {
    function.type.lanes /= divisor;
    function.other.lanes /= divisor;
    return function;
}

/// Statements with braces of their own, each line as deep as it stands.
std::string indented(std::string_view body) {
    std::string text;
    size_t depth = 1;
    for (std::string_view line : pieces_of(body, '\n')) {
        line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
        if (!line.empty()) {
            depth -= line.starts_with('}') ? 1 : 0;
            text += fmt::format("{}{}\n", std::string(2 * depth, ' '), line);
            depth += line.ends_with('{') ? 1 : 0;
        }
    }
    return text;
}

} // namespace

void Section::define(Type type) {
    if (!type.is_vector() || !defined_.insert(type_name(type)).second) {
        return;
    }
    const std::string element = type_name(type.element());
    if (register_bytes_ == 0) {
        text_ += fmt::format("typedef struct {{ {} lane[{}]; }} {};\n\n", element, type.lanes, type_name(type));
    } else if (bytes_of(type) > register_bytes_) {
        const Type half = type.with_lanes(type.lanes / 2);
        define(half);
        text_ += fmt::format("typedef struct {{ {} low, high; }} {};\n\n", type_name(half), type_name(type));
    } else {
        text_ += fmt::format("typedef {} {} __attribute__((vector_size({})));\n\n", element, type_name(type),
                             bytes_of(type));
    }
}

void Section::define(const Function& function) {
    if (scalars_ != this && !function.type.is_vector() && !function.other.is_vector()) {
        scalars_->define(function);
        return;
    }
    if (!defined_.insert(function.name()).second) {
        return;
    }
    const std::vector<const Formula*> formulas = formulas_for(function);
    const Signature signature = signature_of(*formulas.front(), function);
    const int holding = holding_of(function, signature);
    for (const Formula* formula : formulas) {
        if ((formula->holdings & holding) == 0) {
            continue;
        }
        const std::string body =
            formula->make ? formula->make({function, register_bytes_}) : std::string(formula->body);
        if (!body.empty()) {
            add(function, signature, body);
            return;
        }
    }
    if (holding == as_scalars) {
        throw InternalError(fmt::format("there is no formula for '{}'", function.name()));
    }
    add(function, signature, holding == as_halves ? by_halves(function, signature) : by_lanes(function, signature));
}

/// A star in place of a name stands for `count` parameters: v0, v1 and so on.
Section::Signature Section::signature_of(const Formula& formula, const Function& function) {
    Signature signature{formula.signature[0]};
    for (const std::string_view each : pieces_of(formula.signature, ' ') | std::views::drop(1)) {
        if (!each.ends_with('*')) {
            signature.parameters.push_back({each[0], std::string(each.substr(1))});
        }
        for (int i = 0; each.ends_with('*') && i < function.count; ++i) {
            signature.parameters.push_back({each[0], fmt::format("v{}", i)});
        }
    }
    return signature;
}

int Section::holding_of(const Function& function, const Signature& signature) const {
    if (scalars_ == this || register_bytes_ == 0) {
        return scalars_ == this ? as_scalars : as_arrays;
    }
    int widest = std::max(bytes_of(function.type), bytes_of(function.other));
    for (const Parameter& parameter : signature.parameters) {
        widest = std::max(widest, bytes_of(vector_for(parameter.letter, function).value_or(function.type)));
    }
    if (widest > register_bytes_) {
        return as_halves;
    }
    const int usable = bytes_of(function.type) < 16 ? 0 : register_bytes_;
    return as_vectors | (usable >= 32 ? in_avx2 : 0) | (usable >= 64 ? in_avx512 : 0);
}

void Section::add(const Function& function, const Signature& signature, std::string_view body) {
    std::vector<std::string> parameters;
    parameters.reserve(signature.parameters.size());
    for (const Parameter& parameter : signature.parameters) {
        const std::string type = spelling_of(parameter.letter, function);
        parameters.push_back(type + (type.ends_with('*') ? "" : " ") + parameter.name);
    }
    const std::string result = spelling_of(signature.result, function);
    const std::string statements = indented(expand(body, function));
    text_ += fmt::format("LW_INLINE {} {}({}) {{\n{}}}\n\n", result, function.name(), fmt::join(parameters, ", "),
                         statements);
}

std::string Section::by_halves(const Function& function, const Signature& signature) {
    const std::string name = name_after_defining(with_fewer_lanes(function, 2));
    const auto call = [&](std::string_view half) {
        std::vector<std::string> arguments;
        arguments.reserve(signature.parameters.size());
        for (const auto& [letter, parameter] : signature.parameters) {
            arguments.push_back(vector_for(letter, function) ? fmt::format("${}.{}({})", half, letter, parameter)
                                                             : parameter);
        }
        return fmt::format("{}({})", name, fmt::join(arguments, ", "));
    };
    if (signature.result == 'V') {
        return fmt::format("{};\n{};", call("low"), call("high"));
    }
    return fmt::format("return $join.{}({}, {});", signature.result, call("low"), call("high"));
}

std::string Section::by_lanes(const Function& function, const Signature& signature) {
    std::vector<std::string> arguments;
    arguments.reserve(signature.parameters.size());
    for (const auto& [letter, parameter] : signature.parameters) {
        const std::string_view lane = !vector_for(letter, function) ? "" : letter == 'M' ? "@at[i] != 0" : "@at[i]";
        arguments.push_back(parameter + std::string(lane));
    }
    return fmt::format(
        "${0} r = $splat.{0}(0);\nfor (int i = 0; i < @lanes; i++) {{\nr@at[i] = {1}({2}){3};\n}}\nreturn r;",
        signature.result, name_after_defining(with_fewer_lanes(function, function.type.lanes)),
        fmt::join(arguments, ", "), signature.result == 'M' ? " ? -1 : 0" : "");
}

std::string Section::expand(std::string_view text, const Function& function) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
    static const std::string of_references = std::string(letters) + "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
    std::string expanded;
    for (size_t mark = 0; (mark = text.find_first_of("$@")) != std::string_view::npos;) {
        const bool is_fact = text[mark] == '@';
        const size_t end = text.find_first_not_of(is_fact ? letters : std::string_view(of_references), mark + 1);
        const std::string_view word = text.substr(mark + 1, end - mark - 1);
        expanded += text.substr(0, mark);
        expanded += is_fact ? fact_for(word, function, register_bytes_) : expand_reference(word, function);
        text.remove_prefix(end);
    }
    return expanded.append(text);
}

/// `$same` is the function's own word, and `$combine` the one with which it combines. A last part that is a number is
/// the count.
std::string Section::expand_reference(std::string_view reference, const Function& function) {
    std::vector<std::string_view> parts = pieces_of(reference, '.');
    if (reference.size() == 1) {
        return spelling_of(reference[0], function);
    }
    if (parts[0] == "type") {
        const Type type = type_for(parts[1], function).value();
        define(type);
        return type_name(type);
    }
    Function called{std::string(parts[0]), function.type};
    if (parts[0] == "same") {
        called = function;
    } else if (parts[0] == "combine") {
        called.word = function.combine;
    }
    if (std::isdigit(static_cast<unsigned char>(parts.back()[0])) != 0) {
        called.count = std::stoi(std::string(parts.back()));
        parts.pop_back();
    }
    called.type = parts.size() > 1 ? type_for(parts[1], function).value() : function.type;
    called.other = parts.size() > 2 ? type_for(parts[2], function).value() : called.type;
    const bool changes_nothing = (called.word == "convert" && called.type == called.other) ||
                                 (called.word == "splat" && !called.type.is_vector());
    return changes_nothing ? "" : name_after_defining(called);
}

std::string Section::spelling_of(char letter, const Function& function) {
    if (const std::optional<Type> type = type_for({&letter, 1}, function)) {
        define(*type);
        return type_name(*type);
    }
    if (letter == 'P' || letter == 'Q') {
        return fmt::format("{}{} *", letter == 'P' ? "const " : "", type_name(function.type.element()));
    }
    return letter == 'A'   ? "void *"
           : letter == 'B' ? "bool"
           : letter == 'C' ? "int"
           : letter == 'L' ? "int64_t"
                           : "void";
}

std::string Section::name_after_defining(const Function& function) {
    define(function);
    return function.name();
}

} // namespace lw::source::c
