#include "engine/live/worker/measure.h"

#include "engine/live/stopwatch.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace lw {
namespace {

/// How much has been done, in all, when a figure is reported.
struct Round {
    double timed_ms = 0;
    size_t timed_runs = 0;
    double sampled_ms = 0;
};

constexpr std::array<Round, 3> measuring_rounds{{{15, 1, 15}, {150, 3, 150}, {500, 7, 500}}};
/// Past this a slow pipeline gets no further runs just to make up their number.
constexpr double patience_ms = 3000;
/// More would not steady the median of a tiny pipeline any further.
constexpr size_t most_timed_runs = 20'000;
/// Right after an edit the window is busy drawing the first results, which spreads the times. Past this spread the
/// pipeline is measured afresh.
constexpr double steady_spread = 0.08;
constexpr int most_retries = 2;
/// Sampling stops this often, so that the worker can show that it is alive.
constexpr double sampling_slice_ms = 100;

/// Runs and samples that are gathered round by round.
class Series {
public:
    Series(Subject& subject, int runs) : subject_(subject), runs_(runs) {}

    MeasuredReply extend(const Round& round) {
        while (wants_run(round)) {
            timed_ms_ += times_.emplace_back(subject_.timed_run());
        }
        while (sampled_ms_ < round.sampled_ms) {
            const Stopwatch watch;
            samples_.add(subject_.sampled_runs(std::min(round.sampled_ms - sampled_ms_, sampling_slice_ms)));
            sampled_ms_ += watch.ms();
        }
        return {summarise_times(times_), samples_, false};
    }

private:
    bool wants_run(const Round& round) const {
        if (runs_ > 0 && (&round == &measuring_rounds.back() || std::ssize(times_) == runs_)) {
            return std::ssize(times_) < runs_;
        }
        return timed_ms_ < round.timed_ms ? times_.size() < most_timed_runs
                                          : times_.size() < round.timed_runs && timed_ms_ < patience_ms;
    }

    Subject& subject_;
    int runs_;
    std::vector<double> times_;
    double timed_ms_ = 0;
    Samples samples_;
    double sampled_ms_ = 0;
};

/// A slow pipeline outlasts a short disturbance by itself, and would take too long to measure again.
bool seems_disturbed(const Timing& timing) {
    return timing.spread > steady_spread && timing.median_ms * timing.runs < 2 * measuring_rounds.back().timed_ms;
}

} // namespace

double quantile_of(const std::vector<double>& sorted, double fraction) {
    const double position = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<size_t>(position);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], position - std::floor(position));
}

Timing summarise_times(std::vector<double> ms) {
    std::ranges::sort(ms);
    const double median = quantile_of(ms, 0.5);
    const double half_range = (quantile_of(ms, 0.75) - quantile_of(ms, 0.25)) / 2;
    return {median, ms.front(), median > 0 ? half_range / median : 0, static_cast<int>(ms.size())};
}

void measure(Subject& subject, int runs) {
    Series first(subject, runs);
    for (const Round& round : std::span(measuring_rounds).first(measuring_rounds.size() - 1)) {
        subject.report(first.extend(round));
    }
    MeasuredReply steadiest = first.extend(measuring_rounds.back());
    for (int retry = 0; retry < most_retries && runs == 0 && seems_disturbed(steadiest.timing); retry++) {
        subject.report(steadiest);
        MeasuredReply again = Series(subject, runs).extend(measuring_rounds.back());
        if (again.timing.spread < steadiest.timing.spread) {
            steadiest = std::move(again);
        }
    }
    steadiest.settled = true;
    subject.report(steadiest);
}

} // namespace lw
