#include "engine/analysis/playback/cache_model.h"

#include "engine/analysis/playback/address_space.h"
#include "engine/base/cancel.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace lw {
namespace {

constexpr size_t events_between_miss_counts = 256;

/// The lines in the order of their last use. Each use takes the next slot and empties the line's old one, so a
/// distance is the number of full slots after that one, which a Fenwick tree counts.
class LineRecency {
public:
    /// Gives the distance.
    int32_t touch(int64_t line) {
        if (line == latest_) {
            return 0;
        }
        latest_ = line;
        if (owners_.size() + 1 >= sums_.size()) {
            close_gaps();
        }
        const auto [entry, is_new] = slots_.try_emplace(line);
        int32_t& slot = entry->second;
        int32_t distance = ReuseDistances::first_touch;
        if (!is_new) {
            distance = static_cast<int32_t>(slots_.size()) - full_up_to(slot);
            owners_[slot] = nullptr;
            add(slot, -1);
        }
        append(slot);
        return distance;
    }

private:
    void append(int32_t& slot) {
        slot = static_cast<int32_t>(owners_.size());
        owners_.push_back(&slot);
        add(slot, 1);
    }

    /// Keeps the tree's size in proportion to the lines, however many accesses there are.
    void close_gaps() {
        sums_.assign(4 * slots_.size() + 64, 0);
        for (int32_t* slot : std::exchange(owners_, {})) {
            if (slot) {
                append(*slot);
            }
        }
    }

    void add(int32_t slot, int32_t amount) {
        for (size_t node = slot + 1; node < sums_.size(); node += node & -node) {
            sums_[node] += amount;
        }
    }

    int32_t full_up_to(int32_t slot) const {
        int32_t sum = 0;
        for (size_t node = slot + 1; node > 0; node -= node & -node) {
            sum += sums_[node];
        }
        return sum;
    }

    int64_t latest_ = -1;
    std::unordered_map<int64_t, int32_t> slots_;
    /// For each slot, the entry of `slots_` that names it, or null.
    std::vector<int32_t*> owners_;
    std::vector<int32_t> sums_;
};

} // namespace

void Misses::add(int32_t distance, int32_t lines) {
    accesses += distance != ReuseDistances::no_access;
    misses += distance >= lines;
    first_touches += distance == ReuseDistances::first_touch;
}

ReuseDistances reuse_distances(const Trace& trace, int32_t line_bytes, const std::stop_token& stop) {
    const AddressSpace space(trace, line_bytes);
    LineRecency recency;
    const auto distance_of = [&](const auto& access) {
        const int64_t address = space.address_of(access);
        return address == AddressSpace::nowhere ? ReuseDistances::no_access : recency.touch(address / line_bytes);
    };

    ReuseDistances distances{.line_bytes = line_bytes};
    distances.of_reads.reserve(trace.reads.size());
    distances.of_stores.reserve(trace.events.size());
    for (EventId event{0}; event.index < std::ssize(trace.events); event.index++) {
        throw_if_stopped(stop);
        for (const Trace::Read& read : trace.reads_of(event)) {
            distances.of_reads.push_back(distance_of(read));
        }
        distances.of_stores.push_back(distance_of(trace[event]));
    }
    return distances;
}

Misses count_misses(const Trace& trace, const ReuseDistances& distances, int32_t lines, GridId grid) {
    const int32_t first = grid ? trace[grid].first.index : 0;
    const int32_t end = grid ? first + trace[grid].cell_count : trace.cell_count;
    Misses misses;
    const auto add_all = [&](const auto& accesses, const std::vector<int32_t>& of_each) {
        for (size_t at = 0; at < accesses.size(); at++) {
            if (accesses[at].cell.index >= first && accesses[at].cell.index < end) {
                misses.add(of_each[at], lines);
            }
        }
    };
    add_all(trace.reads, distances.of_reads);
    add_all(trace.events, distances.of_stores);
    return misses;
}

RunningMisses::RunningMisses(const Trace& trace, std::shared_ptr<const ReuseDistances> distances, int32_t lines)
    : trace_(trace), distances_(std::move(distances)), lines_(lines) {
    Misses misses;
    for (size_t from = 0; from <= trace.events.size(); from += events_between_miss_counts) {
        checkpoints_.push_back(misses);
        add_events(misses, from, std::min(from + events_between_miss_counts, trace.events.size()));
    }
}

Misses RunningMisses::until(Tick tick) const {
    const size_t end = std::ranges::upper_bound(trace_.events, tick, {}, &Trace::Event::tick) - trace_.events.begin();
    Misses misses = checkpoints_[end / events_between_miss_counts];
    add_events(misses, end - end % events_between_miss_counts, end);
    return misses;
}

void RunningMisses::add_events(Misses& misses, size_t from, size_t until) const {
    const auto first_read = [&](size_t event) -> size_t {
        return event < trace_.events.size() ? trace_.events[event].first_read : trace_.reads.size();
    };
    for (size_t read = first_read(from), end = first_read(until); read < end; read++) {
        misses.add(distances_->of_reads[read], lines_);
    }
    for (size_t event = from; event < until; event++) {
        misses.add(distances_->of_stores[event], lines_);
    }
}

} // namespace lw
