#include "engine/runtime/heap.h"

#include "engine/runtime/buffer.h"

#include <algorithm>

namespace lw {

namespace {

constexpr int64_t cache_line = 64;
constexpr int64_t page = 4096;

int64_t bytes_in(const auto& blocks) {
    int64_t sum = 0;
    for (const auto& block : blocks) {
        sum += block.bytes;
    }
    return sum;
}

} // namespace

void* Heap::allocate(int64_t count, int64_t element_bytes) {
    if (count > most_elements) {
        return nullptr;
    }
    const int64_t bytes = (std::max<int64_t>(count, 1) * element_bytes + cache_line - 1) / cache_line * cache_line;
    // The block that was freed last is the one most likely to be in cache.
    const auto fit = std::ranges::find_if(kept_.rbegin(), kept_.rend(), [&](const Block& block) {
        return block.bytes >= bytes && block.bytes <= 2 * bytes + page;
    });
    if (fit == kept_.rend()) {
        return allocate_fresh(bytes);
    }
    in_use_.push_back(std::move(*fit));
    kept_.erase(std::next(fit).base());
    return in_use_.back().memory.get();
}

void* Heap::allocate_fresh(int64_t bytes) {
    const int64_t peak = std::max(peak_, bytes_in(in_use_) + bytes);
    while (bytes_in(kept_) > peak) {
        kept_.erase(kept_.begin());
    }
    Block block{{std::aligned_alloc(cache_line, bytes), {}}, bytes};
    if (!block.memory) {
        return nullptr;
    }
    peak_ = peak;
    in_use_.push_back(std::move(block));
    return in_use_.back().memory.get();
}

void Heap::free(void* address) {
    const auto block = std::ranges::find(in_use_.rbegin(), in_use_.rend(), address,
                                         [](const Block& each) { return each.memory.get(); });
    kept_.push_back(std::move(*block));
    in_use_.erase(std::next(block).base());
}

void Heap::free_all() {
    std::ranges::move(in_use_, std::back_inserter(kept_));
    in_use_.clear();
}

int64_t Heap::bytes_held() const {
    return bytes_in(in_use_) + bytes_in(kept_);
}

} // namespace lw
