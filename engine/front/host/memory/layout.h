#pragma once

#include "engine/base/source.h"
#include "engine/front/host/types.h"

namespace lw::front {

struct Layout {
    int64_t size = 0;
    int64_t alignment = 1;
    /// Of each field of a class, in bits.
    std::vector<int64_t> offsets;
};

/// As g++ lays it out. A class of Halide's counts as a pointer, which serves for counting the elements of an array.
Layout layout_of(const HostType* type, Span span);

/// Whether its objects are only numbers, and so have bytes that can be read and written.
bool is_plain_data(const HostType* type);

} // namespace lw::front
