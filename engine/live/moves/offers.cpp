#include "engine/live/moves/offers.h"

#include "engine/front/edit/spelling/factor.h"
#include "engine/live/moves/candidates.h"
#include "engine/live/moves/judgement.h"
#include "engine/live/moves/levels.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace lw {
namespace {

using Group = Offer::Group;

std::string label_of(const LoweredResult& from, const Move& move) {
    const auto* off = std::get_if<Move::SwitchOff>(&move.action);
    if (!off) {
        return describe(move);
    }
    const assist::Tokens tokens(
        std::string_view(text_of(from, off->call.file)).substr(off->call.begin, off->call.end - off->call.begin));
    return fmt::format("Switch off {}", tokens.text_of({0, tokens.size() - 1}));
}

std::optional<Offer> offer_of(const LoweredResult& from, Group group, Move move, const std::stop_token& stop) {
    Attempt tried = attempt(from, move, stop);
    if (!tried || new_warning(from, *tried.lowered, "no effect")) {
        return std::nullopt;
    }
    std::string label = label_of(from, move);
    const Prediction prediction = predict(*tried.lowered);
    return Offer{group, std::move(move), std::move(label), std::move(tried), prediction};
}

void offer_each(const LoweredResult& from, const Candidates& candidates, const OfferSink& sink,
                const std::stop_token& stop) {
    std::set<std::string> texts;
    for (const auto& [group, move] : candidates) {
        if (std::optional<Offer> offer = offer_of(from, group, move, stop);
            offer && texts.insert(offer->attempt.text).second) {
            sink(std::move(*offer));
        }
    }
}

template <typename Action>
void level_drops(const LoweredResult& from, FuncId func, Group group, const std::vector<NestLevel>& levels,
                 const DropSink& sink, const std::stop_token& stop) {
    for (const NestLevel& level : levels) {
        const std::optional<Offer> offer =
            offer_of(from, group, {{from.pipeline->funcs[func].name}, Action{level.level}}, stop);
        for (size_t i = 0; offer && i < level.keys.size(); i++) {
            sink({level.keys[i], *offer});
        }
    }
}

bool is_inside(const LoopTree& tree, PlaceId inner, PlaceId outer) {
    return inner && (inner == outer || is_inside(tree, tree[inner].parent, outer));
}

} // namespace

std::string_view group_title(Offer::Group group) {
    constexpr std::string_view titles[] = {"Run",   "Split", "Tile",      "Order", "Tail", "Compute",
                                           "Store", "Wrap",  "Reduction", "GPU",   "Copy", "Directives"};
    return titles[static_cast<size_t>(group)];
}

void offer_moves(const LoweredResult& from, const Nest::Node& node, const OfferSink& sink,
                 const std::stop_token& stop) {
    offer_each(from, candidate_moves(from, node), sink, stop);
}

void offer_moves(const LoweredResult& from, FuncId func, const OfferSink& sink, const std::stop_token& stop) {
    offer_each(from, candidate_moves(from, func), sink, stop);
}

void loop_drops(const LoweredResult& from, const Nest::Node& loop, const DropSink& sink, const std::stop_token& stop) {
    const LoopTree& tree = from.lowered->tree;
    const StageId stage = tree[loop.place].stage;
    const std::vector<LoopOrder::Loop>& loops = from.pipeline->stages[stage].order.loops;
    const auto position = [&](const Nest::Node& node) {
        return static_cast<size_t>(std::ranges::find(loops, tree[node.place].name, &LoopOrder::Loop::var) -
                                   loops.begin());
    };
    for (const Nest::Node* other : all_nodes(from.nest.roots)) {
        if (!other->as<Nest::Loop>() || other->place == loop.place || tree[other->place].stage != stage ||
            (!is_inside(tree, other->place, loop.place) && !is_inside(tree, loop.place, other->place)) ||
            std::max(position(loop), position(*other)) == loops.size()) {
            continue;
        }
        const Move move{stage_name(*from.pipeline, stage),
                        moved_loop(*from.pipeline, stage, position(loop), position(*other))};
        if (std::optional<Offer> offer = offer_of(from, Group::Order, move, stop)) {
            sink({other->key, std::move(*offer)});
        }
    }
}

void compute_drops(const LoweredResult& from, FuncId func, const DropSink& sink, const std::stop_token& stop) {
    level_drops<Move::Compute>(from, func, Group::Compute, compute_levels(from, func), sink, stop);
}

void store_drops(const LoweredResult& from, FuncId func, const DropSink& sink, const std::stop_token& stop) {
    level_drops<Move::Store>(from, func, Group::Store, store_levels(from, func), sink, stop);
}

std::optional<FactorScale> factor_scale(const LoweredResult& from, const StageName& stage, const std::string& loop) {
    const StageId id = find_stage(*from.pipeline, stage);
    const DirectiveId split = id ? edit::split_behind(*from.pipeline, id, loop) : DirectiveId{};
    const FileId file = split ? from.pipeline->span_of(split).file : FileId{};
    const std::optional<edit::WrittenFactor> factor =
        file ? edit::written_factor(edit::Text(text_of(from, file), file), *from.pipeline, split) : std::nullopt;
    if (!factor) {
        return std::nullopt;
    }
    return FactorScale{factor->value, factor->number ? 1 : std::gcd(factor->value, factor->symbol_value), factor->span};
}

} // namespace lw
