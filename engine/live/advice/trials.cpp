#include "engine/live/advice/trials.h"

#include "engine/base/cancel.h"
#include "engine/live/moves/attempt.h"

#include <algorithm>

namespace lw::advising {
namespace {

/// Lowering makes some 400,000 nodes in a second.
constexpr int64_t node_budget = 600'000;
/// Each move runs the front end, which counts as so many.
constexpr int64_t nodes_per_move = 300;
/// A fix must win this part of a run, or else most of what its finding has at stake, and in any case some of that.
/// Less is known of a device.
constexpr double least_gain = 0.05;
constexpr double least_gain_on_device = 0.15;
constexpr double large_recovery = 0.5;
constexpr double least_recovery = 0.2;
/// A later remedy is a larger edit or a less usual one, and must be this much faster to be preferred.
constexpr double preference = 0.05;

auto count_alike(const Findings& findings, const Advice& advice) {
    return std::ranges::count_if(findings, [&](const Finding& other) {
        return other.advice.kind == advice.kind && other.advice.subject == advice.subject;
    });
}

/// An input that is generated grows to fit, but the one that the user's program passes would not.
bool needs_no_more(const Parameters::Buffer& after, const Parameters::Buffer& before) {
    return std::ranges::equal(after.shape, before.shape, [](const Axis& now, const Axis& was) {
        return now.min >= was.min && now.min + now.extent <= was.min + was.extent;
    });
}

Moves with_reach(Moves moves, Move::Reach reach) {
    for (Move& move : moves) {
        move.reach = reach;
    }
    return moves;
}

} // namespace

Trials::Trials(const Version& version, const AdviceOptions& options)
    : version_(version), options_(options), findings_(find_faults(version.situation())), nodes_left_(node_budget) {}

std::optional<Advice::Fix> Trials::best_fix(const Finding& finding) {
    std::optional<Advice::Fix> best;
    double best_cycles = 0;
    for (const Remedy& remedy : finding.remedies) {
        bool is_shared = false;
        for (const Move::Reach reach : {Move::Reach::AsWritten, Move::Reach::OnlyThisStage}) {
            if ((reach == Move::Reach::OnlyThisStage && !is_shared) || (is_spent() && best)) {
                break;
            }
            std::optional<Outcome> outcome = outcome_of(finding, remedy, reach, is_shared);
            const double margin = preference * std::min(best_cycles, 2 * finding.cycles) + 1e-6 * best_cycles;
            if (outcome && helps(finding, outcome->cycles) && (!best || outcome->cycles < best_cycles - margin)) {
                best = Advice::Fix{remedy.summary, std::move(outcome->edit)};
                best_cycles = outcome->cycles;
            }
        }
    }
    return best;
}

std::optional<Trials::Outcome> Trials::outcome_of(const Finding& finding, const Remedy& remedy, Move::Reach reach,
                                                  bool& is_shared) {
    const auto take = [&](const LoweredResult& from, const Moves& moves) {
        throw_if_stopped(options_.stop);
        Attempt made = attempt(from, with_reach(moves, reach), options_.stop);
        nodes_left_ -=
            nodes_per_move * std::ssize(moves) + (made.lowered ? made.lowered->pipeline->ir->expr_count() : 0);
        // A single move that is refused has been tried for its own stage alone already.
        is_shared |= made.shared || (!made && moves.size() > 1);
        return made;
    };
    Attempt made = take(version_.lowered(), remedy.moves);
    if (!made || made.edit.empty()) {
        return {};
    }
    if (const Moves rest =
            remedy.finish ? remedy.finish(Version(*made.lowered, nullptr, options_).situation()) : Moves();
        !rest.empty()) {
        if (Attempt finished = take(*made.lowered, rest)) {
            finished.edit = composed(text_of(version_.lowered()), made.edit, finished.edit);
            made = std::move(finished);
        }
    }
    if (!std::ranges::equal(made.lowered->parameters.inputs, version_.lowered().parameters.inputs, needs_no_more)) {
        return {};
    }
    const Version after(*made.lowered, nullptr, options_);
    if (count_alike(find_faults(after.situation()), finding.advice) >= count_alike(findings_, finding.advice)) {
        return {};
    }
    return Outcome{std::move(made.edit), after.situation().cycles};
}

bool Trials::helps(const Finding& finding, double cycles) const {
    const double before = version_.situation().cycles;
    switch (finding.standing) {
    case Finding::Standing::Certain:
        return cycles <= 1.1 * before;
    case Finding::Standing::Seen:
        return cycles <= before + finding.cycles / 2;
    case Finding::Standing::Estimated:
        break;
    }
    const RunningStage* stage = version_.situation().find(finding.advice.stage);
    const double enough = (stage && stage->is_on_device() ? least_gain_on_device : least_gain) * before;
    return before - cycles > std::clamp(enough, least_recovery * finding.cycles, large_recovery * finding.cycles);
}

} // namespace lw::advising
