#include "engine/analysis/advice/remedies/loop_moves.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace lw::advising {
namespace {

constexpr int64_t fewest_lanes = 4;
constexpr int most_interleaved = 4;

/// The stride of a loop's dimension in the stage's storage, in bytes. An RVar comes after all.
double storage_rank(const Situation& situation, const RunningStage& stage, const RunningLoop& loop) {
    if (loop.dimension < 0) {
        return std::numeric_limits<double>::max();
    }
    const auto stored = std::ranges::find_if(stage.counts->accesses, [](const auto& access) { return !access.load; });
    if (stored == stage.counts->accesses.end()) {
        return loop.dimension;
    }
    const std::vector<double>& strides = situation.memory[stored->buffer].strides;
    return static_cast<size_t>(loop.dimension) < strides.size() ? strides[loop.dimension] : loop.dimension;
}

Move vector_mark(const Situation& situation, const RunningStage& stage, const RunningLoop& loop) {
    const int64_t natural = situation.processor.lanes_of(stage.type);
    if (loop.has_constant_trips && loop.trips < natural) {
        return move_on(stage, Move::Mark{loop.name, LoopKind::Vector});
    }
    const Move::Factor factor = loop.trips >= natural
                                    ? Move::natural_width
                                    : Move::Factor{static_cast<int64_t>(std::bit_floor<uint64_t>(loop.trips))};
    const bool divides = loop.has_constant_trips && loop.trips % natural == 0;
    return move_on(stage, Move::Mark{loop.name, LoopKind::Vector, factor,
                                     divides || !loop.is_pure() ? Tail::Auto : safe_tail(stage)});
}

/// The few channels of an interleaved pixel are unrolled, so that their stores become one.
Moves unrolled_inside(const RunningStage& stage, const RunningLoop& loop) {
    Moves moves;
    for (const RunningLoop& inner : std::views::reverse(stage.loops)) {
        if (inner.place == loop.place) {
            break;
        }
        if (inner.is_serial() && inner.is_pure() && inner.has_constant_trips && inner.trips > 1 &&
            inner.trips <= most_interleaved) {
            moves.push_back(move_on(stage, Move::Mark{inner.name, LoopKind::Unrolled}));
        }
    }
    return moves;
}

} // namespace

std::vector<const RunningLoop*> vector_candidates(const Situation& situation, const RunningStage& stage) {
    std::vector<const RunningLoop*> found;
    for (const RunningLoop& loop : std::views::reverse(stage.loops)) {
        const auto is_alike = [&](const RunningLoop* known) { return known->dimension == loop.dimension; };
        if (loop.is_serial() && loop.trips >= fewest_lanes && loop.can_be_named() &&
            std::ranges::none_of(found, is_alike)) {
            found.push_back(&loop);
        }
    }
    std::ranges::stable_sort(found, {}, [&](const RunningLoop* loop) { return storage_rank(situation, stage, *loop); });
    return found;
}

Remedies vectorisings(const Situation& situation, const RunningStage& stage, const RunningLoop& loop) {
    const Move mark = vector_mark(situation, stage, loop);
    if (!loop.is_pure()) {
        return {{fmt::format("Sum the lanes of a vector along '{}'", loop.name),
                 {move_on(stage, Move::Call{"atomic"}), mark}}};
    }
    const std::string summary = fmt::format("Vectorize '{}' along '{}'", stage.name, loop.name);
    Moves in_place = unrolled_inside(stage, loop);
    Moves reordered = made_innermost(stage, loop);
    const bool keeps_order = !in_place.empty() || reordered.empty();
    in_place.push_back(mark);
    if (keeps_order) {
        return {{summary, std::move(in_place)}};
    }
    reordered.push_back(mark);
    Remedies both{{summary + ", innermost", std::move(reordered)}, {summary, std::move(in_place)}};
    // Sums stay in registers while their loops are inside. A scan walks better along the rows.
    if (stage.cycles.accumulators > 0) {
        std::ranges::reverse(both);
    }
    return both;
}

Remedies vectorisings(const Situation& situation, const RunningStage& stage) {
    Remedies remedies;
    const bool is_sum = stage.cycles.accumulators > 0;
    for (const RunningLoop* loop : vector_candidates(situation, stage)) {
        // A vector that scatters its stores is a dead end, even where it is a little faster than none.
        const bool is_dense = storage_rank(situation, stage, *loop) <= most_interleaved * stage.type.bytes();
        if (loop->is_pure() ? remedies.empty() && (is_dense || is_sum) : is_sum) {
            std::ranges::move(vectorisings(situation, stage, *loop), std::back_inserter(remedies));
        }
    }
    return remedies;
}

Remedies other_vectors(const Situation& situation, const RunningStage& stage, const RunningLoop& vector) {
    Remedies remedies;
    for (const RunningLoop* loop : vector_candidates(situation, stage)) {
        if (loop->dimension == vector.dimension || !loop->is_pure() || remedies.size() >= 2) {
            continue;
        }
        for (Remedy& remedy : vectorisings(situation, stage, *loop)) {
            remedy.moves.insert(remedy.moves.begin(), made_serial(situation, stage, vector));
            remedy.summary += ", instead";
            remedies.push_back(std::move(remedy));
        }
    }
    return remedies;
}

} // namespace lw::advising
