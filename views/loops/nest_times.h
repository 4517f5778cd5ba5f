#pragma once

#include "engine/analysis/nest.h"
#include "engine/analysis/profile.h"
#include "views/verdict/profile_changes.h"

namespace lw {

/// The figures and bars beside a nest. All bars have one scale, on which each stage keeps its own place.
struct NestTimes {
    /// From 0 to 1 along the bar.
    struct Segment {
        FuncId func;
        double begin = 0;
        double end = 0;
    };

    struct Row {
        double ms = 0;
        double share = 0;
        std::vector<Segment> segments;
        /// It is no part of the total, and has no share.
        bool apart = false;
    };

    /// By the key of a node, so that they can stand beside the next nest until that is measured.
    std::map<std::string, Row> rows;
    Row idle;
    Row unattributed;
    int threads = 0;
    bool on_device = false;
    bool stale = false;
    ProfileChanges changes;

    const Row* find(const Nest::Node& node) const;
    /// Only a stage or a kernel has one, and only while there is a baseline.
    const TimeChange* change_of(const Nest::Node& node) const;
};

NestTimes time_nest(const Nest& nest, const Profile& profile);

} // namespace lw
