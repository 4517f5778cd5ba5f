#include "engine/runtime/depot.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>

namespace lw {

namespace {

constexpr int64_t line_bytes = 64;
/// Caches choose their sets by the address within a page, and the next levels by a few more bits.
constexpr int64_t aliasing_period = 65'536;
constexpr int64_t shared_region_bytes = 2 * Depot::most_kept_bytes;

/// Inputs and outputs begin on pages, and a load can stall behind a store to the same place in another page. So each
/// region starts on another line, and no placement is lucky or unlucky for ever.
int64_t next_stagger() {
    static std::atomic<int64_t> regions = 0;
    return ++regions * 633 * line_bytes % aliasing_period;
}

void add_hole(std::map<std::byte*, int64_t>& holes, std::byte* begin, int64_t bytes) {
    if (const auto next = holes.extract(begin + bytes)) {
        bytes += next.mapped();
    }
    const auto after = holes.lower_bound(begin);
    if (after != holes.begin() && std::prev(after)->first + std::prev(after)->second == begin) {
        std::prev(after)->second += bytes;
    } else {
        holes.emplace_hint(after, begin, bytes);
    }
}

} // namespace

void Depot::Unmap::operator()(void* memory) const {
    munmap(memory, bytes);
}

Depot::Depot(int64_t alignment) : unit_(std::max(alignment, line_bytes)) {}

std::byte* Depot::take(int64_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (bytes > most_kept_bytes) {
        return add_region(bytes) ? take_from(regions_.back(), bytes) : nullptr;
    }
    largest_ = std::max(largest_, bytes);
    for (Region& region : regions_) {
        if (std::byte* block = take_from(region, bytes)) {
            return block;
        }
    }
    return add_region(shared_region_bytes) ? take_from(regions_.back(), bytes) : nullptr;
}

void Depot::give_back(std::byte* block, int64_t bytes) {
    const std::scoped_lock lock(mutex_);
    const auto region =
        std::ranges::find_if(regions_, [&](const Region& each) { return each.begin <= block && block < each.end; });
    if (bytes > most_kept_bytes) {
        held_ -= bytes;
        regions_.erase(region);
    } else {
        add_hole(region->holes, block, bytes);
    }
    out_ -= bytes;
    // Glibc trims its heap at twice the largest block that the process has freed, which may be none of the pipeline's.
    // So a small depot stays.
    if (out_ == 0 && held_ > most_kept_bytes && held_ >= 2 * largest_) {
        regions_.clear();
        held_ = 0;
    }
}

bool Depot::add_region(int64_t bytes) {
    const int64_t length = bytes + aliasing_period + unit_;
    void* memory = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        return false;
    }
    std::byte* begin = static_cast<std::byte*>(memory) + next_stagger();
    begin += -reinterpret_cast<uintptr_t>(begin) % unit_;
    regions_.push_back({{memory, Unmap{length}}, begin, begin + bytes, 0, {{begin, bytes}}});
    return true;
}

/// The hole that fits most closely among the pages that are in use already, and else the last.
std::byte* Depot::take_from(Region& region, int64_t bytes) {
    const auto misfit = [&](const auto& hole) {
        const int64_t touched = std::min(hole.second, region.begin + region.touched - hole.first);
        return std::tuple(hole.second < bytes, touched < bytes, touched);
    };
    const auto hole = std::ranges::min_element(region.holes, {}, misfit);
    if (hole == region.holes.end() || hole->second < bytes) {
        return nullptr;
    }
    const auto [block, room] = *hole;
    region.holes.erase(hole);
    if (room > bytes) {
        region.holes.emplace(block + bytes, room - bytes);
    }
    const int64_t fresh = std::max<int64_t>(block + bytes - region.begin - region.touched, 0);
    region.touched += fresh;
    held_ += fresh;
    most_held_ = std::max(most_held_, held_);
    out_ += bytes;
    most_out_ = std::max(most_out_, out_);
    return block;
}

int64_t Depot::bytes_held() const {
    const std::scoped_lock lock(mutex_);
    return held_;
}

int64_t Depot::most_bytes_held() const {
    const std::scoped_lock lock(mutex_);
    return most_held_;
}

int64_t Depot::most_bytes_out() const {
    const std::scoped_lock lock(mutex_);
    return most_out_;
}

} // namespace lw
