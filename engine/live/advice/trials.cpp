#include "engine/live/advice/trials.h"

#include "engine/analysis/advice/words.h"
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

/// A trace of the same fault, such as the short serial stage that combines parallel parts, does not count.
auto count_alike(const Findings& findings, const Finding& finding) {
    const double trace = finding.standing == Finding::Standing::Estimated ? finding.cycles / 20 : 0;
    return std::ranges::count_if(findings, [&](const Finding& other) {
        return other.advice.kind == finding.advice.kind && other.advice.subject == finding.advice.subject &&
               other.cycles >= trace;
    });
}

/// An input that is generated grows to fit, but the one that the user's program passes would not.
bool needs_no_more(const Parameters::Buffer& after, const Parameters::Buffer& before) {
    return std::ranges::equal(after.shape, before.shape, [](const Axis& now, const Axis& was) {
        return now.min >= was.min && now.min + now.extent <= was.min + was.extent;
    });
}

/// It names the stages that change too, as they share a host loop or a helper.
std::string summary_of(const Remedy& remedy, const Attempt& made) {
    std::vector<std::string> others = made.shared ? made.touched : std::vector<std::string>();
    std::erase_if(others, [&](const std::string& name) {
        return std::ranges::any_of(remedy.moves, [&](const Move& move) { return to_string(move.stage) == name; });
    });
    return others.empty() ? remedy.summary : fmt::format("{}, and likewise for {}", remedy.summary, names_text(others));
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
    std::optional<Outcome> best = best_outcome(finding);
    return best ? std::optional(std::move(best->fix)) : std::nullopt;
}

std::optional<Trials::Outcome> Trials::best_outcome(const Finding& finding) {
    std::optional<Outcome> best;
    const auto beats_best = [&](double cycles) {
        return !best || cycles < best->cycles * (1 - 1e-6) - preference * std::min(best->cycles, 2 * finding.cycles);
    };
    for (const Remedy& remedy : finding.remedies) {
        bool is_shared = false;
        for (const Move::Reach reach : {Move::Reach::AsWritten, Move::Reach::OnlyThisStage}) {
            if ((reach == Move::Reach::OnlyThisStage && !is_shared) || (is_spent() && best)) {
                break;
            }
            std::optional<Outcome> outcome = written(remedy, reach, is_shared);
            if (outcome && judge(finding, *outcome) && beats_best(outcome->cycles)) {
                best = std::move(outcome);
            }
        }
    }
    return best;
}

std::optional<Trials::Outcome> Trials::written(const Remedy& remedy, Move::Reach reach, bool& is_shared) {
    const auto take = [&](const LoweredResult& from, const Moves& moves) {
        throw_if_stopped(options_.stop);
        Attempt made = attempt(from, with_reach(moves, reach), options_.stop);
        nodes_left_ -=
            nodes_per_move * std::ssize(moves) + (made.lowered ? made.lowered->pipeline->ir->expr_count() : 0);
        // A single move that is refused has been tried for its own stage alone already.
        is_shared |= made.shared || (!made && moves.size() > 1);
        return made;
    };
    const Attempt made = take(version_.lowered(), remedy.moves);
    if (!made || made.edit.empty()) {
        return {};
    }
    Outcome outcome{{summary_of(remedy, made), made.edit}, made.lowered};
    const Moves rest = remedy.finish ? remedy.finish(Version(*made.lowered, nullptr, options_).situation()) : Moves();
    if (const Attempt finished = rest.empty() ? Attempt() : take(*made.lowered, rest);
        finished.lowered && finished.edit.file == made.edit.file) {
        outcome.fix.edit = composed(text_of(version_.lowered(), made.edit.file), made.edit, finished.edit);
        outcome.lowered = finished.lowered;
    }
    return outcome;
}

bool Trials::judge(const Finding& finding, Outcome& outcome) {
    const std::shared_ptr<const LoweredResult> lowered = outcome.lowered;
    if (!std::ranges::equal(lowered->parameters.inputs, version_.lowered().parameters.inputs, needs_no_more)) {
        return false;
    }
    const Version after(*lowered, nullptr, options_);
    if (count_alike(find_faults(after.situation()), finding) >= count_alike(findings_, finding)) {
        return false;
    }
    outcome.cycles = after.situation().cycles;
    if (finding.advice.kind == AdviceKind::Unvectorised && !helps(finding, outcome.cycles)) {
        mend_gather(finding, after, outcome);
    }
    return helps(finding, outcome.cycles);
}

void Trials::mend_gather(const Finding& finding, const Version& after, Outcome& outcome) {
    Trials further(after, options_);
    further.nodes_left_ = nodes_left_;
    const auto gather = std::ranges::find_if(further.findings_, [&](const Finding& other) {
        return other.advice.kind == AdviceKind::Gather && other.advice.subject == finding.advice.subject;
    });
    const std::optional<Outcome> mended =
        gather == further.findings_.end() ? std::nullopt : further.best_outcome(*gather);
    if (const FileId file = outcome.fix.edit.file; mended && mended->fix.edit.file == file) {
        outcome = {{fmt::format("{}. {}", outcome.fix.summary, mended->fix.summary),
                    composed(text_of(version_.lowered(), file), outcome.fix.edit, mended->fix.edit)},
                   mended->lowered,
                   mended->cycles};
    }
    nodes_left_ = further.nodes_left_;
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
