#include "engine/analysis/playback/recording/stmt_notes.h"

#include "engine/ir/rewrite.h"
#include "engine/lower/gpu/gpu_loops.h"
#include "engine/lower/witness/witnessed_program.h"

#include <algorithm>
#include <ranges>

namespace lw::tracing {
namespace {

int nesting_of(const LoopTree& tree, PlaceId place, bool (*counts)(LoopKind)) {
    int depth = 0;
    for (const PlaceId child : tree[place].children) {
        depth = std::max(depth, nesting_of(tree, child, counts));
    }
    return depth + (counts(tree[place].loop_kind) ? 1 : 0);
}

} // namespace

StmtNotes::StmtNotes(const Ir& ir, const Lowered& lowered)
    : ir_(ir), positions_(ir.stmt_count()), shown_(ir.stmt_count()) {
    const StmtId root = witnessed_program(lowered);
    for_each_stmt(ir, lowered.program, [&](StmtId shown) {
        StmtId source = shown;
        while (source > root) {
            source = ir[source].site.replaces;
        }
        if (source) {
            shown_[source.index] = shown;
        }
    });
    visit(root, lowered.program, false);

    // The two sides of a Fork have copies of the loops in which a producer meets its consumer.
    shared_loops_.resize(lowered.tree.size());
    for (const Place& place : lowered.tree) {
        const bool is_other_stage = place.kind == PlaceKind::Stage && has_fork_;
        for (PlaceId at = place.parent; at && (is_concurrent(place.loop_kind) || is_other_stage);
             at = lowered.tree[at].parent) {
            shared_loops_[at.index] = true;
        }
    }
}

void StmtNotes::visit(StmtId id, StmtId shown_around, bool in_kernel) {
    const Stmt& stmt = ir_[id];
    const std::vector<Expr> evaluated = operands(stmt);
    const StmtId shown = shown_[id.index] ? shown_[id.index] : shown_around;
    StmtNote note{.shown = shown, .witnesses = witnesses_in(witness_of(stmt))};
    for_each_node(evaluated, [&](Expr e) {
        note.cost++;
        if (e->is_load()) {
            loaded_.insert(e->buffer());
        }
    });
    if (const auto* store = stmt.as<Store>()) {
        note.feeders = feeders_of(id);
        for (const StmtId feeder : note.feeders) {
            notes_[positions_[feeder.index]].is_feeder = true;
        }
        if (in_kernel) {
            filled_on_device_.insert(store->buffer);
        }
    }
    has_fork_ |= stmt.as<Fork>() != nullptr;
    positions_[id.index] = static_cast<int32_t>(notes_.size());
    notes_.push_back(std::move(note));

    const size_t outer = readers_.size();
    if ((stmt.as<Let>() || stmt.as<If>()) && evaluated.front()->reads_memory) {
        readers_.push_back(id);
    }
    for (const StmtId child : children(stmt)) {
        visit(child, shown, in_kernel || stmt.as<Kernel>());
    }
    if (!stmt.as<Let>()) {
        readers_.resize(outer);
    }
}

/// The conditions of its own point, and the snapshots that it or they use.
std::vector<StmtId> StmtNotes::feeders_of(StmtId store) const {
    std::set<VarId> used;
    const auto note_uses = [&](StmtId id) {
        for_each_node(operands(ir_[id]), [&](Expr e) {
            if (e->op == Op::Var) {
                used.insert(e->var());
            }
        });
    };
    note_uses(store);
    std::vector<StmtId> feeders;
    for (const StmtId reader : std::views::reverse(readers_)) {
        const auto* let = ir_[reader].as<Let>();
        if (ir_[reader].site.place == ir_[store].site.place && (!let || used.contains(let->var))) {
            feeders.insert(feeders.begin(), reader);
            note_uses(reader);
        }
    }
    return feeders;
}

int launch_axis_of(const LoopTree& tree, PlaceId loop) {
    return nesting_of(tree, loop, is_block_loop(tree[loop].loop_kind) ? is_block_loop : is_thread_loop) - 1;
}

bool has_thread_loop(const LoopTree& tree, PlaceId place) {
    return nesting_of(tree, place, is_thread_loop) > 0;
}

} // namespace lw::tracing
