#pragma once

#include "engine/backend/source/c/c_function.h"

namespace lw::source::c {

struct ForkSide {
    int instance = 0;
    const Frame& frame;
};

/// Defines a function for each side, with a struct of what it is given, and adds the call that runs both at once.
void write_fork(CFunction& caller, const ForkSide& producer, const ForkSide& consumer);

} // namespace lw::source::c
