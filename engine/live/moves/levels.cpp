#include "engine/live/moves/levels.h"

#include "engine/lower/lower.h"

#include <algorithm>
#include <set>

namespace lw {
namespace {

using FuncSet = std::set<FuncId>;

FuncSet computed_in(const std::vector<Nest::Node>& nodes) {
    FuncSet funcs;
    for (const Nest::Node* node : all_nodes(nodes)) {
        if (node->as<Nest::Compute>()) {
            funcs.insert(node->func);
        }
    }
    return funcs;
}

/// The Funcs with loops that read it, also through Funcs that are inlined.
FuncSet users_of(const LoweredResult& from, FuncId func) {
    const FuncSet computed = computed_in(from.nest.roots);
    FuncSet carriers{func};
    FuncSet users;
    for (const FuncId other : from.lowered->order) {
        if (std::ranges::any_of(producers_of(*from.pipeline, other),
                                [&](FuncId producer) { return carriers.contains(producer); })) {
            (computed.contains(other) ? users : carriers).insert(other);
        }
    }
    return users;
}

/// The root, and the loops of other Funcs in which all of these are computed.
std::vector<NestLevel> levels_round(const LoweredResult& from, FuncId func, const FuncSet& inside) {
    std::vector<NestLevel> levels{{{LoopLevel::Kind::Root}, {""}}};
    for (const Nest::Node* node : all_nodes(from.nest.roots)) {
        const auto* loop = node->as<Nest::Loop>();
        if (!loop || node->func == func || loop->kind == LoopKind::Vector ||
            !std::ranges::includes(computed_in(node->children), inside)) {
            continue;
        }
        const Move::Level level{LoopLevel::Kind::Loop, from.pipeline->funcs[node->func].name, loop->name};
        const auto known = std::ranges::find(levels, level, &NestLevel::level);
        (known == levels.end() ? levels.emplace_back(NestLevel{level}) : *known).keys.push_back(node->key);
    }
    return levels;
}

} // namespace

std::vector<const Nest::Node*> all_nodes(const std::vector<Nest::Node>& roots) {
    std::vector<const Nest::Node*> nodes;
    for (const Nest::Node& node : roots) {
        nodes.push_back(&node);
        std::ranges::copy(all_nodes(node.children), std::back_inserter(nodes));
    }
    return nodes;
}

std::vector<NestLevel> compute_levels(const LoweredResult& from, FuncId func) {
    if (from.pipeline->output_of(func) || from.pipeline->funcs[func].input) {
        return {};
    }
    const FuncSet users = users_of(from, func);
    std::vector<NestLevel> levels = levels_round(from, func, users);
    NestLevel& inlined = levels.emplace_back(NestLevel{{LoopLevel::Kind::Inline}});
    for (const Nest::Node* node : all_nodes(from.nest.roots)) {
        if (node->as<Nest::Compute>() && users.contains(node->func)) {
            inlined.keys.push_back(node->key);
        }
    }
    return levels;
}

std::vector<NestLevel> store_levels(const LoweredResult& from, FuncId func) {
    const bool is_in_loop = from.pipeline->funcs[func].compute.level.kind == LoopLevel::Kind::Loop;
    return is_in_loop && !from.pipeline->output_of(func) ? levels_round(from, func, {func}) : std::vector<NestLevel>{};
}

} // namespace lw
