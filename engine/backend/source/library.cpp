#include "engine/backend/source/library.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>

namespace lw::source {
namespace {

/// Both sides of a `?` are names or literals, which glslang selects between without a branch.
constexpr LibraryFunction common_functions[] = {
    {"div", "u32 u64", R"($T div_$t($T a, $T b) {
    $T quotient = a / max(b, $T(1));
    return b == $T(0) ? b : quotient;
})"},
    {"div", "i32 i64", R"($T div_$t($T a, $T b) {
    // Euclidean, and zero for a zero divisor.
    $T flip = a >> $W;
    $U minus = $U(b >> $W);
    $U size = ($U(a ^ flip) / max(($U(b) ^ minus) - minus, $U(1))) ^ $U(flip);
    $T quotient = $T((size ^ minus) - minus);
    return b == $T(0) ? b : quotient;
})"},
    {"mod", "u32 u64 i32 i64", R"($T mod_$t($T a, $T b) {
    $T rest = $T($U(a) - $U(b) * $U(div_$t(a, b)));
    return b == $T(0) ? b : rest;
})"},
};

const LibraryFunction* find_function(LibraryFunctions own, std::string_view word, Type type) {
    for (const LibraryFunctions functions : {own, LibraryFunctions(common_functions)}) {
        const auto found = std::ranges::find_if(functions, [&](const LibraryFunction& function) {
            return function.word == word && function.types.find(short_name(type)) != std::string_view::npos;
        });
        if (found != functions.end()) {
            return &*found;
        }
    }
    return nullptr;
}

/// What stands before the parenthesis of a conversion.
std::string converter(Type type, const Dialect& dialect) {
    const std::string pattern = dialect.conversion(type, type);
    return pattern.substr(0, std::min(pattern.find("($0"), pattern.find("@0")));
}

} // namespace

std::string for_type(std::string_view text, Type type, const Dialect& dialect) {
    const auto special = [&](double value) { return dialect.literal(Scalar::from_double(type, value)); };
    const std::map<char, std::string> meanings = {
        {'t', short_name(type)},
        {'W', std::to_string(type.bits - 1)},
        {'f', type.bits == 64 ? "lf" : ""},
        {'I', special(std::numeric_limits<double>::infinity())},
        {'N', special(std::numeric_limits<double>::quiet_NaN())},
    };
    std::string result;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '$') {
            result += text[i];
        } else if (const char letter = text[++i]; letter == 'T' || letter == 'U') {
            const Type meant = letter == 'T' ? type : Type::unsigned_int(type.bits);
            result += text.substr(i + 1).starts_with('(') ? converter(meant, dialect) : dialect.type(meant);
        } else {
            result += meanings.at(letter);
        }
    }
    return result;
}

std::optional<std::string> library_name(LibraryFunctions own, std::string_view word, Type type) {
    return find_function(own, word, type) ? std::optional(fmt::format("{}_{}", word, short_name(type))) : std::nullopt;
}

std::string library_definition(LibraryFunctions own, std::string_view name, const Dialect& dialect) {
    static const std::map<std::string_view, std::string_view> macros = {
        {"u8", "#define u8(x) ($U(x) & 0xFFu)"},
        {"u16", "#define u16(x) ($U(x) & 0xFFFFu)"},
        {"i8", "#define i8(x) ($T($U(x) << 24) >> 24)"},
        {"i16", "#define i16(x) ($T($U(x) << 16) >> 16)"},
    };
    if (const auto macro = macros.find(name); macro != macros.end()) {
        return for_type(macro->second, Type::index(), dialect);
    }
    for (const Type::Code code : {Type::Code::Int, Type::Code::UInt, Type::Code::Float}) {
        const Type type{code, static_cast<uint8_t>(name.ends_with("64") ? 64 : 32)};
        const std::string suffix = "_" + short_name(type);
        if (!name.ends_with(suffix)) {
            continue;
        }
        if (const LibraryFunction* function = find_function(own, name.substr(0, name.size() - suffix.size()), type)) {
            return for_type(function->text, type, dialect);
        }
    }
    return {};
}

void print_library(Printer& printer, StmtId stmt, const std::set<std::string, std::less<>>& called,
                   const std::function<std::string(std::string_view name)>& definition_of) {
    std::set<std::string> defined;
    const std::function<void(std::string_view)> define = [&](std::string_view name) {
        if (!defined.emplace(name).second) {
            return;
        }
        const std::string text = definition_of(name);
        std::ranges::for_each(calls_in(text), define);
        for (size_t begin = 0; begin < text.size();) {
            const size_t indent = text.find_first_not_of(' ', begin) - begin;
            const size_t end = std::min(text.find('\n', begin), text.size());
            const std::string line = text.substr(begin + indent, end - begin - indent);
            printer.line(static_cast<int>(indent / 4), stmt, line).starts_folded = begin == 0 && end < text.size();
            begin = end + 1;
        }
    };
    std::ranges::for_each(called, std::cref(define));
}

} // namespace lw::source
