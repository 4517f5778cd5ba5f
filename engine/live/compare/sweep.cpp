#include "engine/live/compare/sweep.h"

#include "engine/base/cancel.h"
#include "engine/live/compare/compared.h"
#include "engine/live/compare/racetrack.h"
#include "engine/live/worker/measure.h"

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

constexpr TurnLength sweep_turn{.timed_ms = 25};
constexpr int most_sweep_rounds = 12;
/// Slow points get fewer rounds.
constexpr int least_sweep_rounds = 3;
constexpr double sweep_patience_ms = 12'000;

class Sweeper {
public:
    Sweeper(const SessionOptions& options, Sweep plan, const std::stop_token& stop,
            std::function<void(const Sweep&)> progress)
        : sweep_(std::move(plan)), progress_(std::move(progress)), track_(options, stop) {}

    const Sweep& sweep() const { return sweep_; }

    void run() {
        for (size_t point = 0; point < sweep_.points.size(); point++) {
            enter(point);
            report(static_cast<double>(point + 1) / static_cast<double>(sweep_.points.size()) / least_sweep_rounds);
        }
        const Stopwatch watch;
        for (int rounds = 2; !sweep_.settled; rounds++) {
            track_.run_round(racers_, sweep_turn);
            const double round_ms = watch.ms() / (rounds - 1);
            const double affordable =
                std::clamp<double>(sweep_patience_ms / std::max(round_ms, 1.0), least_sweep_rounds, most_sweep_rounds);
            sweep_.settled = rounds >= affordable;
            report(std::lerp(1.0 / least_sweep_rounds, 1.0, (rounds - 1) / (affordable - 1)));
        }
    }

private:
    void enter(size_t index) {
        SweepPoint& point = sweep_.points[index];
        if (point.state == SweepPoint::State::Illegal) {
            return;
        }
        points_of_racers_.push_back(index);
        Racer& racer = racers_.emplace_back();
        try {
            racer.entrant = track_.enter(point.request);
            point.output_points = element_count(racer.entrant.lowered->parameters.outputs.front().shape);
        } catch (const VersionFailed& failed) {
            racer.failure = failed.failure;
        }
        track_.take_turn(racer, sweep_turn);
    }

    void report(double progress) {
        sweep_.progress = std::clamp(progress, sweep_.progress, 1.0);
        const Racer* best = take_times();
        for (size_t racer = 0; racer < racers_.size(); racer++) {
            if (sweep_.settled && sweep_.kind == Sweep::Kind::Factor && !racers_[racer].failure) {
                sweep_.points[points_of_racers_[racer]].against_best = judge_totals(best->ms, racers_[racer].ms);
            }
        }
        if (progress_) {
            progress_(sweep_);
        }
    }

    /// Gives the best.
    const Racer* take_times() {
        const Racer* best = nullptr;
        sweep_.best.reset();
        for (size_t index = 0; index < racers_.size(); index++) {
            const Racer& racer = racers_[index];
            SweepPoint& point = sweep_.points[points_of_racers_[index]];
            describe_racer(racer, point);
            if (!racer.failure && (best == nullptr || cost_of(point) < cost_of(sweep_.points[*sweep_.best]))) {
                best = &racer;
                sweep_.best = points_of_racers_[index];
            }
        }
        return best;
    }

    static void describe_racer(const Racer& racer, SweepPoint& point) {
        if (racer.failure) {
            point.state = SweepPoint::State::Illegal;
            point.problem = first_error(*racer.failure);
            return;
        }
        std::vector<double> sorted = racer.ms;
        std::ranges::sort(sorted);
        point.state = SweepPoint::State::Measured;
        point.low_ms = quantile_of(sorted, 0.25);
        point.run_ms = quantile_of(sorted, 0.5);
        point.high_ms = quantile_of(sorted, 0.75);
    }

    double cost_of(const SweepPoint& point) const {
        return sweep_.kind == Sweep::Kind::Size ? point.run_ms / static_cast<double>(point.output_points)
                                                : point.run_ms;
    }

    Sweep sweep_;
    std::function<void(const Sweep&)> progress_;
    Racetrack track_;
    std::vector<Racer> racers_;
    std::vector<size_t> points_of_racers_;
};

} // namespace

Sweep run_sweep(const SessionOptions& options, Sweep plan, const std::stop_token& stop,
                const std::function<void(const Sweep&)>& progress) {
    Sweeper sweeper(options, std::move(plan), stop, progress);
    try {
        sweeper.run();
        return sweeper.sweep();
    } catch (const Cancelled&) {
        return sweeper.sweep();
    }
}

} // namespace lw
