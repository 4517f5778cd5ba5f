#pragma once

// Functions with our meaning, which a kernel's text defines if it calls them. Those that read the same in all languages
// are here, and a dialect adds its own.

#include "engine/backend/source/dialect.h"
#include "engine/backend/source/printer.h"

#include <functional>

namespace lw::source {

/// In a text, `$T` is the type, `$t` its short name, `$U` the unsigned type of its width, `$W` its highest bit, `$I`
/// infinity and `$N` NaN. A type before a parenthesis converts.
struct LibraryFunction {
    std::string_view word;
    /// Short names.
    std::string_view types;
    std::string_view text;
};

using LibraryFunctions = std::span<const LibraryFunction>;

constexpr std::string_view both_floats = "f32 f64";

/// Such as `div_i32`, if there is one for this word and type.
std::optional<std::string> library_name(LibraryFunctions own, std::string_view word, Type type);
/// The lines that define a function or macro, with four spaces for each level. Empty if it is not the library's.
std::string library_definition(LibraryFunctions own, std::string_view name, const Dialect& dialect);
std::string for_type(std::string_view text, Type type, const Dialect& dialect);

/// Prints the definitions of those that have one, each after those that it calls.
void print_library(Printer& printer, StmtId stmt, const std::set<std::string, std::less<>>& called,
                   const std::function<std::string(std::string_view name)>& definition_of);

} // namespace lw::source
