#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace lw {

/// Numbers points of one dimensionality in the order in which they are added. It is a hash table in two flat arrays,
/// so that millions of points are freed at once when an edit cancels the work.
class PointTable {
public:
    std::optional<size_t> find(std::span<const int64_t> point) const;
    /// The point must be new.
    size_t add(std::span<const int64_t> point);

private:
    /// The slot that holds the point, or else the empty one where it belongs.
    size_t slot_of(std::span<const int64_t> point) const;

    std::vector<int64_t> coordinates_;
    /// A point's number plus one, or zero. The size is a power of two, and at most half are in use.
    std::vector<uint32_t> slots_ = std::vector<uint32_t>(16);
    uint32_t count_ = 0;
};

} // namespace lw
