#include "engine/live/worker/lookout.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace lw {
namespace {

/// Someone who never stops moving the mouse gets a rough figure after this much waiting and running in vain.
constexpr double most_lost_ms = 3000;
/// Longer than the kernel's longest tick, so that a thread that never sleeps is seen too.
constexpr double rest_ms = 12;
/// Of one core. It leaves room for a blinking cursor.
constexpr double resting_load = 0.05;

/// The kernel gives the cores' times in hundredths of a second, which say little of a shorter time.
constexpr double least_evidence_ms = 200;
/// Of the time that our threads wanted.
constexpr double telling_loss = 0.15;
/// Of all our cores. Programs that take this much slow a run through caches and memory, even if it never waits.
constexpr double telling_load = 0.4;

} // namespace

void WorkerSurroundings::pause(double ms) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop_, std::chrono::duration<double, std::milli>(ms),
                                           [] { return false; });
    between_runs_();
}

bool Lookout::has_patience() const {
    return lost_ms_ < most_lost_ms;
}

void Lookout::await_rest() {
    while (has_patience() && !runs_alone([this] { surroundings_.pause(rest_ms); })) {
    }
}

bool Lookout::runs_alone(const std::function<void()>& runs) {
    const double begin_ms = surroundings_.now_ms();
    const double session_before_ms = surroundings_.session_ms();
    runs();
    const double ms = surroundings_.now_ms() - begin_ms;
    const bool was_alone = surroundings_.session_ms() - session_before_ms <= resting_load * ms;
    lost_ms_ += was_alone ? 0 : ms;
    return was_alone;
}

Disturbance TurnLookout::take(const std::function<void()>& turn) {
    if (!begin_) {
        begin_ = surroundings_.usage();
    }
    while (!lookout_.runs_alone(turn)) {
        if (!lookout_.has_patience()) {
            own_ = Disturbance::OwnWork;
            break;
        }
        lookout_.await_rest();
    }
    return std::max(own_, contention_between(*begin_, surroundings_.usage()));
}

Disturbance contention_between(const Usage& begin, const Usage& end) {
    // A total falls when a thread ends, and takes its part with it.
    const auto spent = [&](double Usage::* total) { return std::max(end.*total - begin.*total, 0.0); };
    const double ran = spent(&Usage::ran_ms);
    if (spent(&Usage::wall_ms) < least_evidence_ms || ran == 0) {
        return Disturbance::None;
    }
    const double busy = std::max(spent(&Usage::busy_ms), ran);
    const double others = std::max(busy - ran - spent(&Usage::parent_ms), 0.0);
    const double throttled = std::min(spent(&Usage::throttled_ms), spent(&Usage::waited_ms));
    // Threads also wait for each other, so no more of it is blamed on other programs than those have run.
    const double displaced = std::min(spent(&Usage::waited_ms) - throttled, others);
    const double lost = displaced + spent(&Usage::stolen_ms) * ran / busy;
    if (lost > telling_loss * (ran + lost) || others > telling_load * end.cores * spent(&Usage::wall_ms)) {
        return Disturbance::OtherPrograms;
    }
    return throttled > telling_loss * (ran + throttled) ? Disturbance::CpuLimit : Disturbance::None;
}

} // namespace lw
