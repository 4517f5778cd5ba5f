#pragma once

#include "engine/live/worker/lookout.h"
#include "engine/live/worker/protocol.h"

namespace lw {

/// The pipeline that is measured. Any of these may throw to end the measuring.
class Subject {
public:
    virtual ~Subject() = default;
    /// Runs once with the sampler off, and gives the time that it took.
    virtual double timed_run() = 0;
    /// Runs with the sampler on, at least once and for this long.
    virtual Samples sampled_runs(double ms) = 0;
    virtual void report(const MeasuredReply& figures) = 0;
};

/// Reports a first figure within a few runs, then refines it twice. The total comes only from runs without the sampler.
/// `runs` fixes the number of timed runs, unless it is 0. Then a figure with a wide spread is taken again.
/// Later figures come from runs that no work of the session overlapped, or else say so.
void measure(Subject& subject, Surroundings& surroundings, int runs);

/// Both of one time or more.
double quantile_of(const std::vector<double>& sorted, double fraction);
Timing summarise_times(std::vector<double> ms);

} // namespace lw
