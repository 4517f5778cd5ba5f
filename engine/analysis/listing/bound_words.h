#pragma once

// How a region came about, in words.

#include "engine/analysis/listing/bound_trace.h"
#include "engine/analysis/listing/symbol_note.h"

namespace lw {

/// Those origins that have a place in the source, each place once.
std::vector<SymbolNote::Quote> quotes_of(const LoweredReading& reading, std::span<const OriginId> origins,
                                         StageId stage);
/// "one turn of xo", "the whole run"
std::string level_words(const LoweredReading& reading, PlaceId level);
/// "768 to 1023", or one figure if they are equal.
std::string range_words(std::optional<int64_t> first, std::optional<int64_t> last);

/// The way to one end.
std::vector<SymbolNote::Step> steps_to_end(LoweredReading& reading, const BoundsTrail::Region& region, int dimension,
                                           BoundEnd end, bool fresh);
/// The way to both ends of what is computed: one way if it leads through the same stages, else one after the other.
std::vector<SymbolNote::Step> steps_to_range(LoweredReading& reading, const BoundsTrail::Region& region, int dimension);
/// What is needed along a dimension, with the accesses that decide it.
SymbolNote::Step summary_of_range(LoweredReading& reading, const BoundsTrail::Region& region, int dimension);

} // namespace lw
