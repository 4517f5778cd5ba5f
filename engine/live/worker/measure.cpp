#include "engine/live/worker/measure.h"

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
/// A short disturbance from outside spreads the times. Past this spread the pipeline is measured afresh.
constexpr double steady_spread = 0.08;
constexpr int most_retries = 2;
/// Sampling stops this often, so that the worker can show that it is alive.
constexpr double sampling_slice_ms = 100;
/// Timed runs are kept or set aside in stretches of this length.
constexpr double stretch_ms = 25;
/// The session's work can show this long after it began, and so have begun in the stretch before.
constexpr double longest_tick_ms = 10;
/// Threads that have slept, and caches that others have used, make little difference to a longer run.
constexpr double needs_no_rewarming_ms = 100;

/// Timed runs and samples.
struct Yield {
    std::vector<double> times;
    double timed_ms = 0;
    Samples samples;
    double sampled_ms = 0;

    void add_time(double ms) { timed_ms += times.emplace_back(ms); }

    void add_samples(const Samples& more, double ms) {
        samples.add(more);
        sampled_ms += ms;
    }

    /// As many of the latest runs as fit into this time.
    void drop_latest(double ms) {
        for (; !times.empty() && times.back() < ms; times.pop_back()) {
            ms -= times.back();
            timed_ms -= times.back();
        }
    }
};

/// Runs and samples that are gathered round by round.
class Series {
public:
    Series(Subject& subject, Surroundings& surroundings, Lookout& lookout, int runs)
        : subject_(subject), surroundings_(surroundings), lookout_(lookout), runs_(runs), begin_(surroundings.usage()) {
    }

    MeasuredReply extend(const Round& round) {
        // The session is about to show the figure before.
        expects_company_ = true;
        while (wants_run(counted(round), round)) {
            time_stretch(round);
        }
        while (counted(round).sampled_ms < round.sampled_ms) {
            sample_slice(round);
        }
        const Yield& timed = wants_run(alone_, round) ? all_ : alone_;
        const Yield& sampled = alone_.sampled_ms < round.sampled_ms ? all_ : alone_;
        const bool is_rough = timed.times.size() > alone_.times.size() || sampled.sampled_ms > alone_.sampled_ms;
        const Disturbance own = is_rough ? Disturbance::OwnWork : Disturbance::None;
        const auto first =
            runs_ > 0 && std::ssize(timed.times) > runs_ ? timed.times.end() - runs_ : timed.times.begin();
        return {.timing = summarise_times({first, timed.times.end()}),
                .samples = sampled.samples,
                .disturbance = std::max(own, contention_between(begin_, surroundings_.usage()))};
    }

private:
    /// The first figure waits for nothing.
    bool is_choosy(const Round& round) const { return &round != &measuring_rounds.front() && lookout_.has_patience(); }

    const Yield& counted(const Round& round) const { return is_choosy(round) ? alone_ : all_; }

    bool wants_run(const Yield& yield, const Round& round) const {
        if (runs_ > 0 && (&round == &measuring_rounds.back() || std::ssize(yield.times) >= runs_)) {
            return std::ssize(yield.times) < runs_;
        }
        return yield.timed_ms < round.timed_ms ? yield.times.size() < most_timed_runs
                                               : yield.times.size() < round.timed_runs && yield.timed_ms < patience_ms;
    }

    bool runs_alone(const Round& round, const std::function<void()>& runs) {
        if (expects_company_ && is_choosy(round)) {
            lookout_.await_rest();
            if (!all_.times.empty() && all_.times.back() < needs_no_rewarming_ms) {
                subject_.timed_run();
            }
        }
        expects_company_ = !lookout_.runs_alone(runs);
        return !expects_company_;
    }

    void time_stretch(const Round& round) {
        const Yield& wanting = counted(round);
        const size_t kept = alone_.times.size();
        const double kept_ms = alone_.timed_ms;
        const auto runs = [&] {
            const double end_ms = all_.timed_ms + stretch_ms;
            do {
                all_.add_time(subject_.timed_run());
                alone_.add_time(all_.times.back());
            } while (all_.timed_ms < end_ms && wants_run(wanting, round));
        };
        if (!runs_alone(round, runs)) {
            alone_.times.resize(kept);
            alone_.timed_ms = kept_ms;
            alone_.drop_latest(longest_tick_ms);
        }
    }

    void sample_slice(const Round& round) {
        const double wanted_ms = std::min(round.sampled_ms - counted(round).sampled_ms, sampling_slice_ms);
        Samples samples;
        double ms = 0;
        const auto runs = [&] {
            const double begin_ms = surroundings_.now_ms();
            samples = subject_.sampled_runs(wanted_ms);
            ms = std::max(surroundings_.now_ms() - begin_ms, wanted_ms);
        };
        if (runs_alone(round, runs)) {
            alone_.add_samples(samples, ms);
        }
        all_.add_samples(samples, ms);
    }

    Subject& subject_;
    Surroundings& surroundings_;
    Lookout& lookout_;
    int runs_;
    Usage begin_;
    Yield all_;
    /// The part that no work of the session overlapped.
    Yield alone_;
    bool expects_company_ = false;
};

/// A slow pipeline outlasts a short disturbance by itself, and would take too long to measure again.
bool seems_disturbed(const Timing& timing) {
    return timing.spread > steady_spread && timing.median_ms * timing.runs < 2 * measuring_rounds.back().timed_ms;
}

/// A steady disturbance spreads the times less than a short one, and falsifies them more.
std::pair<bool, double> doubt_of(const MeasuredReply& figures) {
    return {figures.disturbance != Disturbance::None, figures.timing.spread};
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

void measure(Subject& subject, Surroundings& surroundings, int runs) {
    Lookout lookout(surroundings);
    Series first(subject, surroundings, lookout, runs);
    for (const Round& round : std::span(measuring_rounds).first(measuring_rounds.size() - 1)) {
        subject.report(first.extend(round));
    }
    MeasuredReply steadiest = first.extend(measuring_rounds.back());
    for (int retry = 0; retry < most_retries && runs == 0 && seems_disturbed(steadiest.timing); retry++) {
        subject.report(steadiest);
        MeasuredReply again = Series(subject, surroundings, lookout, runs).extend(measuring_rounds.back());
        if (doubt_of(again) < doubt_of(steadiest)) {
            steadiest = std::move(again);
        }
    }
    steadiest.settled = true;
    subject.report(steadiest);
}

} // namespace lw
