#pragma once

#include "engine/base/id.h"
#include "engine/ir/scalar.h"

#include <functional>
#include <memory>
#include <stdexcept>
#include <unordered_map>
#include <vector>

namespace lw {

/// Generated code keeps offsets within a buffer in 32 bits, as Halide's does.
constexpr int64_t most_elements = INT32_MAX;

/// Elements in memory, with a min, an extent and a stride for each dimension. Copies share the elements.
class Buffer {
public:
    struct Dimension {
        int64_t min = 0;
        int64_t extent = 0;
        /// In elements.
        int64_t stride = 0;
    };

    Buffer() = default;
    /// Over memory that someone else owns. `data` is the element at the mins.
    Buffer(Type type, std::vector<Dimension> dimensions, void* data);
    /// Dense and zeroed, with dimension 0 innermost. The strides that are given do not count.
    static Buffer allocate(Type type, std::vector<Dimension> dimensions);

    Type type() const { return type_; }
    const std::vector<Dimension>& dimensions() const { return dimensions_; }
    std::byte* data() const { return data_; }

    /// Null if the point lies outside.
    std::byte* address(std::span<const int64_t> point) const;

private:
    Type type_;
    std::vector<Dimension> dimensions_;
    std::byte* data_ = nullptr;
    std::shared_ptr<void> owner_;
};

/// Gives the dimensions the strides of dense storage, and returns how many elements that takes.
/// A count that is more than `most_elements` comes out as `most_elements + 1`.
/// `order` is that of an Allocate.
int64_t make_dense(std::vector<Buffer::Dimension>& dimensions, std::span<const int> order = {});

Scalar read_element(Type type, const std::byte* address);
void write_element(Scalar value, std::byte* address);

/// What one run works on: every input and output, and every scalar input.
struct Arguments {
    std::unordered_map<BufferId, Buffer> buffers;
    std::unordered_map<VarId, Scalar> scalars;
};

/// Takes what a pipeline prints, a line at a time and without the line's end. Many threads may call it at once.
using LinePrinter = std::function<void(std::string_view)>;
/// Lines from different threads do not mix.
void to_standard_error(std::string_view line);

/// Ends a run for a fault of the pipeline or its data: a Check failed, or there is not enough memory.
struct RunError : std::runtime_error {
    RunError(StmtId where, const std::string& message) : std::runtime_error(message), stmt(where) {}

    /// The Check or Allocate, whose origin has the span to blame. Absent if an argument is at fault.
    StmtId stmt;
};

} // namespace lw
