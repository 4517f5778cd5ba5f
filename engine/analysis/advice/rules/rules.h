#pragma once

// A rule adds a finding wherever its fault is present, however little time is at stake.

#include "engine/analysis/advice/finding.h"

namespace lw::advising {

using Rule = void (*)(const Situation&, Findings&);

std::span<const Rule> rules();

// windows.cpp
void find_no_slide(const Situation&, Findings&);
void find_no_fold(const Situation&, Findings&);

// reuse.cpp
void find_recomputed_stages(const Situation&, Findings&);
void find_recomputed_inlines(const Situation&, Findings&);
void find_round_trips(const Situation&, Findings&);
void find_inner_allocations(const Situation&, Findings&);

// accesses.cpp
void find_gathers(const Situation&, Findings&);
void find_crossed_rows(const Situation&, Findings&);

// vectors.cpp
void find_unvectorised(const Situation&, Findings&);
void find_scalarised(const Situation&, Findings&);
void find_narrow_vectors(const Situation&, Findings&);

// tails.cpp
void find_tails(const Situation&, Findings&);
/// How many points a stage computes for each that it is asked for, because its splits do not divide.
double tail_overwork(const Situation&, const RunningStage&);

// registers.cpp
void find_spills(const Situation&, Findings&);
void find_few_accumulators(const Situation&, Findings&);
void find_sums_in_memory(const Situation&, Findings&);

// tasks.cpp
void find_serial_stages(const Situation&, Findings&);
void find_poor_tasks(const Situation&, Findings&);

// directives.cpp
void find_unscheduled_updates(const Situation&, Findings&);
void find_idle_directives(const Situation&, Findings&);

// device.cpp
void find_host_stages(const Situation&, Findings&);
void find_small_blocks(const Situation&, Findings&);
void find_many_kernels(const Situation&, Findings&);
void find_uncoalesced(const Situation&, Findings&);
void find_bouncing(const Situation&, Findings&);

/// The part of a stage's time on the clock that so many of its computing cycles take.
double part_of(const RunningStage& stage, double computing_cycles);
/// Puts at stake what all stages spend on moving a Func's values to and from memory.
void lose_traffic(Finding& finding, const Situation& situation, FuncId func);
/// Swaps the first two dimensions of an internal buffer's storage.
Remedies transposed_storage(const Situation& situation, BufferId buffer);

} // namespace lw::advising
