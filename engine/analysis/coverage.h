#pragma once

#include "engine/analysis/nest.h"
#include "engine/lower/lower.h"

#include <map>

namespace lw {

/// An extent at the current sizes. One that is negative counts as zero.
Nest::Count extent_value(Expr extent, Evaluator& values);
std::vector<Nest::Count> extent_values(const std::vector<Range>& region, Evaluator& values);
/// Not known if either is not, or if it overflows.
Nest::Count times(Nest::Count a, Nest::Count b);
/// Of the buffers of a Func with these extents.
Nest::Count storage_bytes(const Ir& ir, std::span<const BufferId> buffers, const std::vector<Nest::Count>& extents);

/// What a Production does each time: "slides 1 row, keeps 3", "computes 256 × 64". Empty if that is not known.
std::string describe_production(const Place& production, std::string_view verb, Evaluator& values);

/// How much of its Func each loop of one stage covers. Loops are numbered from the outermost.
class Coverage {
public:
    struct Loop {
        /// The schedule's Var.
        VarId name;
        Nest::Count trips;
    };

    /// `domain` is how many points the stage's RDom has.
    Coverage(const Stage& stage, std::vector<Nest::Count> region, std::vector<Loop> loops, Nest::Count domain);

    /// The points that a loop computes in all its turns.
    Nest::Count points(size_t loop) const;
    /// What one turn of it computes: "strips of 64 rows". May be empty.
    std::string describe_turn(size_t loop) const;
    /// What all its turns compute: "1 row", "24 × 4". May be empty.
    std::string describe_loop(size_t loop) const;

private:
    static constexpr int reduction = -1;
    static constexpr int mixed = -2;

    int axis_of(size_t loop) const;
    /// The extent along an axis of the loops from `first` inwards.
    Nest::Count extent(int axis, size_t first) const;
    bool is_whole(int axis, size_t first) const;

    std::vector<Nest::Count> region_;
    std::vector<Loop> loops_;
    Nest::Count domain_;
    /// The dimension that each Var runs along, or `reduction`, or `mixed` for a fusion of several.
    std::map<VarId, int> axes_;
};

} // namespace lw
