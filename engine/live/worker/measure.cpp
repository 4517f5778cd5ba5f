#include "engine/live/worker/measure.h"

#include "engine/live/stopwatch.h"

#include <algorithm>
#include <array>
#include <cmath>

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
/// Sampling stops this often, so that the worker can show that it is alive.
constexpr double sampling_slice_ms = 100;

double quantile(const std::vector<double>& sorted, double fraction) {
    const double position = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<size_t>(position);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], position - std::floor(position));
}

} // namespace

Timing summarise_times(std::vector<double> ms) {
    std::ranges::sort(ms);
    const double median = quantile(ms, 0.5);
    const double half_range = (quantile(ms, 0.75) - quantile(ms, 0.25)) / 2;
    return {median, ms.front(), median > 0 ? half_range / median : 0, static_cast<int>(ms.size())};
}

void measure(Subject& subject, int runs) {
    std::vector<double> times;
    double timed_ms = 0;
    Samples samples;
    double sampled_ms = 0;
    for (const Round& round : measuring_rounds) {
        const bool last = &round == &measuring_rounds.back();
        const auto wants_run = [&] {
            if (runs > 0 && (last || std::ssize(times) == runs)) {
                return std::ssize(times) < runs;
            }
            return timed_ms < round.timed_ms ? times.size() < most_timed_runs
                                             : times.size() < round.timed_runs && timed_ms < patience_ms;
        };
        while (wants_run()) {
            timed_ms += times.emplace_back(subject.timed_run());
        }
        while (sampled_ms < round.sampled_ms) {
            const Stopwatch watch;
            samples.add(subject.sampled_runs(std::min(round.sampled_ms - sampled_ms, sampling_slice_ms)));
            sampled_ms += watch.ms();
        }
        subject.report({summarise_times(times), samples, last});
    }
}

} // namespace lw
