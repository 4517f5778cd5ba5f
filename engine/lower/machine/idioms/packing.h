#pragma once

#include "engine/lower/machine/builder.h"

namespace lw::machine {

/// At the end of an innermost loop, joins unrolled copies that do the same to neighbouring elements into one vector.
/// Halide's code has that from LLVM for scalars, and from its nested vectors for those too short to fill a register.
void pack_copies(Builder& builder);

} // namespace lw::machine
