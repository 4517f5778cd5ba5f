#pragma once

#include "engine/analysis/nest.h"
#include "engine/analysis/profile.h"

namespace lw {

/// The nest with each node as wide as its time: a frame stands under the one that it runs in, in the order of the
/// program.
struct Flame {
    struct Frame {
        enum class Kind : uint8_t { Run, Stage, Loop, Branch, Kernel, Copy, Allocation, Inlined, Idle, Unattributed };

        Kind kind = Kind::Run;
        /// "for", "vector", "if", "copy". May be empty.
        std::string keyword;
        std::string name;
        /// "×64, of blur_y, strips of 64 rows"
        std::string remark;
        /// The same after an edit that leaves the frame alone.
        std::string key;
        double begin_ms = 0;
        double ms = 0;
        int depth = 0;
        /// An index into `frames`. The first has none.
        int parent = -1;
        FuncId func;
        StageId stage;
        PlaceId place;
        Span span;

        /// The keyword and the name.
        std::string title() const;
    };

    /// Each comes before all that is under it, and the first is the whole run. What took no time has none.
    std::vector<Frame> frames;
    int rows = 0;

    double total_ms() const { return frames.front().ms; }
    /// The time that the width stands for. A schedule that leaves most threads idle would leave no room for its loops,
    /// so the idle frame, which is last, is cut short at a fifth of the width.
    double drawn_ms() const;
    /// Without that of the frames under it.
    double own_ms(int frame) const;
};

/// With all that is in it. Zero for what does not run, such as a branch that is not taken.
double node_time(const Nest::Node& node, const Profile& profile);

Flame make_flame(const Nest& nest, const Profile& profile);

} // namespace lw
