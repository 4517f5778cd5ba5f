#include "engine/lower/machine/allocations.h"

#include "engine/ir/prove.h"

#include <algorithm>

namespace lw::machine {

namespace {

struct StackLimits {
    int64_t per_buffer = 0;
    int64_t per_unit = 0;
};

constexpr StackLimits unasked_limits{32 << 10, 128 << 10};
/// Units nest, and a thread of the pool has a few megabytes in all.
constexpr StackLimits asked_limits{512 << 10, 512 << 10};
/// What is set aside for a buffer that asks for the stack, but whose size is not known until the run.
constexpr int64_t spare_stack_bytes = 16 << 10;
/// One more than a buffer may have. Counts stop here, so that their products cannot overflow.
constexpr int64_t too_many_elements = int64_t{1} << 31;

bool asks_for_stack(const Allocate& allocate) {
    return allocate.memory == MemoryType::Stack || allocate.memory == MemoryType::Register;
}

} // namespace

void Allocations::allocate(const Allocate& allocate) {
    builder_.source.buffer = allocate.buffer;
    Room& room = rooms_[allocate.buffer] = {&allocate, extents_of(allocate)};
    if (heap_only_ || allocate.memory == MemoryType::Heap || !put_on_stack(room)) {
        put_on_heap(room);
    }
    values_.place(allocate, room.extents, room.address);
}

void Allocations::allocate_at_root(const Allocate& allocate) {
    builder_.source.buffer = allocate.buffer;
    Room& room = rooms_[allocate.buffer] = {&allocate, extents_of(allocate)};
    if (builder_.options().compiles_root) {
        put_on_heap(room);
    } else {
        room.address = values_.address_at_root(allocate.buffer);
    }
    values_.place(allocate, room.extents, room.address);
}

void Allocations::free(BufferId buffer) {
    if (const Room& room = rooms_.at(buffer); !room.to_free.empty()) {
        builder_.effect({.code = Code::Free, .operands = room.to_free});
    }
}

std::array<Value, 2> Allocations::address_and_bytes(BufferId buffer) {
    const Room& room = rooms_.at(buffer);
    const Sum count = sum_of(builder_, count_of(room.extents));
    return {room.address, total(builder_, count * ir_.buffers[buffer].type.bytes())};
}

std::vector<Value> Allocations::shape(BufferId buffer) {
    std::vector<Value> ends;
    for (const Range& range : rooms_.at(buffer).allocate->shape) {
        ends.push_back(total(builder_, values_.index(range.min)));
        ends.push_back(total(builder_, values_.index(range.extent)));
    }
    return ends;
}

/// From there LLVM moves a buffer into registers, if all its addresses are constants.
bool Allocations::put_on_stack(Room& room) {
    const Allocate& allocate = *room.allocate;
    const StackLimits limits = asks_for_stack(allocate) ? asked_limits : unasked_limits;
    std::vector<Sum> extents = room.extents;
    int64_t bytes = ir_.buffers[allocate.buffer].type.bytes();
    for (size_t i = 0; i < extents.size(); ++i) {
        const auto most = extents[i].is_constant() ? extents[i].constant : constant_high(allocate.shape[i].extent);
        if (!most || *most > limits.per_buffer) {
            return false;
        }
        extents[i] = {std::max<int64_t>(*most, 1)};
        bytes = std::min(bytes * extents[i].constant, limits.per_buffer + 1);
    }
    if (bytes > limits.per_buffer || builder_.stack_in_use() + bytes > limits.per_unit) {
        return false;
    }
    room.extents = std::move(extents);
    room.address = builder_.stack(bytes);
    return true;
}

void Allocations::put_on_heap(Room& room) {
    const Allocate& allocate = *room.allocate;
    std::vector<Value> operands{count_of(room.extents)};
    if (!heap_only_ && asks_for_stack(allocate) &&
        builder_.stack_in_use() + spare_stack_bytes <= asked_limits.per_unit) {
        operands.push_back(builder_.stack(spare_stack_bytes));
    }
    room.address = builder_.effect({.code = Code::Allocate,
                                    .is_pointer = true,
                                    .operands = operands,
                                    .payload = ir_.buffers[allocate.buffer].type.bytes()});
    room.to_free = std::move(operands);
    room.to_free[0] = room.address;
}

std::vector<Sum> Allocations::extents_of(const Allocate& allocate) {
    std::vector<Sum> extents;
    extents.reserve(allocate.shape.size());
    for (const Range& range : allocate.shape) {
        if (builder_.options().keeps_form) {
            // The extent is mostly worked out from it.
            values_.names().measure(values_.index(range.min), Measure::Min, extents.size());
        }
        extents.push_back(values_.names().measure(values_.index(range.extent), Measure::Extent, extents.size()));
    }
    return extents;
}

Value Allocations::count_of(const std::vector<Sum>& extents) {
    if (builder_.options().keeps_form && !std::ranges::all_of(extents, &Sum::is_constant)) {
        Value count = extents.size() == 1 ? builder_.index(1) : total(builder_, extents[0]);
        for (const Sum& extent : std::span(extents).subspan(extents.size() == 1 ? 0 : 1)) {
            count = builder_.pure({.code = Code::Count, .operands = {count, total(builder_, extent)}});
        }
        return count;
    }
    const Sum limit{too_many_elements};
    Sum count{1};
    for (const Sum& extent : extents) {
        const Sum factor = extreme(builder_, Op::Min, extreme(builder_, Op::Max, extent, {0}), limit);
        count = count.is(1) ? factor : extreme(builder_, Op::Min, product(builder_, count, factor), limit);
    }
    return total(builder_, pin(builder_, count));
}

} // namespace lw::machine
