#include "app/window/gestures/nest_paths.h"

#include "engine/live/moves/offers.h"

namespace lw {
namespace {

/// To the first node that fits.
template <typename Predicate>
NestPath path_to_first(const std::vector<Nest::Node>& nodes, const Predicate& fits) {
    for (const Nest::Node& node : nodes) {
        if (fits(node)) {
            return {&node};
        }
        if (NestPath path = path_to_first(node.children, fits); !path.empty()) {
            path.insert(path.begin(), &node);
            return path;
        }
    }
    return {};
}

const Nest::Node* end_of(const NestPath& path) {
    return path.empty() ? nullptr : path.back();
}

} // namespace

NestPath path_to(const std::vector<Nest::Node>& nodes, const Nest::Node& node) {
    return path_to_first(nodes, [&](const Nest::Node& any) { return &any == &node; });
}

const Nest::Node* node_with_key(const std::vector<Nest::Node>& nodes, const std::string& key) {
    return end_of(path_to_first(nodes, [&](const Nest::Node& any) { return any.key == key; }));
}

const Nest::Node* compute_of(const Nest& nest, const Nest::Node& node) {
    if (node.as<Nest::Compute>()) {
        return &node;
    }
    return end_of(path_to_first(node.children.empty() ? nest.roots : node.children, [&](const Nest::Node& any) {
        return any.as<Nest::Compute>() && any.stage == node.stage && any.skipped == node.skipped;
    }));
}

NestPath loops_of(const Nest& nest, const Nest::Node& node) {
    const Nest::Node* compute = compute_of(nest, node);
    NestPath loops = compute ? path_to(nest.roots, *compute) : NestPath();
    std::erase_if(loops, [&](const Nest::Node* any) { return !any->as<Nest::Loop>() || any->stage != node.stage; });
    return loops;
}

Move exchange_of(const LoweredResult& from, const Nest::Node& outer, const Nest::Node& inner) {
    return {stage_at(from, inner), Move::Reorder{{outer.as<Nest::Loop>()->name, inner.as<Nest::Loop>()->name}}};
}

} // namespace lw
