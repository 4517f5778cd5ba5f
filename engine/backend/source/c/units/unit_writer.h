#pragma once

#include "engine/backend/source/c/c_function.h"

namespace lw::source::c {

/// Adds the statements of an instance, and of all that it calls, to the function. `task` is the counter of the parallel
/// loop whose body it is, if it is one.
void write_unit(CFunction& function, int instance, const Frame& frame, Value task = {});

} // namespace lw::source::c
