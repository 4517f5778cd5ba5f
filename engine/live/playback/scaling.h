#pragma once

#include "engine/live/playback/playback.h"
#include "engine/pipeline/pipeline.h"

#include <map>

namespace lw {

/// For each Var that is split, or that a fuse made: how many of its points the largest tile of any stage covers.
std::map<VarId, int64_t> tile_extents(const Pipeline& pipeline);

/// Smaller numbers for some directives of one text.
struct ScalingPlan {
    /// In the order in which they are given up if the pipeline cannot run with them, from the last.
    enum class Kind : uint8_t { Split, Storage, OutputBound };

    struct Change {
        Kind kind = Kind::Split;
        Playback::ScaledFactor factor;
        /// The call, and which of the directives that it makes. Unlike a DirectiveId, that is known while the text is
        /// read.
        OriginId origin;
        int ordinal = 0;
    };

    std::map<DirectiveId, Change> changes;

    /// Makes the changes in what `first` gives, which is the filter that the plan's pipeline was read with.
    DirectiveFilter after(DirectiveFilter first) const;
    /// Says whether it had any of that kind.
    bool give_up(Kind kind);
};

/// It has no changes if all can be seen at this size of the outputs, or without one, at a size that we choose.
ScalingPlan plan_scaling(const Pipeline& pipeline, const Shape& size);

} // namespace lw
