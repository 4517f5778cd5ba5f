#pragma once

// An Input that leaves its type, dimensions or size open takes them from the data that is bound to it.

#include "engine/live/bindings/input_store.h"
#include "engine/live/program.h"

namespace lw {

/// Reads as `read_request` does. Where `NAME.type`, `NAME.dim` or `NAME.size` is missing and the bound data tells it,
/// it adds that binding to the request, with a notice, and reads again.
std::shared_ptr<Program> read_with_bound_data(Request& request, Recipe& recipe, InputStore& store,
                                              const std::stop_token& stop);

} // namespace lw
