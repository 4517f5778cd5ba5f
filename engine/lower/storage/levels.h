#pragma once

// What the storage passes ask of the loop tree. They all keep the loops' variables, so the tree, the footprints and the
// program speak of the same ones.

#include "engine/ir/prove.h"
#include "engine/lower/lowering.h"

namespace lw {

/// The Storages that the program allocates, which is all but those of outputs.
std::vector<PlaceId> internal_storages(const Lowering& cx);

/// The Loops from a level outwards that are inside another level, outermost first.
std::vector<PlaceId> loops_between(const Lowering& cx, PlaceId outer, PlaceId inner);

/// The loops in whose turns a production fills the same storage again, outermost first.
std::vector<PlaceId> refilling_loops(const Lowering& cx, PlaceId production);

/// The Loop that a statement is, if it is the For of one.
PlaceId loop_of(const Lowering& cx, StmtId stmt);

/// What one turn of a loop touches of a storage whose production is inside it.
Box touched_in_turn(const Lowering& cx, PlaceId loop, PlaceId storage);

/// Whether an interval differs between the turns of a loop.
bool moves_with(const Lowering& cx, const Interval& interval, PlaceId loop);

/// The interval as it is when the loop's variable has this value.
Interval in_turn(const Lowering& cx, const Interval& interval, PlaceId loop, Expr turn);

/// The slide of a production along a loop, or null.
const Slide* slide_along(const Lowering& cx, PlaceId production, PlaceId loop);

/// Which way the region of a production moves in one dimension as a loop turns.
Trend motion_of(const Lowering& cx, PlaceId production, PlaceId loop, int dimension);

/// The site of a statement that a directive adds at a place.
Site directive_site(const Lowering& cx, PlaceId place, DirectiveId directive);

/// What stands at the start and at the end of each turn of a loop.
struct TurnFrame {
    std::vector<StmtId> opening;
    std::vector<StmtId> closing;
};

/// Adds statements to the bodies of Loops. Each must stand just once in the program.
StmtId frame_turns(Lowering& cx, StmtId program, const std::map<PlaceId, TurnFrame>& frames);

/// Warns that a directive is not applied as it was meant, and records that.
Diagnostic& warn_declined(Lowering& cx, FuncId func, DirectiveId directive, const std::string& reason);

/// A positive int32 that a directive gave. If only the run can tell, this adds a Check and gives at least 1.
/// `what` completes "'f' has ...".
Expr positive_setting(Lowering& cx, PlaceId storage, const Func::Setting& setting, std::string_view what,
                      std::vector<StmtId>& checks);

} // namespace lw
