#pragma once

#include "engine/ir/ir.h"

#include <array>

namespace lw {

/// Which of a buffer's two copies are stale: as Transfers have said, which decides what is copied, and as the stores
/// that ran have left them. Throws InternalError where a device would work on other values than the program means.
class BufferCopies {
public:
    explicit BufferCopies(const BufferInfo& info);

    void transfer(const Transfer& transfer);
    void read(MemorySide side) const {
        if (on(side).is_stale || !on(side).exists) {
            refuse("read", side);
        }
    }
    void write(MemorySide side);

private:
    struct Copy {
        bool exists = true;
        bool is_stale = false;
        bool is_said_stale = false;
    };

    const Copy& on(MemorySide side) const { return copies_[static_cast<size_t>(side)]; }
    Copy& on(MemorySide side) { return copies_[static_cast<size_t>(side)]; }
    [[noreturn]] void refuse(std::string_view done, MemorySide side) const;

    const BufferInfo* info_;
    std::array<Copy, 2> copies_;
};

} // namespace lw
