#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

namespace lw {

/// Who touches an element, and when.
struct ThreadAccess {
    int64_t block = 0;
    int64_t thread = 0;
    /// How many barriers that order this kind of memory the block has passed.
    int64_t barriers = 0;
    bool is_atomic = false;
};

/// Finds accesses to one buffer, in one launch, whose result depends on which thread is quicker. It does not matter in
/// which order the threads are run, provided that blocks run one after another.
///
/// A store that leaves the value as it was races with no read and no other such store. So threads may compute one point
/// twice, as the tail of ShiftInwards does.
class RaceFinder {
public:
    struct Rival {
        ThreadAccess access;
        bool wrote = false;
    };

    /// These give an earlier access that races with this one.
    std::optional<Rival> read(const std::byte* element, const ThreadAccess& access);
    std::optional<Rival> write(const std::byte* element, const ThreadAccess& access, bool changes_value);

private:
    struct History {
        /// Enough of the accesses that any later one that races with some races with one of these.
        std::vector<ThreadAccess> reads;
        std::vector<ThreadAccess> writes;
        /// Those that stored the present value. A read must follow any one of them. Empty if it is from before the
        /// launch.
        std::vector<ThreadAccess> sources;
    };

    std::unordered_map<const std::byte*, History> histories_;
};

} // namespace lw
