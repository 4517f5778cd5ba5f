#pragma once

#include "engine/live/compare/change.h"
#include "engine/live/results.h"

namespace lw {

/// Two versions have run in turns, on the same sizes and inputs. It comes several times, as rounds are added.
struct ComparedResult {
    struct Side {
        std::shared_ptr<const LoweredResult> lowered;
        /// Of these runs alone.
        Profile profile;
    };

    /// Stages are matched by name. One that a side lacks, or has inlined, has no ids and takes no time there.
    struct Stage {
        std::string name;
        StageId before;
        StageId after;
        /// In `after`, if it has the stage.
        FuncId func;
        TimeChange change;
    };

    /// That of `after`, in a Session.
    Revision revision = 0;
    /// The baseline.
    Side before;
    Side after;
    TimeChange total;
    /// The one that lost most time comes first.
    std::vector<Stage> stages;
    TimeChange idle;
    int rounds = 0;
    /// No further result follows. Until then the verdicts may change.
    bool settled = false;
    Disturbance disturbance = Disturbance::None;
    /// If set, there are no figures: one version is broken or cannot run on these sizes and inputs.
    std::shared_ptr<const FailedResult> failure;
    bool failure_is_of_before = false;

    /// By its id in `after`. Null if there is none.
    const Stage* find(StageId stage) const;
};

/// The message of the first error.
std::string first_error(const FailedResult& failure);

} // namespace lw
