#pragma once

// The flow of control in one function of LLVM or assembly, which is the lines of a listing from `begin` on.

#include "engine/base/listing.h"

namespace lw {

/// Gives each jump the line of its label, and marks the labels that head a loop.
void link_jumps(Listing& listing, size_t begin);
/// Of assembly with its jumps linked. Each loop with no other inside it gets a count of what it holds as its remark.
void describe_inner_loops(Listing& listing, size_t begin);

/// Whether an instruction has an operand in memory.
bool touches_memory(std::string_view code);

} // namespace lw
