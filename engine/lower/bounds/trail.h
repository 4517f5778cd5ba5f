#pragma once

#include "engine/ir/interval.h"
#include "engine/lower/bodies/stage_body.h"

#include <unordered_map>

namespace lw {

/// The steps by which bounds inference came to each region, kept so that a reader can be told. Each level works back
/// from what one of its turns covers, through all the productions inside it.
struct BoundsTrail {
    /// What a Point reads of a Production, as it runs over a domain that has an interval for each of its body's `vars`.
    struct Read {
        PlaceId level;
        PlaceId point;
        PlaceId production;
        Box domain;
        Box region;
    };

    struct Region {
        PlaceId level;
        PlaceId production;
        /// What its readers ask; that with `bound` and its kin; and the part that no earlier turn has computed.
        Box asked;
        Box whole;
        Box fresh;
    };

    std::vector<Read> reads;
    std::vector<Region> regions;
    /// Of the stages that are not inlined, and their specializations.
    std::unordered_map<StageId, StageBody> bodies;
};

} // namespace lw
