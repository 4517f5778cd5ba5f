#pragma once

// Each kind of Move as edits of a text.

#include "engine/front/edit/placing/rewrite.h"

namespace lw::edit {

/// The files in which the moves might be written, the best first. All of one attempt go into one.
std::vector<FileId> files_for(const Script& script, const std::vector<Move>& moves);
bool maps_to_gpu(const Move& move);

/// Throws a Rejection if one cannot be written. Whether the schedule is then legal is for lowering to say.
void write(Rewrite& rewrite, const std::vector<Move>& moves);

// loop_moves.cpp
void write(Rewrite& rewrite, const StageName& stage, const Move::Split& move);
void write(Rewrite& rewrite, const StageName& stage, const Move::Tile& move);
void write(Rewrite& rewrite, const StageName& stage, const Move::Fuse& move);
void write(Rewrite& rewrite, const StageName& stage, const Move::Mark& move);
void write(Rewrite& rewrite, const StageName& stage, const Move::GpuTile& move);
void write(Rewrite& rewrite, const StageName& stage, const Move::RFactor& move);
/// The name by which a directive can speak of a loop. The inner loop of `vectorize(x, 8)` or its like is given one.
std::string spoken_name(Rewrite& rewrite, const StageName& stage, const std::string& loop);

// reorder.cpp
void write(Rewrite& rewrite, const StageName& stage, const Move::Reorder& move);

// func_moves.cpp
void write(Rewrite& rewrite, const StageName& stage, const Move::Compute& move);
void write(Rewrite& rewrite, const StageName& stage, const Move::Store& move);
void write(Rewrite& rewrite, const StageName& stage, const Move::Wrap& move);
void write(Rewrite& rewrite, const StageName& stage, const Move::Copy& move);
/// Whether it means something only for a Func that has loops and storage of its own.
bool needs_loops(const Script& script, const Link& link);

// call_moves.cpp
void write(Rewrite& rewrite, const StageName& stage, const Move::SetTail& move);
void write(Rewrite& rewrite, const StageName& stage, const Move::SetFactor& move);
void write(Rewrite& rewrite, const StageName& stage, const Move::Call& move);
void write(Rewrite& rewrite, const StageName& stage, const Move::SwitchOff& move);
void write(Rewrite& rewrite, const StageName& stage, const Move::SwitchOn& move);
void write(Rewrite& rewrite, const StageName& stage, const Move::Remove& move);

/// The loops of its own stage that a link names or makes.
std::vector<VarId> loops_in(const Script& script, const Link& link);

} // namespace lw::edit
