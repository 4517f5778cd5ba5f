#pragma once

#include "engine/base/id.h"

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace lw {

/// What Cached statements have computed. Past its capacity it drops what was used longest ago, but never the newest
/// entry, so a result that is larger than the whole cache still serves the next run. Any thread may use it.
class MemoCache {
public:
    using Contents = std::span<const std::span<std::byte>>;

    struct Counts {
        int64_t hits = 0;
        int64_t misses = 0;
        /// Held now.
        int64_t bytes = 0;
    };

    explicit MemoCache(int64_t capacity_bytes = int64_t{256} << 20) : capacity_(capacity_bytes) {}

    /// Fills the buffers, if it can. The key must settle their sizes.
    bool recall(StmtId stmt, std::span<const int64_t> key, Contents buffers);
    void remember(StmtId stmt, std::span<const int64_t> key, Contents buffers);
    Counts counts() const;

private:
    using Key = std::pair<StmtId, std::vector<int64_t>>;
    struct Entry {
        Key key;
        /// Shared, so that it can be copied out while another thread drops it.
        std::shared_ptr<const std::vector<std::byte>> contents;

        int64_t bytes() const;
    };

    int64_t capacity_;
    mutable std::mutex mutex_;
    /// The latest used first.
    std::list<Entry> entries_;
    std::map<Key, std::list<Entry>::iterator> by_key_;
    Counts counts_;
};

} // namespace lw
