#pragma once

// An Array is always dense. Only what a run works on has the strides that the pipeline's constraints ask for.

#include "engine/ir/evaluate.h"
#include "engine/live/array.h"
#include "engine/pipeline/pipeline.h"
#include "engine/runtime/buffer.h"

namespace lw {

/// One for each of the pipeline's buffer inputs and one for each of its outputs, in their order.
struct Sizes {
    std::vector<Shape> inputs;
    std::vector<Shape> outputs;

    bool operator==(const Sizes&) const = default;
};

/// The array's own memory.
Buffer dense_view(const Array& array);

/// The inputs, and then each value of each output.
std::vector<BufferId> argument_buffers(const Pipeline& pipeline);
/// Whether the constraints leave it open if dimension 0 or dimension 2 lies innermost.
bool has_open_layout(const Pipeline& pipeline, BufferId buffer);
/// Strides are arguments of a run, as scalars are, so they travel together: after the values of the scalar inputs comes
/// one of these for each buffer that is to be interleaved, made from its place in `argument_buffers`.
Scalar interleaving_of(size_t argument);

/// Knows the scalars and the shapes of all inputs and outputs. A stride that no constraint fixes is the least that
/// keeps the elements apart, so without constraints all is dense.
Evaluator evaluator_for(const Pipeline& pipeline, std::span<const Scalar> scalars, const Sizes& sizes);

/// Of an input or output.
std::vector<Buffer::Dimension> layout_of(const BufferInfo& buffer, Evaluator& values);
/// Whether the strides may be too small to give each element a place of its own.
bool overlaps(std::vector<Buffer::Dimension> layout);

/// The arguments of a run. They use the arrays themselves where those have the right strides, and otherwise copies.
class LaidOut {
public:
    LaidOut() = default;
    /// All in the order of the pipeline's, with an output array for each value of a Tuple.
    LaidOut(const Pipeline& pipeline, std::span<const Scalar> scalars, std::span<const SharedArray> inputs,
            std::span<const SharedArray> outputs);

    const Arguments& arguments() const { return arguments_; }
    /// Brings what a run has written into the output arrays.
    void collect_outputs() const;
    /// Later runs write elsewhere, so that the output arrays can be read meanwhile.
    void detach_outputs();

private:
    Buffer allocate(Type type, const std::vector<Buffer::Dimension>& layout);

    Arguments arguments_;
    std::vector<SharedArray> inputs_;
    std::vector<std::pair<BufferId, SharedArray>> outputs_;
    std::vector<Buffer> storage_;
};

} // namespace lw
