#pragma once

#include "engine/ir/scalar.h"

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

/// The values of an input or output, dense with dimension 0 innermost, in memory that the worker can map too.
class Array {
public:
    /// Filled with zeros. Throws DataError if it is too large.
    Array(Type type, Shape shape);
    /// Maps the memory of another process's array, and takes over the descriptor.
    Array(Type type, Shape shape, int descriptor);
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
    int descriptor() const { return descriptor_; }

    /// The element at an offset from the first.
    Scalar get(int64_t offset) const;
    /// Converts as a cast does.
    void set(int64_t offset, Scalar value);

private:
    void map();

    Type type_;
    Shape shape_;
    int descriptor_ = -1;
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
