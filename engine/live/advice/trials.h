#pragma once

#include "engine/live/advice/version.h"

namespace lw::advising {

/// Tries remedies on the text of one version. Its budget counts nodes and not time, so advice does not depend on how
/// busy the machine is.
class Trials {
public:
    Trials(const Version& version, const AdviceOptions& options);

    /// With the most at stake first.
    const Findings& findings() const { return findings_; }
    /// The remedy that is estimated to leave the fastest run, of those that are legal, remove the finding and help.
    std::optional<Advice::Fix> best_fix(const Finding& finding);
    bool is_spent() const { return nodes_left_ <= 0; }

private:
    struct Outcome {
        Advice::Fix fix;
        std::shared_ptr<const LoweredResult> lowered;
        double cycles = 0;
    };

    std::optional<Outcome> best_outcome(const Finding& finding);
    /// Nothing unless it is legal. Sets `is_shared` if it may do better for its own stages alone.
    std::optional<Outcome> written(const Remedy& remedy, Move::Reach reach, bool& is_shared);
    /// Whether it removes the finding and helps. Fills in its cycles.
    bool judge(const Finding& finding, Outcome& outcome);
    /// Adds the fix of a gather that the outcome's new vector has brought.
    void mend_gather(const Finding& finding, const Version& after, Outcome& outcome);
    bool helps(const Finding& finding, double cycles) const;

    const Version& version_;
    const AdviceOptions& options_;
    Findings findings_;
    int64_t nodes_left_;
};

} // namespace lw::advising
