#pragma once

#include "engine/base/listing.h"
#include "engine/lower/lower.h"
#include "engine/target/target.h"

#include <stop_token>

namespace lw {

// Both show one function for each instance of a unit, need no Jit, and throw Cancelled. Their comment mark is ";".

/// The LLVM IR that goes to the code generator.
Listing list_llvm(const Pipeline& pipeline, const Lowered& lowered, const Sources& sources, const Target& target,
                  const std::stop_token& stop = {});
/// The code that runs, in Intel syntax on x86.
Listing list_assembly(const Pipeline& pipeline, const Lowered& lowered, const Sources& sources, const Target& target,
                      const std::stop_token& stop = {});

} // namespace lw
