#pragma once

#include "engine/live/advice/version.h"

namespace lw::advising {

/// Tries remedies on the text of one version. Its budget counts nodes and not time, so advice does not depend on how
/// busy the machine is.
class Trials {
public:
    Trials(const Version& version, const AdviceOptions& options);

    /// The remedy that is estimated to leave the fastest run, of those that are legal, remove the finding and help.
    std::optional<Advice::Fix> best_fix(const Finding& finding);
    bool is_spent() const { return nodes_left_ <= 0; }

private:
    struct Outcome {
        TextEdit edit;
        double cycles = 0;
    };

    /// Nothing unless it is legal and removes the finding. Sets `is_shared` if it edits a host loop or a helper.
    std::optional<Outcome> outcome_of(const Finding& finding, const Remedy& remedy, Move::Reach reach, bool& is_shared);
    bool helps(const Finding& finding, double cycles) const;

    const Version& version_;
    const AdviceOptions& options_;
    /// Those of the version itself.
    Findings findings_;
    int64_t nodes_left_;
};

} // namespace lw::advising
