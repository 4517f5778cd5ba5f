#pragma once

#include "engine/runtime/buffer.h"

namespace lw::property {

/// Fresh buffers hold this in every byte.
constexpr std::byte poison{0xA5};

/// A buffer between two pages that cannot be touched, with one of its ends right against one.
class GuardedBuffer {
public:
    struct Layout {
        bool against_start = false;
        /// Elements that lie unused after each row.
        int padding = 0;
    };

    GuardedBuffer(Type type, std::vector<Buffer::Dimension> shape, Layout layout);
    GuardedBuffer(const GuardedBuffer&) = delete;
    GuardedBuffer& operator=(const GuardedBuffer&) = delete;
    ~GuardedBuffer();

    const Buffer& buffer() const { return buffer_; }
    /// Fills it with numbers from 0 to 250, and forbids writing.
    void make_input(uint32_t seed);
    void fill_with_poison();
    /// Whether all that lies around and between the rows is as `fill_with_poison` left it.
    bool surroundings_are_intact() const;

private:
    /// What lies between the guards.
    std::span<std::byte> memory_;
    /// From the first element to the last.
    std::span<std::byte> elements_;
    Buffer buffer_;
};

} // namespace lw::property
