#pragma once

#include "engine/lower/lowering.h"

namespace lw {

/// Clamps each call that stands in a coordinate to the values that its Func can have. That tells bounds inference what
/// the definition says, and keeps the coordinate in range at points that a rounded-up loop reads but nothing has
/// computed. Needs the bodies of the Funcs that are called.
void clamp_coordinates(const Lowering& cx, StageBody& body);

/// Fills `StageBody::reads`, and reports coordinates that have no bounds even when the stage's own Vars have.
void record_reads(Lowering& cx, const Stage& stage, StageBody& body);

} // namespace lw
