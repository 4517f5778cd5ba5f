#pragma once

#include "engine/lower/lowering.h"

namespace lw {

/// A schedule has no way to speak of the inner loop of `vectorize(x, 8)`, or of the loops of `gpu_single_thread()`.
bool has_a_name(const Lowering& cx, PlaceId loop);

/// For a directive that makes several loops, or whose Func has several places.
void report_once(Lowering& cx, Diagnostic diagnostic);

/// Reports directives that contradict each other or can have no effect, such as a vector loop of an inlined Func.
void check_directives(Lowering& cx);

/// Reports why a level is not around `place`, where the Func is needed (or computed, or stored, for the levels further
/// out).
void report_illegal_level(Lowering& cx, FuncId func, const Func::Placement& placement, PlaceId place,
                          const std::vector<PlaceId>& all_uses);

/// Reports a parallel or vector loop between where a Func is allocated and where it is computed, and then gives false.
bool check_for_races(Lowering& cx, PlaceId production);

} // namespace lw
