#pragma once

#include "engine/analysis/advice/advice.h"
#include "engine/analysis/advice/model/situation.h"

namespace lw::advising {

using Moves = std::vector<Move>;

/// A fix that has yet to be tried.
struct Remedy {
    std::string summary;
    Moves moves;
    /// If set, the moves that follow, which can be chosen only when the loops that the first ones leave are known.
    std::function<Moves(const Situation&)> finish;
};

using Remedies = std::vector<Remedy>;

/// What a rule has noticed. It becomes advice if enough is at stake and some remedy proves to help.
struct Finding {
    enum class Standing : uint8_t {
        /// The model of time says so, and must also say that a remedy is faster.
        Estimated,
        /// The machine code shows a loss that the model misses.
        Seen,
        /// The schedule does not do what it says, which is worth knowing whatever it costs.
        Certain,
    };

    Advice advice;
    /// What is at stake by the model, in cycles on the clock.
    double cycles = 0;
    Standing standing = Standing::Estimated;
    /// The likeliest first.
    Remedies remedies;

    /// Puts a part of a stage's time at stake.
    void lose(const RunningStage& stage, double fraction);
    void offer(Remedies more);
};

using Findings = std::vector<Finding>;

/// Adds one about a stage, at a span or else at the stage's own. The reference lasts until the next is added.
Finding& add_finding(Findings& findings, const Situation& situation, AdviceKind kind, const RunningStage& stage,
                     Span span, std::string message);

/// What all the rules find, with the most at stake first. Those of one kind at one directive are one finding.
Findings find_faults(const Situation& situation);

/// Whether advice of the first kind on a stage says all that the second would.
bool supersedes(AdviceKind first, AdviceKind second);

} // namespace lw::advising
