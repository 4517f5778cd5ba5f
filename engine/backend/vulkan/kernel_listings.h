#pragma once

#include "engine/base/listing.h"
#include "engine/lower/lower.h"
#include "engine/target/target.h"

#include <stop_token>

namespace lw {

// Both show each kernel under a heading, as for a device that has float atomics. They only read the Ir, need no device,
// give no lines if there is no kernel, and throw Cancelled.

/// Its comment mark is "//".
Listing list_glsl(const Pipeline& pipeline, const Lowered& lowered, const Target& target,
                  const std::stop_token& stop = {});
/// Its comment mark is ";".
Listing list_spirv(const Pipeline& pipeline, const Lowered& lowered, const Target& target,
                   const std::stop_token& stop = {});

} // namespace lw
