#pragma once

// The notes on Funcs, and on what the caller passes. Each fills in one that has its name.

#include "engine/analysis/listing/reading.h"
#include "engine/analysis/listing/symbol_note.h"
#include "engine/base/listing.h"

namespace lw {

/// An input, or a Func as it is computed for this line.
std::optional<SymbolNote> explain_buffer(LoweredReading& reading, const Listing::Line& line, SymbolNote note);
/// A scalar input, or a min, extent or stride.
void explain_argument(LoweredReading& reading, VarId var, SymbolNote& note);
/// `input.max.0`, which is no variable.
std::optional<SymbolNote> explain_last_index(LoweredReading& reading, SymbolNote note);

} // namespace lw
