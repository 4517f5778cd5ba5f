#pragma once

#include "engine/live/probes/probe.h"
#include "engine/live/results.h"

#include <functional>
#include <map>

namespace lw {

/// What a report needs of a session, all of one revision.
struct ReportParts {
    /// With its listing.
    std::shared_ptr<const LoweredResult> lowered;
    /// Both are null if the target cannot run here.
    std::shared_ptr<const MeasuredResult> measured;
    std::shared_ptr<const Timeline> timeline;
    /// Those that the target has.
    std::map<ListingKind, std::shared_ptr<const ListingResult>> listings;
};

/// Hears the results of one revision, and asks for the rest once the time is settled.
class ReportGatherer {
public:
    ReportGatherer(std::function<void(ListingKind)> request_listing, std::function<void(const Probe&)> request_probe)
        : request_listing_(std::move(request_listing)), request_probe_(std::move(request_probe)) {}

    /// Gives whether the parts are complete.
    bool take(const Result& result);
    const ReportParts& parts() const { return parts_; }

private:
    void ask_for_listings();

    std::function<void(ListingKind)> request_listing_;
    std::function<void(const Probe&)> request_probe_;
    ReportParts parts_;
    bool has_asked_ = false;
    bool awaits_timeline_ = false;
};

} // namespace lw
