#include "engine/runtime/memo_cache.h"

#include <algorithm>

namespace lw {

int64_t MemoCache::Entry::bytes() const {
    // The key is held twice, and the nodes of the list and the map count too, or tiny entries would be nearly free.
    constexpr int64_t bookkeeping = 192;
    return std::ssize(*contents) + 2 * std::ssize(key.second) * int64_t{sizeof(int64_t)} + bookkeeping;
}

bool MemoCache::recall(StmtId stmt, std::span<const int64_t> key, Contents buffers) {
    const Key wanted{stmt, {key.begin(), key.end()}};
    std::unique_lock lock(mutex_);
    const auto found = by_key_.find(wanted);
    if (found == by_key_.end()) {
        ++counts_.misses;
        return false;
    }
    ++counts_.hits;
    entries_.splice(entries_.begin(), entries_, found->second);
    const auto contents = found->second->contents;
    lock.unlock();

    const std::byte* next = contents->data();
    for (const std::span<std::byte> buffer : buffers) {
        std::copy_n(next, buffer.size(), buffer.data());
        next += buffer.size();
    }
    return true;
}

void MemoCache::remember(StmtId stmt, std::span<const int64_t> key, Contents buffers) {
    auto contents = std::make_shared<std::vector<std::byte>>();
    for (const std::span<std::byte> buffer : buffers) {
        contents->insert(contents->end(), buffer.data(), buffer.data() + buffer.size());
    }
    Entry entry{{stmt, {key.begin(), key.end()}}, std::move(contents)};

    const std::scoped_lock lock(mutex_);
    const auto [place, is_new] = by_key_.try_emplace(entry.key);
    if (!is_new) {
        // Another thread missed at the same time.
        return;
    }
    counts_.bytes += entry.bytes();
    place->second = entries_.insert(entries_.begin(), std::move(entry));
    while (counts_.bytes > capacity_ && entries_.size() > 1) {
        counts_.bytes -= entries_.back().bytes();
        by_key_.erase(entries_.back().key);
        entries_.pop_back();
    }
}

MemoCache::Counts MemoCache::counts() const {
    const std::scoped_lock lock(mutex_);
    return counts_;
}

} // namespace lw
