#pragma once

#include "engine/ir/ir.h"

namespace lw::machine {

/// Whether a cast from a float to an integer of at most 32 bits never meets NaN or a value that it must saturate,
/// as after a clamp.
bool stays_in_range(Expr cast);

} // namespace lw::machine
