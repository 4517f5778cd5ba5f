#pragma once

#include "engine/analysis/playback/trace.h"

#include <functional>

namespace lw {

/// Two stores of a run that must keep their order.
struct TracedDependence {
    enum class Kind : uint8_t {
        /// The later reads what the earlier stores.
        Flow,
        /// The later overwrites what the earlier reads.
        Anti,
        /// The later overwrites what the earlier stores.
        Output,
    };

    Kind kind = Kind::Flow;
    EventId earlier;
    EventId later;
    /// The point that is read or overwritten.
    CellId cell;
};

/// Visits the direct dependences through memory, those of flow in the order of their reads.
void for_each_dependence(const Trace& trace, const std::function<void(const TracedDependence&)>& visit);

} // namespace lw
