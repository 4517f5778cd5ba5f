#include "tests/property/running/guarded_buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <random>

namespace lw::property {
namespace {

/// Wide enough that an access some rows outside still lands in it.
constexpr size_t guard_bytes = 1 << 20;

} // namespace

GuardedBuffer::GuardedBuffer(Type type, std::vector<Buffer::Dimension> shape, Layout layout) {
    const int padding = shape.size() > 1 ? layout.padding : 0;
    int64_t count = 1;
    for (size_t d = 0; d < shape.size(); d++) {
        shape[d].stride = count;
        count *= shape[d].extent + (d == 0 ? padding : 0);
    }
    const size_t bytes = (count - padding) * type.bytes();
    const size_t page = getpagesize();
    const size_t room = (bytes + page - 1) / page * page;
    void* mapped = mmap(nullptr, room + 2 * guard_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) {
        throw std::bad_alloc();
    }
    memory_ = {static_cast<std::byte*>(mapped) + guard_bytes, room};
    mprotect(memory_.data(), room, PROT_READ | PROT_WRITE);
    elements_ = layout.against_start ? memory_.first(bytes) : memory_.last(bytes);
    buffer_ = Buffer(type, std::move(shape), elements_.data());
    fill_with_poison();
}

GuardedBuffer::~GuardedBuffer() {
    munmap(memory_.data() - guard_bytes, memory_.size() + 2 * guard_bytes);
}

void GuardedBuffer::make_input(uint32_t seed) {
    std::minstd_rand random(seed);
    for (size_t at = 0; at < elements_.size(); at += buffer_.type().bytes()) {
        write_element(Scalar::from_int(buffer_.type(), static_cast<int64_t>(random() % 251)), &elements_[at]);
    }
    mprotect(memory_.data(), memory_.size(), PROT_READ);
}

void GuardedBuffer::fill_with_poison() {
    std::ranges::fill(memory_, poison);
}

bool GuardedBuffer::surroundings_are_intact() const {
    const std::vector<Buffer::Dimension>& shape = buffer_.dimensions();
    const auto size = static_cast<int64_t>(elements_.size());
    const int64_t row = shape.empty() ? size : shape[0].extent * buffer_.type().bytes();
    const int64_t pitch = shape.size() > 1 ? shape[1].stride * buffer_.type().bytes() : row;
    return std::ranges::all_of(memory_, [&](const std::byte& byte) {
        const int64_t at = &byte - elements_.data();
        return byte == poison || (at >= 0 && at < size && at % pitch < row);
    });
}

} // namespace lw::property
