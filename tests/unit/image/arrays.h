#pragma once

#include "engine/live/array.h"

#include <functional>

namespace lw {

/// An array whose element at each offset is `value(offset)`.
inline SharedArray array_of(Type type, const Shape& shape, const std::function<double(int64_t)>& value) {
    auto array = std::make_shared<Array>(type, shape);
    for (int64_t offset = 0; offset < array->count(); ++offset) {
        array->set(offset, Scalar::from_double(type, value(offset)));
    }
    return array;
}

inline double own_offset(int64_t offset) {
    return double(offset);
}

} // namespace lw
