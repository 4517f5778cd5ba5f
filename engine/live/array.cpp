#include "engine/live/array.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstring>
#include <limits>
#include <system_error>

namespace lw {
namespace {

/// Generated code indexes with int32, as Halide's does.
constexpr int64_t most_array_bytes = std::numeric_limits<int32_t>::max();

/// A mapping cannot be empty, and an array can.
size_t mapped_bytes(const Array& array) {
    return std::max<size_t>(array.bytes(), 1);
}

} // namespace

std::string to_string(const Shape& shape) {
    std::string text;
    for (const Axis& axis : shape) {
        text += text.empty() ? "" : " × ";
        text += axis.min == 0 ? std::to_string(axis.extent) : fmt::format("{}:{}", axis.min, axis.extent);
    }
    return text.empty() ? "a single value" : text;
}

int64_t element_count(const Shape& shape) {
    int64_t count = 1;
    for (const Axis& axis : shape) {
        if (__builtin_mul_overflow(count, axis.extent, &count)) {
            return std::numeric_limits<int64_t>::max();
        }
    }
    return count;
}

bool fits_in_array(Type type, const Shape& shape) {
    return element_count(shape) <= most_array_bytes / type.bytes();
}

void check_array_size(Type type, const Shape& shape) {
    if (!fits_in_array(type, shape)) {
        throw DataError(
            fmt::format("{} of {} is more than the 2 GiB that one buffer may hold", to_string(shape), to_string(type)));
    }
}

Array::Array(Type type, Shape shape) : type_(type), shape_(std::move(shape)) {
    check_array_size(type_, shape_);
    descriptor_ = Descriptor(memfd_create("loopwright-array", MFD_CLOEXEC));
    if (!descriptor_ || ftruncate(descriptor_.get(), static_cast<off_t>(mapped_bytes(*this))) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot make shared memory");
    }
    map();
}

Array::Array(Type type, Shape shape, Descriptor memory)
    : type_(type), shape_(std::move(shape)), descriptor_(std::move(memory)) {
    map();
}

Array::~Array() {
    munmap(data_, mapped_bytes(*this));
}

void Array::map() {
    void* address = mmap(nullptr, mapped_bytes(*this), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_.get(), 0);
    if (address == MAP_FAILED) {
        throw DataError(fmt::format("there is no memory for {} of {}", to_string(shape_), to_string(type_)));
    }
    data_ = static_cast<std::byte*>(address);
}

SharedArray Array::placed_at(Shape shape) const {
    return std::make_shared<Array>(type_, std::move(shape), Descriptor(fcntl(descriptor(), F_DUPFD_CLOEXEC, 0)));
}

int64_t Array::stride(int dimension) const {
    int64_t stride = 1;
    for (int inner = 0; inner < dimension; inner++) {
        stride *= shape_[inner].extent;
    }
    return stride;
}

Scalar Array::get(int64_t offset) const {
    return visit_type(type_, [&]<typename Element>(Element) {
        const Element value = elements<Element>()[offset];
        if constexpr (std::is_floating_point_v<Element>) {
            return Scalar{type_, std::bit_cast<int64_t>(static_cast<double>(value))};
        } else {
            return Scalar{type_, static_cast<int64_t>(value)};
        }
    });
}

void Array::set(int64_t offset, Scalar value) {
    const Scalar converted = value.type == type_ ? value : value.cast_to(type_);
    visit_type(type_, [&]<typename Element>(Element) {
        if constexpr (std::is_floating_point_v<Element>) {
            elements<Element>()[offset] = static_cast<Element>(converted.to_double());
        } else {
            elements<Element>()[offset] = static_cast<Element>(converted.payload);
        }
    });
}

} // namespace lw
