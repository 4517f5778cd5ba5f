#pragma once

#include "engine/live/bindings/bind.h"

namespace lw {

/// No extent that we choose is longer, unless the pipeline cannot run without.
constexpr int64_t longest_small_extent = 32;

/// Those that a size is about, as against channels and the like.
std::vector<size_t> long_dimensions(const Pipeline& pipeline, const Output& output);

struct SmallSizes {
    Sizes sizes;
    /// The one shape that stands for them: an output's or, where the outputs say nothing of the work, an input's.
    Shape size;
};

/// Sizes the buffers of a lowered program for playback. Inputs are no larger than the outputs make them, whatever
/// their estimates and files.
class SmallSizer {
public:
    /// The setup has the scalars and the data that is bound. The program's estimates are changed only during a call.
    SmallSizer(Program& program, const Setup& setup, std::stop_token stop);

    /// Large enough for two of the schedule's tiles in each direction, if that is still small.
    Shape usual_size();
    /// The size, with no empty dimension, and as many as some output or input has.
    Shape suited(Shape size);
    /// The nearest that can run, if any can. Throws Cancelled.
    std::optional<SmallSizes> nearest_to(const Shape& size);
    /// Why none can.
    std::vector<Diagnostic> faults_at(const Shape& size);
    /// With half the longest extent, unless that is 1.
    static std::optional<Shape> halved(Shape size);

private:
    /// Sizes the inputs after this size, and lets the outputs give way.
    std::optional<SmallSizes> settle(const Shape& size);
    Shape usual_shape(const Output& output) const;
    /// The first with so many dimensions.
    std::optional<size_t> output_with(size_t dimensions) const;
    /// One that a size can stand for: it is read, and has more dimensions than the first output.
    std::optional<size_t> input_with(size_t dimensions) const;
    std::vector<size_t> long_dimensions_of_input(size_t input) const;
    std::vector<int64_t> long_extents_in(const Shape& size) const;
    Shape input_shape(size_t input, const std::vector<int64_t>& long_extents) const;
    std::vector<Shape> output_shapes(const Shape& size) const;
    std::vector<Shape> input_shapes(const Shape& size) const;
    SizeProblem problem(const std::vector<Shape>* crops) const;
    /// Crops the data to the sizes that generated inputs would have, if there are such sizes and that can run.
    std::optional<Sizes> with_bound_data(const std::optional<Sizes>& generated, std::vector<Shape> wanted) const;
    /// Runs `work` while the inputs' estimates are these shapes.
    void estimating(const std::vector<Shape>& inputs, const std::function<void()>& work);

    Pipeline& pipeline_;
    const Lowered& lowered_;
    const Setup& setup_;
    std::stop_token stop_;
};

} // namespace lw
