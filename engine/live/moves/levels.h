#pragma once

#include "engine/live/results.h"
#include "engine/pipeline/schedule/move.h"

namespace lw {

/// A level, and the `Nest::Node::key` of each node that stands for it. That of the root is empty.
struct NestLevel {
    Move::Level level;
    std::vector<std::string> keys;
};

/// From the root inwards: the loops that hold all of a Func's uses, and last inlining. Not all need be legal.
std::vector<NestLevel> compute_levels(const LoweredResult& from, FuncId func);
/// From the root inwards: the loops round where it is computed.
std::vector<NestLevel> store_levels(const LoweredResult& from, FuncId func);

/// In the order in which they are shown.
std::vector<const Nest::Node*> all_nodes(const std::vector<Nest::Node>& roots);

} // namespace lw
