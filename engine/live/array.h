#pragma once

#include "engine/ir/scalar.h"
#include "engine/live/system/descriptor.h"

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <vector>

namespace lw {

/// The coordinates [min, min + extent) of one dimension.
struct Axis {
    int64_t min = 0;
    int64_t extent = 0;

    bool operator==(const Axis&) const = default;
};

using Shape = std::vector<Axis>;

/// `640 × 480`, with `MIN:EXTENT` for an axis that does not start at zero.
std::string to_string(const Shape& shape);
/// Saturates.
int64_t element_count(const Shape& shape);

/// The user's data is at fault: a file that cannot be read, a value that does not fit, a size beyond memory.
struct DataError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Throws DataError if no buffer can be this large.
void check_array_size(Type type, const Shape& shape);
bool fits_in_array(Type type, const Shape& shape);

/// Calls `visit` with a zero of the C++ type that holds one element.
template <typename Visit>
auto visit_type(Type type, const Visit& visit) {
    if (type.is_float()) {
        return type.bits == 32 ? visit(float{}) : visit(double{});
    }
    switch (type.bytes()) {
    case 1:
        return type.is_int() ? visit(int8_t{}) : visit(uint8_t{});
    case 2:
        return type.is_int() ? visit(int16_t{}) : visit(uint16_t{});
    case 4:
        return type.is_int() ? visit(int32_t{}) : visit(uint32_t{});
    default:
        return type.is_int() ? visit(int64_t{}) : visit(uint64_t{});
    }
}

/// The values of an input or output, dense with dimension 0 innermost, in memory that the worker can map too.
class Array {
public:
    /// Filled with zeros. Throws DataError if it is too large.
    Array(Type type, Shape shape);
    /// Maps the memory of another process's array.
    Array(Type type, Shape shape, Descriptor memory);
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;
    ~Array();

    Type type() const { return type_; }
    const Shape& shape() const { return shape_; }
    int dimensions() const { return static_cast<int>(shape_.size()); }
    /// In elements.
    int64_t stride(int dimension) const;
    int64_t count() const { return element_count(shape_); }
    size_t bytes() const { return static_cast<size_t>(count()) * type_.bytes(); }
    std::byte* data() { return data_; }
    const std::byte* data() const { return data_; }
    template <typename Element>
    Element* elements() {
        return reinterpret_cast<Element*>(data_);
    }
    template <typename Element>
    const Element* elements() const {
        return reinterpret_cast<const Element*>(data_);
    }
    int descriptor() const { return descriptor_.get(); }

    /// The same memory under a shape with other mins.
    std::shared_ptr<const Array> placed_at(Shape shape) const;

    /// The element at an offset from the first.
    Scalar get(int64_t offset) const;
    /// Converts as a cast does.
    void set(int64_t offset, Scalar value);

private:
    void map();

    Type type_;
    Shape shape_;
    Descriptor descriptor_;
    std::byte* data_ = nullptr;
};

using SharedArray = std::shared_ptr<const Array>;

/// What a data file holds.
struct DataFile {
    SharedArray array;
    /// A picture is (x, y, c), of uint8 or uint16, and is converted to suit an input. Other data must suit it as it is.
    bool is_picture = false;
};

} // namespace lw
