#pragma once

// Ways through a nest, for the gestures that start from one node and need another.

#include "engine/live/results.h"
#include "engine/pipeline/schedule/move.h"

namespace lw {

using NestPath = std::vector<const Nest::Node*>;

/// From one of `nodes` down to `node` itself. Empty if it is not among them.
NestPath path_to(const std::vector<Nest::Node>& nodes, const Nest::Node& node);
const Nest::Node* node_with_key(const std::vector<Nest::Node>& nodes, const std::string& key);
/// Where the stage of a loop, kernel or allocation computes its values. It is null if the nest has no such node.
const Nest::Node* compute_of(const Nest& nest, const Nest::Node& node);
/// The loops of the stage that a node belongs to, outermost first.
NestPath loops_of(const Nest& nest, const Nest::Node& node);

/// Two loops of one stage change places.
Move exchange_of(const LoweredResult& from, const Nest::Node& outer, const Nest::Node& inner);

} // namespace lw
