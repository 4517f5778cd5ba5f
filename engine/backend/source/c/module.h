#pragma once

#include "engine/backend/source/c/c_source.h"
#include "engine/backend/source/c/units/arithmetic.h"

#include <set>

namespace lw::source::c {

/// What the functions of one export share.
struct Module {
    const CRequest& request;
    const Ir& ir;
    FloatFreedom floats;
    Library library;
    /// What must stand before the function that is being written.
    Listing definitions;
    std::set<std::string> names;
    std::map<BufferId, std::string> constants;
    bool uses_openmp = false;

    /// One that begins with `lw_` and that nothing else has.
    std::string new_name(std::string_view kind, std::string_view wanted);
    /// The name of the array that holds a constant buffer, which it defines when it is first asked for.
    const std::string& constant(BufferId buffer);
    /// Adds to the definitions, and then an empty line.
    void define(const Listing& listing);
};

} // namespace lw::source::c
