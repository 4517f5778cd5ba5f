#pragma once

#include "engine/front/assist/meaning.h"

namespace lw::assist {

struct NamedLoop {
    /// As the source must spell it.
    std::string name;
    /// Such as "inner part of x".
    std::string origin;
};

/// Which of the directives in the text count.
enum class Directives : uint8_t { None, BeforeCursor, All };

/// The loops that a stage has, for a cursor just after a token. Empty if they cannot be told.
/// The text knows best, since the facts lag behind it. They add what helper functions and the library have done.
std::vector<NamedLoop> loops_of(const Outline& outline, const Facts& facts, const StageName& stage, int cursor,
                                Directives which);

/// The Funcs that a variable stands for.
std::vector<const FuncFacts*> funcs_called(const Facts& facts, std::string_view variable);

} // namespace lw::assist
