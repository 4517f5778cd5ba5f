#pragma once

#include "engine/lower/lower.h"
#include "engine/lower/witness/witness.h"

#include <set>

namespace lw::tracing {

/// What can be known of one statement of the witnessed program before it runs.
struct StmtNote {
    /// The same statement in `Lowered::program`. If it is there only for a witness, the nearest around it.
    StmtId shown;
    /// The nodes of its expressions.
    int64_t cost = 1;
    std::vector<Witness> witnesses;
    /// Of a Store: the Lets and Ifs that read memory on its behalf.
    std::vector<StmtId> feeders;
    bool is_feeder = false;
};

class StmtNotes {
public:
    StmtNotes(const Ir& ir, const Lowered& lowered);

    const StmtNote& operator[](StmtId id) const { return notes_[positions_[id.index]]; }
    /// Whether several threads may work in one turn of a loop.
    bool is_shared(PlaceId loop) const { return shared_loops_[loop.index]; }
    bool is_loaded(BufferId buffer) const { return loaded_.contains(buffer); }
    /// Whether some kernel stores to it.
    bool is_filled_on_device(BufferId buffer) const { return filled_on_device_.contains(buffer); }

private:
    void visit(StmtId id, StmtId shown_around, bool in_kernel);
    std::vector<StmtId> feeders_of(StmtId store) const;

    const Ir& ir_;
    std::vector<StmtNote> notes_;
    /// Both by StmtId.
    std::vector<int32_t> positions_;
    std::vector<StmtId> shown_;
    std::set<BufferId> loaded_;
    std::set<BufferId> filled_on_device_;
    bool has_fork_ = false;
    /// By PlaceId.
    std::vector<bool> shared_loops_;
    /// The Lets in scope and the Ifs around, as far as they read memory.
    std::vector<StmtId> readers_;
};

/// The axis of a launch that a GPU loop of the tree runs along, with x as 0.
int launch_axis_of(const LoopTree& tree, PlaceId loop);

/// Whether a thread loop stands inside a place, or is the place.
bool has_thread_loop(const LoopTree& tree, PlaceId place);

} // namespace lw::tracing
