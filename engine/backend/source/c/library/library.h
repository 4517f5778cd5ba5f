#pragma once

#include "engine/backend/source/c/library/function.h"

#include <set>
#include <vector>

namespace lw::source::c {

/// The vector types and inline functions that one export uses. They give each operation our meaning, and never do what
/// C leaves undefined.
class Library {
public:
    /// Both give the name.
    std::string use(const Function& function);
    std::string use(Type type);

    /// Vectors are defined once for each width of register, and once without any extension of the language.
    std::string text() const;

private:
    std::vector<Function> functions_;
    std::vector<Type> types_;
    std::set<std::string> names_;
};

} // namespace lw::source::c
