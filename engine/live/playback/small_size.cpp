#include "engine/live/playback/small_size.h"

#include "engine/base/cancel.h"
#include "engine/live/playback/scaling.h"
#include "engine/live/sizes/sizes.h"

#include <algorithm>

namespace lw {
namespace {

constexpr int64_t usual_extent = 8;

/// A few channels, or the taps of a small filter. Without an estimate, the last of three dimensions is taken for one.
std::optional<Axis> short_axis(const Estimates& estimates, size_t dimension, size_t dimensions) {
    constexpr int64_t longest = 5;
    if (const std::optional<Axis> axis = estimate_of(estimates, dimension)) {
        return axis->extent <= longest ? axis : std::nullopt;
    }
    return dimension == 2 && dimensions == 3 ? std::optional(Axis{0, 3}) : std::nullopt;
}

/// The size given to `realize` comes before the estimates.
Estimates expected_of(const Output& output) {
    Estimates expected = output.estimates;
    expected.resize(std::max(expected.size(), output.realized.size()));
    for (size_t d = 0; d < output.realized.size(); d++) {
        expected[d] = output.realized[d];
    }
    return expected;
}

std::vector<size_t> long_ones(const Estimates& estimates, size_t dimensions) {
    std::vector<size_t> found;
    for (size_t d = 0; d < dimensions; d++) {
        if (!short_axis(estimates, d, dimensions)) {
            found.push_back(d);
        }
    }
    return found;
}

} // namespace

std::vector<size_t> long_dimensions(const Pipeline& pipeline, const Output& output) {
    return long_ones(expected_of(output), pipeline.funcs[output.func].args.size());
}

SmallSizer::SmallSizer(Program& program, const Setup& setup, std::stop_token stop)
    : pipeline_(*program.front.pipeline), lowered_(*program.lowered), setup_(setup), stop_(std::move(stop)) {}

Shape SmallSizer::usual_shape(const Output& output) const {
    const std::vector<VarId>& args = pipeline_.funcs[output.func].args;
    const Estimates expected = expected_of(output);
    Shape stated;
    for (size_t d = 0; d < args.size(); d++) {
        const Axis axis = estimate_of(expected, d).value_or(Axis{0, INT32_MAX});
        stated.push_back(axis.extent <= longest_small_extent ? axis : Axis{0, INT32_MAX});
    }
    if (element_count(stated) <= longest_small_extent * longest_small_extent) {
        return stated;
    }
    const size_t long_count = long_ones(expected, args.size()).size();
    const int64_t usual = long_count == 1 ? 2 * usual_extent : long_count == 2 ? usual_extent : usual_extent / 2;
    std::map<VarId, int64_t> tiles = tile_extents(pipeline_);
    Shape shape;
    for (size_t d = 0; d < args.size(); d++) {
        const int64_t two_tiles = 2 * tiles[args[d]];
        const int64_t extent = two_tiles <= longest_small_extent ? std::max(usual, two_tiles) : usual;
        shape.push_back(short_axis(expected, d, args.size()).value_or(Axis{0, extent}));
    }
    return shape;
}

Shape SmallSizer::usual_size() {
    Shape shape = usual_shape(pipeline_.outputs.front());
    std::optional<size_t> larger;
    for (size_t input = 0; input < pipeline_.buffer_inputs.size() && !larger; input++) {
        const size_t dimensions = setup_.parameters.inputs[input].dimensions;
        if (long_dimensions_of_input(input).size() > shape.size() && !output_with(dimensions)) {
            larger = input_with(dimensions);
        }
    }
    if (!larger) {
        return shape;
    }
    // A total, or the bins of a histogram, are as many whatever is summed.
    const std::optional<SmallSizes> found = shape.empty() ? std::nullopt : nearest_to(shape);
    const bool is_fixed = shape.empty() || long_dimensions(pipeline_, pipeline_.outputs.front()).empty() ||
                          (found && element_count(found->size) > 4 * element_count(shape));
    if (!is_fixed) {
        return shape;
    }
    return input_shape(*larger, {long_dimensions_of_input(*larger).size() == 1 ? 2 * usual_extent : usual_extent});
}

Shape SmallSizer::suited(Shape size) {
    for (Axis& axis : size) {
        axis.extent = std::max<int64_t>(axis.extent, 1);
    }
    if (output_with(size.size()) || input_with(size.size())) {
        return size;
    }
    Shape usual = usual_size();
    std::copy_n(size.begin(), std::min(size.size(), usual.size()), usual.begin());
    return usual;
}

std::optional<Shape> SmallSizer::halved(Shape size) {
    const auto longest = std::ranges::max_element(size, {}, &Axis::extent);
    if (longest == size.end() || longest->extent <= 1) {
        return {};
    }
    longest->extent /= 2;
    return size;
}

std::optional<size_t> SmallSizer::output_with(size_t dimensions) const {
    for (size_t output = 0; output < pipeline_.outputs.size(); output++) {
        if (pipeline_.funcs[pipeline_.outputs[output].func].args.size() == dimensions) {
            return output;
        }
    }
    return {};
}

std::optional<size_t> SmallSizer::input_with(size_t dimensions) const {
    if (dimensions <= pipeline_.funcs[pipeline_.outputs.front().func].args.size()) {
        return {};
    }
    std::optional<size_t> found;
    for (size_t input = 0; input < pipeline_.buffer_inputs.size(); input++) {
        if (std::ranges::count(lowered_.requirements, pipeline_.buffer_inputs[input].buffer, &Requirement::buffer) ==
            0) {
            continue;
        }
        const bool is_longer =
            !found || long_dimensions_of_input(input).size() > long_dimensions_of_input(*found).size();
        if (setup_.parameters.inputs[input].dimensions == static_cast<int>(dimensions) && is_longer) {
            found = input;
        }
    }
    return found;
}

std::vector<size_t> SmallSizer::long_dimensions_of_input(size_t input) const {
    return long_ones(pipeline_.buffer_inputs[input].estimates, setup_.parameters.inputs[input].dimensions);
}

std::vector<int64_t> SmallSizer::long_extents_in(const Shape& size) const {
    const std::optional<size_t> output = output_with(size.size());
    std::vector<int64_t> extents;
    for (const size_t d : output ? long_dimensions(pipeline_, pipeline_.outputs[*output])
                                 : long_dimensions_of_input(input_with(size.size()).value())) {
        extents.push_back(size[d].extent);
    }
    // An output that is tiny as it is written is still a picture.
    if (size.size() == 2 && extents.size() < 2) {
        return {size[0].extent, size[1].extent};
    }
    return extents.empty() ? std::vector{usual_extent} : extents;
}

Shape SmallSizer::input_shape(size_t input, const std::vector<int64_t>& long_extents) const {
    const size_t dimensions = setup_.parameters.inputs[input].dimensions;
    Shape shape;
    size_t next = 0;
    for (size_t d = 0; d < dimensions; d++) {
        const std::optional<Axis> kept = short_axis(pipeline_.buffer_inputs[input].estimates, d, dimensions);
        shape.push_back(kept ? *kept : Axis{0, long_extents[std::min(next++, long_extents.size() - 1)]});
    }
    return shape;
}

std::vector<Shape> SmallSizer::output_shapes(const Shape& size) const {
    std::vector<Shape> shapes;
    shapes.reserve(pipeline_.outputs.size());
    for (const Output& output : pipeline_.outputs) {
        shapes.push_back(pipeline_.funcs[output.func].args.size() == size.size() ? size : usual_shape(output));
    }
    return shapes;
}

std::vector<Shape> SmallSizer::input_shapes(const Shape& size) const {
    const std::optional<size_t> sized = output_with(size.size()) ? std::nullopt : input_with(size.size());
    std::vector<Shape> shapes;
    shapes.reserve(pipeline_.buffer_inputs.size());
    for (size_t input = 0; input < pipeline_.buffer_inputs.size(); input++) {
        shapes.push_back(input == sized ? size : input_shape(input, long_extents_in(size)));
    }
    return shapes;
}

/// Without crops, every input counts as generated. Values that were typed in are never cropped.
SizeProblem SmallSizer::problem(const std::vector<Shape>* crops) const {
    SizeProblem problem{pipeline_, lowered_, setup_.scalars};
    for (size_t input = 0; input < setup_.inputs.size(); input++) {
        std::optional<GivenInput>& given = problem.inputs.emplace_back();
        if (!crops || !setup_.inputs[input]) {
            continue;
        }
        const std::string& binding = setup_.parameters.inputs[input].binding;
        given = {.shape = setup_.inputs[input]->shape(), .may_shift = !binding.empty()};
        for (size_t d = 0; !crops->empty() && !binding.starts_with("values:") && d < given->shape.size(); d++) {
            given->shape[d].extent = std::min(given->shape[d].extent, (*crops)[input][d].extent);
        }
    }
    return problem;
}

void SmallSizer::estimating(const std::vector<Shape>& inputs, const std::function<void()>& work) {
    const std::vector<BufferInput> declared = pipeline_.buffer_inputs;
    for (size_t input = 0; input < inputs.size(); input++) {
        Estimates& estimates = pipeline_.buffer_inputs[input].estimates;
        estimates.clear();
        for (const Axis& axis : inputs[input]) {
            estimates.emplace_back(Estimate{axis.min, axis.extent});
        }
    }
    work();
    pipeline_.buffer_inputs = declared;
}

/// An input that is summed over cannot simply grow to hold what a vector reads, since the sum would grow with it.
/// It must be as wide as a vector from the start, which takes a larger size.
std::optional<SmallSizes> SmallSizer::nearest_to(const Shape& size) {
    constexpr int64_t longest_tile = 1024;
    std::optional<SmallSizes> found = settle(size);
    const std::optional<size_t> output = output_with(size.size());
    const std::vector<size_t> dimensions = output ? long_dimensions(pipeline_, pipeline_.outputs[*output])
                                                  : long_dimensions_of_input(input_with(size.size()).value());
    Shape larger = size;
    for (int64_t least = 2; !found && least <= longest_tile; least *= 2) {
        const Shape before = larger;
        for (const size_t d : dimensions) {
            larger[d].extent = (size[d].extent + least - 1) / least * least;
        }
        found = larger != before ? settle(larger) : std::nullopt;
    }
    for (size_t d = 0; found && d < size.size(); d++) {
        Shape narrower = larger;
        narrower[d] = size[d];
        if (std::optional<SmallSizes> smaller = narrower != larger ? settle(narrower) : std::nullopt) {
            found = std::move(smaller);
            larger = narrower;
        }
    }
    return found;
}

std::optional<SmallSizes> SmallSizer::settle(const Shape& size) {
    throw_if_stopped(stop_);
    const std::vector<Shape> wanted = output_shapes(size);
    std::vector<Shape> inputs = input_shapes(size);
    std::optional<Sizes> sizes;
    estimating(inputs, [&] { sizes = nearest_sizes(problem(nullptr), wanted); });

    // A picture grows with an output that had to, as it would at full size. What is summed into fewer dimensions stays.
    const std::optional<size_t> output = output_with(size.size());
    if (sizes && output && sizes->outputs[*output] != size) {
        const std::vector<Shape> grown = input_shapes(sizes->outputs[*output]);
        for (size_t input = 0; input < inputs.size(); input++) {
            inputs[input] = long_dimensions_of_input(input).size() <= size.size() ? grown[input] : inputs[input];
        }
        estimating(inputs, [&] {
            const std::optional<Sizes> again = nearest_sizes(problem(nullptr), sizes->outputs);
            sizes = again ? again : sizes;
        });
    }
    if (std::ranges::any_of(setup_.inputs, [](const SharedArray& array) { return array != nullptr; })) {
        estimating(inputs, [&] { sizes = with_bound_data(sizes, wanted); });
    }
    if (!sizes) {
        return {};
    }
    return SmallSizes{*sizes, output ? sizes->outputs[*output] : sizes->inputs[input_with(size.size()).value()]};
}

std::optional<Sizes> SmallSizer::with_bound_data(const std::optional<Sizes>& generated,
                                                 std::vector<Shape> wanted) const {
    if (generated) {
        wanted = generated->outputs;
        const SizeProblem cropped = problem(&generated->inputs);
        if (const std::optional<Sizes> inside = nearest_sizes(cropped, wanted)) {
            // Data has nothing before its first element. An output that needs some moves on, and keeps its extents.
            for (size_t output = 0; output < wanted.size(); output++) {
                for (size_t d = 0; d < wanted[output].size(); d++) {
                    wanted[output][d].min = inside->outputs[output][d].min;
                }
            }
            return nearest_sizes(cropped, wanted).value_or(*inside);
        }
    }
    const std::vector<Shape> whole;
    return nearest_sizes(problem(&whole), wanted);
}

std::vector<Diagnostic> SmallSizer::faults_at(const Shape& size) {
    Diagnostics faults;
    const std::vector<Shape> whole;
    const SizeChoice choice{SizeChoice::Kind::Given, output_shapes(size).front()};
    estimating(input_shapes(size), [&] { choose_sizes(problem(&whole), choice, faults); });
    return faults.all();
}

} // namespace lw
