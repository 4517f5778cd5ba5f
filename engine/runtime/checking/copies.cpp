#include "engine/runtime/checking/copies.h"

#include "engine/base/diagnostics.h"

#include <fmt/format.h>

namespace lw {
namespace {

MemorySide opposite_side(MemorySide side) {
    return side == MemorySide::Host ? MemorySide::Device : MemorySide::Host;
}

} // namespace

BufferCopies::BufferCopies(const BufferInfo& info) : info_(&info) {
    const bool is_input = info.kind == BufferKind::Input;
    on(MemorySide::Device) = {info.kind == BufferKind::Constant, is_input, is_input};
}

void BufferCopies::transfer(const Transfer& transfer) {
    Copy& target = on(transfer.to);
    Copy& source = on(opposite_side(transfer.to));
    if (target.is_said_stale) {
        if (source.is_stale) {
            refuse("copied from where it lies", opposite_side(transfer.to));
        }
        target = {};
    }
    target.exists = true;
    source.is_said_stale |= transfer.will_write;
}

void BufferCopies::write(MemorySide side) {
    if (on(side).is_stale || !on(side).exists) {
        refuse("written", side);
    }
    on(opposite_side(side)).is_stale = true;
}

void BufferCopies::refuse(std::string_view done, MemorySide side) const {
    throw InternalError(fmt::format("'{}' is {} on the {}, {}", info_->name, done,
                                    side == MemorySide::Host ? "host" : "device",
                                    on(side).exists ? "where its copy is stale" : "where no transfer has put it"));
}

} // namespace lw
