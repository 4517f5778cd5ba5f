#pragma once

// The usual ways to shape the loops of one stage. Each gives nothing if the stage has no loop to suit.

#include "engine/analysis/advice/finding.h"

namespace lw::advising {

Move move_on(const RunningStage& stage, Move::Action action);
Move::Level level_of(const Situation& situation, const RunningLoop& loop);
void append(Moves& moves, const Moves& more);
/// The loop's name with a suffix, which no loop of the stage has or has had.
std::string fresh_loop_name(const Situation& situation, const RunningStage& stage, const RunningLoop& loop,
                            std::string_view suffix);
/// A tail that asks no more of the sizes than that they hold one whole turn.
Tail safe_tail(const RunningStage& stage);

/// The split that made a loop, if one did.
const Split* split_behind(const Situation& situation, const RunningStage& stage, const RunningLoop& loop);
/// The other loop of that split, if it is still there.
const RunningLoop* partner_of(const Situation& situation, const RunningStage& stage, const RunningLoop& loop);

/// Takes away the directive that gave a loop its kind.
Move made_serial(const Situation& situation, const RunningStage& stage, const RunningLoop& loop);
/// Removes all that shapes the stage's loops.
Moves without_loops(const Situation& situation, const RunningStage& stage);
/// Moves a loop inside all the other serial ones.
Moves made_innermost(const RunningStage& stage, const RunningLoop& loop);

/// The serial loops with turns enough for a vector, those along which the stage's stores are dense first.
std::vector<const RunningLoop*> vector_candidates(const Situation& situation, const RunningStage& stage);
Remedies vectorisings(const Situation& situation, const RunningStage& stage, const RunningLoop& loop);
Remedies vectorisings(const Situation& situation, const RunningStage& stage);
/// Along another dimension, in place of the vector that it has.
Remedies other_vectors(const Situation& situation, const RunningStage& stage, const RunningLoop& vector);

/// Strips of an outer loop. `unwanted` is a parallel loop that earlier moves have made serial.
Remedies parallelisings(const Situation& situation, const RunningStage& stage, const RunningLoop* unwanted = nullptr);
/// For a reduction with no pure loop to speak of: partial results by `rfactor`.
Remedies partial_sums(const Situation& situation, const RunningStage& stage);

/// A kernel of its own for a stage that is at the root, in place of the loops that it has.
Remedy as_kernel(const Situation& situation, const RunningStage& stage);
/// The threads of a block for a stage that is computed in one.
Moves on_threads(const RunningStage& stage);

/// What a stage lacks for the place where it is: vectors and tasks, or threads and a kernel.
Moves dressed(const Situation& situation, const RunningStage& stage);
/// The same for all stages of these Funcs, as the `finish` of a Remedy.
std::function<Moves(const Situation&)> dressing(std::vector<std::string> funcs);

} // namespace lw::advising
