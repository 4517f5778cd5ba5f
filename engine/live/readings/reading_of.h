#pragma once

#include "engine/analysis/listing/reading.h"
#include "engine/live/readings/counts_of.h"

namespace lw {

/// The result must outlive it.
inline LoweredReading reading_of(const LoweredResult& result) {
    return {*result.pipeline, *result.lowered, *result.sources, values_of(result)};
}

} // namespace lw
