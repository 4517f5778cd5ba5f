#pragma once

#include "engine/ir/type.h"

#include <string_view>

namespace lw::source {

/// What the Printer must know of a language: how it declares a value, and which words it keeps for itself.
class Language {
public:
    virtual ~Language() = default;

    virtual std::string type(Type type) const = 0;
    /// What stands before the declaration of a float that must be rounded just as it is written.
    virtual std::string_view exact() const = 0;
    virtual bool is_keyword(std::string_view word) const = 0;
    virtual bool is_type(std::string_view word) const = 0;
    /// Of the other names that no variable may have, such as those of macros.
    virtual bool is_reserved(std::string_view /*word*/) const { return false; }
};

} // namespace lw::source
