#pragma once

#include "engine/runtime/sampler.h"

#include <map>
#include <thread>

namespace lw {

/// A stretch of code that no call or mark divides, by the two words that a thread keeps of where it is.
struct Section {
    const abi::Callable* running = nullptr;
    int64_t marked = 0;

    auto operator<=>(const Section&) const = default;
};

using Sightings = std::map<Section, int64_t>;

/// Reads the threads' words from outside, at even intervals, until it is finished.
///
/// A store that misses the cache does not stop its thread. Later stores queue up behind it until there is no room, and
/// so an interrupt finds the thread in the stages that follow. The words go through the same queue, and from another
/// core they name the stage that the others are waiting for.
class Onlooker {
public:
    explicit Onlooker(std::vector<const abi::Thread*> threads);
    Sightings finish();

private:
    Sightings sightings_;
    std::jthread thread_;
};

/// Deals the weight of one nest's ticks out again, so that its sections have the proportions of their sightings. Within
/// a section the ticks keep theirs. With too few sightings nothing changes.
void reweigh(std::span<Tick> ticks, const Sightings& sightings);

} // namespace lw
