#pragma once

// An export reads the document afresh, perhaps for another target, so its ids need not be the window's.

#include "engine/analysis/listing/heat.h"

namespace lw {

struct LoweredResult;
struct Program;

/// Whether the export lowered to the very IR that the window has.
bool shares_ids(const Program& exported, const LoweredResult& version);

/// Gives a listing of the export the window's ids. Unless the two share them, it keeps only what is sure to mean the
/// same: the words of the source, and the stages that have one name and one definition in both.
Listing relinked(Listing listing, const Program& exported, const LoweredResult& version);

/// Only its text, for when the window has moved on.
Listing unlinked(Listing listing);

/// Carries the heat of each line of the lowered code to the line of `code` that does its work.
Heat carried_heat(const Listing& code, const Listing& lowered, const Heat& lowered_heat);

} // namespace lw
