#pragma once

#include "engine/front/edit/script/script.h"

namespace lw::edit {

/// When a header's function runs, the interpreter knows all globals, also those that a compiler meets only after the
/// header. This takes them out of a sight from the script's file, with the effect of such a `using namespace Halide`.
void confine_to_file(const Script& script, Sight& sight);

} // namespace lw::edit
