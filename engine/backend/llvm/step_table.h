#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace lw {

/// Where the processor's instructions lie in one function for this machine. Padding and prefixes do not count, so
/// their positions are those of the lines in its listing.
class StepTable {
public:
    struct Step {
        /// Of its last byte.
        uint32_t offset = 0;
        int position = -1;
    };

    StepTable() = default;
    explicit StepTable(std::span<const uint8_t> code);

    /// The instruction that most likely ran before the one at this offset: at the head of a loop, the jump back to it.
    /// It has no position if the code cannot be read that far.
    Step before(uint32_t offset) const;

private:
    struct Row {
        uint32_t offset = 0;
        /// The position of the jump by which it is usually reached, if there is one.
        int jump = -1;
    };

    int position_at(uint32_t offset) const;

    std::vector<Row> rows_;
    uint32_t end_ = 0;
};

} // namespace lw
