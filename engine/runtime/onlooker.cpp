#include "engine/runtime/onlooker.h"

#include <cmath>

namespace lw {

namespace {

/// With the time that waking takes, it is about the sampler's period.
constexpr std::chrono::microseconds pause{277};
/// With fewer sightings than one for so many ticks, chance would do more harm than the queue of stores.
constexpr int64_t most_ticks_a_sighting = 4;

Section section_of(const Tick& tick) {
    return {tick.running, tick.calling};
}

} // namespace

Onlooker::Onlooker(std::vector<const abi::Thread*> threads)
    : thread_([this, threads = std::move(threads)](const std::stop_token& stop) {
          for (; !stop.stop_requested(); std::this_thread::sleep_for(pause)) {
              for (const abi::Thread* thread : threads) {
                  ++sightings_[{thread->running, thread->calling}];
              }
          }
      }) {}

Sightings Onlooker::finish() {
    thread_ = {};
    return std::move(sightings_);
}

void reweigh(std::span<Tick> ticks, const Sightings& sightings) {
    const auto sightings_of = [&](const Section& section) {
        const auto found = sightings.find(section);
        return found == sightings.end() ? 0 : found->second;
    };
    std::map<Section, int64_t> weights;
    for (const Tick& tick : ticks) {
        weights[section_of(tick)] += tick.weight;
    }
    int64_t whole = 0;
    int64_t sighted = 0;
    for (const auto& [section, weight] : weights) {
        whole += weight;
        sighted += sightings_of(section);
    }
    if (sighted * most_ticks_a_sighting < whole) {
        return;
    }
    // Rounding the running sum keeps the whole.
    double due = 0;
    int64_t dealt = 0;
    for (Tick& tick : ticks) {
        const Section section = section_of(tick);
        const double share = static_cast<double>(sightings_of(section)) / static_cast<double>(sighted);
        due += static_cast<double>(whole) * share * tick.weight / static_cast<double>(weights[section]);
        tick.weight = static_cast<int32_t>(std::llround(due) - dealt);
        dealt += tick.weight;
    }
}

} // namespace lw
