#pragma once

#include "engine/analysis/advice/finding.h"
#include "engine/live/advice/advise.h"

namespace lw::advising {

/// A lowered text with all that the rules make of it. It refers to the result, which must outlive it.
class Version {
public:
    /// `measured` may be null.
    Version(const LoweredResult& lowered, const MeasuredResult* measured, const AdviceOptions& options);

    const LoweredResult& lowered() const { return lowered_; }
    const Situation& situation() const { return situation_; }

private:
    const LoweredResult& lowered_;
    std::shared_ptr<const Counts> counts_;
    Situation situation_;
};

} // namespace lw::advising
