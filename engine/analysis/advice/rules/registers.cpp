// An inner loop should keep enough in registers to stay busy, and no more than they hold.

#include "engine/analysis/advice/remedies/loop_moves.h"
#include "engine/analysis/advice/remedies/tiles.h"
#include "engine/analysis/advice/rules/rules.h"
#include "engine/analysis/advice/words.h"
#include "engine/runtime/code_facts.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace lw::advising {
namespace {

constexpr double least_spilling = 0.25;

struct SeenSpills {
    double cycles = 0;
    /// Of the loop that loses most.
    int instructions = 0;
};

SeenSpills spills_in_code(const Situation& situation, const RunningStage& stage) {
    SeenSpills seen;
    double most = 0;
    for (const CodeFacts::Spill& spill : situation.evidence.code->spills) {
        const Stmt& stmt = situation.ir[spill.loop];
        if (stmt.as<For>() && situation.find(stmt.site.stage) == &stage) {
            const double cycles =
                situation.evidence.counts.times(stmt.as<For>()->body) * (spill.stores + 0.4 * spill.loads);
            seen.cycles += cycles;
            seen.instructions = cycles > most ? spill.stores + spill.loads : seen.instructions;
            most = std::max(most, cycles);
        }
    }
    return seen;
}

/// A split whose factor makes the stage's inner loop as large as it is.
struct TileSide {
    const RunningStage* stage;
    std::string loop;
    DirectiveId directive;
    int64_t factor = 0;
    /// The factor at which it would take one register.
    int64_t unit = 1;
};

/// Its own vectors and copies, and the sides of the consumer's tile that it is computed for. The longest come first.
std::vector<TileSide> tile_sides(const Situation& situation, const RunningStage& stage) {
    std::vector<const RunningStage*> stages = situation.consumers_of(stage.func);
    std::erase_if(stages, [&](const RunningStage* consumer) {
        return consumer->loops.empty() || !stage.is_inside(consumer->loops.front().place);
    });
    stages.push_back(&stage);
    const RunningLoop* vector = stage.within(LoopKind::Vector);
    std::vector<TileSide> sides;
    for (const RunningStage* owner : stages) {
        for (const LoopOrder::Step& step : situation.pipeline.stages[owner->variant].order.steps) {
            const auto* split = std::get_if<Split>(&step.action);
            if (!split) {
                continue;
            }
            const auto inner = std::ranges::find(owner->loops, split->inner.var,
                                                 [](const RunningLoop& loop) { return loop.scheduled.var; });
            if (inner != owner->loops.end() &&
                (owner == &stage ? !inner->is_serial() : !stage.is_inside(inner->place) || !inner->is_serial()) &&
                inner->kind != LoopKind::Parallel) {
                const bool is_across = vector && inner->dimension == vector->dimension;
                sides.push_back({owner, inner->name, step.directive, situation.value_of(split->factor).value_or(1),
                                 is_across ? situation.processor.lanes_of(stage.type) : 1});
            }
        }
    }
    std::erase_if(sides, [](const TileSide& side) { return side.factor < 2 * side.unit; });
    std::ranges::stable_sort(sides, std::greater(), [](const TileSide& side) { return side.factor / side.unit; });
    return sides;
}

Remedies smaller_tiles(const std::vector<TileSide>& sides) {
    Remedies remedies;
    Moves halved;
    for (const TileSide& side : sides | std::views::take(2)) {
        for (int64_t units = side.factor / side.unit / 2, tried = 0; units >= 1 && tried < 4; units /= 2, tried++) {
            const Move move = move_on(*side.stage, Move::SetFactor{side.loop, units * side.unit});
            remedies.push_back(
                {fmt::format("Take {} along '{}' at a time, in place of {}", units * side.unit, side.loop, side.factor),
                 {move}});
            append(halved, tried == 0 ? Moves{move} : Moves());
        }
    }
    if (halved.size() > 1) {
        remedies.push_back({"Halve both sides of the tile", std::move(halved)});
    }
    return remedies;
}

/// The pure loops of an update that are inside its innermost loop over an RVar, outermost first.
std::span<const RunningLoop> loops_over_sums(const RunningStage& stage) {
    const auto reduction = std::ranges::find_if_not(stage.loops.rbegin(), stage.loops.rend(), &RunningLoop::is_pure);
    const bool repeats = reduction != stage.loops.rend() && reduction->is_serial();
    return {repeats ? reduction.base() : stage.loops.end(), stage.loops.end()};
}

} // namespace

void find_spills(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        const bool is_seen = situation.evidence.code != nullptr;
        const SeenSpills seen = is_seen ? spills_in_code(situation, stage) : SeenSpills{stage.cycles.spills};
        if (stage.is_on_device() || seen.cycles < least_spilling * stage.cycles.work) {
            continue;
        }
        const std::vector<TileSide> sides = tile_sides(situation, stage);
        const int registers = situation.processor.vector_registers;
        const std::string message =
            is_seen
                ? fmt::format("the inner loop of '{}' needs more than the {} vector registers, and moves a value to or "
                              "from the stack {} times in each turn",
                              stage.name, registers, seen.instructions)
                : fmt::format("the inner loop of '{}' needs about {} vector registers, and there are {}", stage.name,
                              amount_text(stage.cycles.registers), registers);
        Finding& finding =
            add_finding(findings, situation, AdviceKind::Spills, stage,
                        sides.empty() ? Span() : situation.pipeline.span_of(sides.front().directive), message);
        finding.standing = is_seen && stage.cycles.spills <= 0 ? Finding::Standing::Seen : Finding::Standing::Estimated;
        const double others = stage.cycles.computing() - stage.cycles.spills;
        finding.lose(stage, part_of(stage, stage.cycles.computing()) * seen.cycles / (others + seen.cycles));
        finding.offer(smaller_tiles(sides));
    }
}

void find_few_accumulators(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        const RunningLoop* vector = stage.within(LoopKind::Vector);
        const double sums = stage.cycles.accumulators;
        if (!vector || stage.is_on_device() || sums < 1 || sums >= 4 ||
            stage.cycles.waiting < 0.15 * stage.cycles.computing()) {
            continue;
        }
        Finding& finding = add_finding(
            findings, situation, AdviceKind::Accumulators, stage,
            situation.pipeline.span_of(vector->scheduled.marked_by),
            fmt::format("'{}' keeps {} of sums, so each turn of its reduction waits for the one before, and no load "
                        "serves more than once",
                        stage.name, sums > 1 ? fmt::format("{} vectors", sums) : "one vector"));
        finding.lose(stage, part_of(stage, stage.cycles.waiting + total_of(stage.cycles.jumps)));
        finding.offer(register_tiles(situation, stage));
        const RunningStage* owner = situation.find(vector->stage);
        const RunningLoop* outer = owner ? partner_of(situation, *owner, *vector) : nullptr;
        if (outer && outer->trips >= 4) {
            finding.offer({{"Work on four vectors at once",
                            {move_on(*owner, Move::SetFactor{vector->name, 4 * vector->trips})}}});
        }
    }
}

void find_sums_in_memory(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        double sums = 1.0 / situation.processor.lanes_of(stage.type);
        bool is_tile = stage.own(LoopKind::Vector) && !stage.is_on_device();
        std::vector<std::string> rolled;
        Moves moves;
        for (const RunningLoop& loop : std::views::reverse(loops_over_sums(stage))) {
            sums *= static_cast<double>(loop.trips);
            is_tile = is_tile && loop.has_constant_trips;
            if (loop.is_serial() && loop.trips > 1) {
                rolled.push_back(loop.name);
                moves.push_back(move_on(stage, Move::Mark{loop.name, LoopKind::Unrolled}));
            }
        }
        if (!is_tile || rolled.empty() || sums > situation.processor.vector_registers - 2) {
            continue;
        }
        const std::string names = names_text(rolled);
        Finding& finding = add_finding(
            findings, situation, AdviceKind::Accumulators, stage,
            situation.pipeline.span_of(stage.own(LoopKind::Vector)->scheduled.marked_by),
            fmt::format("'{}' loads and stores its {} vectors of sums in each turn of its reduction, although they "
                        "would fit in registers with {} unrolled",
                        stage.name, amount_text(std::ceil(sums)), names));
        // A load and a store for each sum, beside one operation and at most one load that are of use.
        finding.lose(stage, part_of(stage, stage.cycles.work / 2));
        finding.offer({{fmt::format("Unroll {}", names), std::move(moves)}});
    }
}

} // namespace lw::advising
