#include "engine/live/sizes/default_sizes.h"

#include "engine/live/sizes/couplings.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lw {
namespace {

/// Of a layer of a network. It is a multiple of every vector width that such kernels use for floats.
constexpr int64_t default_depth = 32;

std::optional<size_t> dimension_named(const Pipeline& pipeline, const Func& func,
                                      std::initializer_list<std::string_view> names) {
    const auto found = std::ranges::find_if(
        func.args, [&](VarId var) { return std::ranges::count(names, (*pipeline.ir)[var].name) > 0; });
    return found == func.args.end() ? std::nullopt : std::optional<size_t>(found - func.args.begin());
}

std::optional<size_t> channel_dimension(const Pipeline& pipeline, const Func& func) {
    return dimension_named(pipeline, func, {"c", "ch", "co", "chan", "channel"});
}

/// Nobody splits the colours of a picture by eight.
bool is_split_widely(const Pipeline& pipeline, const Func& func, size_t dimension) {
    const auto is_wide_split = [&](const LoopOrder::Step& step) {
        const auto* split = std::get_if<Split>(&step.action);
        return split != nullptr && split->old.var == func.args[dimension] && as_int(split->factor) > 4;
    };
    return std::ranges::any_of(func.stages, [&](StageId stage) {
        return std::ranges::any_of(pipeline.stages[stage].order.steps, is_wide_split);
    });
}

std::optional<int64_t> linked_extent(const SizeProblem& problem, InputAxis axis, const std::vector<Shape>& outputs) {
    std::optional<int64_t> extent;
    for (const Couplings::Link& link : couplings_of(problem).links) {
        if (link.input == axis) {
            const auto steps = static_cast<double>(outputs[link.output.output][link.output.dimension].extent);
            extent = std::max<int64_t>(extent.value_or(1), std::llround(std::ceil(steps * link.rate)));
        }
    }
    return extent;
}

int64_t guessed_extent(const SizeProblem& problem, InputAxis axis, size_t dimensions,
                       const std::vector<Shape>& outputs) {
    const Couplings& couplings = couplings_of(problem);
    const Couplings::Use use = couplings.uses.at(axis);
    if (use == Couplings::Use::Window) {
        return default_window;
    }
    if (const std::optional<int64_t> linked = linked_extent(problem, axis, outputs)) {
        return *linked;
    }
    const auto fullest = static_cast<size_t>(std::ranges::max_element(outputs, {}, &Shape::size) - outputs.begin());
    const Shape& output = outputs[fullest];
    const size_t like = axis.dimension + (dimensions == 2 && has_channels_first(problem.pipeline, fullest) ? 1 : 0);
    const int64_t extent = like < output.size() ? output[like].extent : default_extent(axis.dimension);
    // The output's dimension in this place is not its like, so it is the depth that a layer sums over.
    const bool sums_channels =
        use == Couplings::Use::Reduced &&
        (output.size() >= 4 || (dimensions >= 3 && couplings.find({fullest, like}, axis.input) != nullptr));
    return sums_channels ? std::min(extent, default_depth) : extent;
}

} // namespace

int64_t default_extent(size_t dimension) {
    constexpr std::array<int64_t, 3> picture{1024, 768, 3};
    return dimension < picture.size() ? picture[dimension] : 1;
}

std::optional<Axis> estimate_of(const Estimates& estimates, size_t dimension) {
    if (dimension >= estimates.size() || !estimates[dimension] || estimates[dimension]->extent < 1) {
        return std::nullopt;
    }
    return Axis{estimates[dimension]->min, estimates[dimension]->extent};
}

std::optional<Axis> estimate_of(const Pipeline& pipeline, InputAxis axis) {
    const BufferInput& input = pipeline.buffer_inputs[axis.input];
    Shape shape;
    for (size_t d = 0; d < input.estimates.size(); d++) {
        shape.push_back(estimate_of(input.estimates, d).value_or(Axis{0, 1}));
    }
    return fits_in_array(pipeline.ir->buffers[input.buffer].type, shape) ? estimate_of(input.estimates, axis.dimension)
                                                                         : std::nullopt;
}

Shape default_shape(const Pipeline& pipeline, size_t output) {
    const Func& func = pipeline.funcs[pipeline.outputs[output].func];
    const size_t dimensions = func.args.size();
    const size_t channel = channel_dimension(pipeline, func).value_or(dimensions);
    std::vector<int64_t> extents{1024, 768, 3};
    if (dimensions >= 3 && channel < dimensions) {
        const bool is_layer = is_split_widely(pipeline, func, channel) || (channel == 0 && dimensions >= 4);
        extents = is_layer ? std::vector<int64_t>{128, 96} : std::vector<int64_t>{1024, 768};
        extents.resize(dimensions - 1, 1);
        extents.insert(extents.begin() + static_cast<ptrdiff_t>(channel), is_layer ? default_depth : 3);
    } else if (dimensions >= 3 && (dimension_named(pipeline, func, {"z"}) == 2 || is_split_widely(pipeline, func, 2))) {
        extents = {128, 96, default_depth};
    }
    extents.resize(dimensions, 1);
    Shape shape;
    for (const int64_t extent : extents) {
        shape.push_back({0, extent});
    }
    return shape;
}

bool has_channels_first(const Pipeline& pipeline, size_t output) {
    const Output& declared = pipeline.outputs[output];
    return pipeline.funcs[declared.func].args.size() == 3 &&
           estimate_of(declared.estimates, 0).value_or(default_shape(pipeline, output)[0]).extent <= 4;
}

Shape guessed_shape(const SizeProblem& problem, size_t input, const std::vector<Shape>& outputs) {
    const Pipeline& pipeline = problem.pipeline;
    const size_t dimensions = pipeline.ir->buffers[pipeline.buffer_inputs[input].buffer].dimensions.size();
    Shape shape;
    for (InputAxis axis{input, 0}; axis.dimension < dimensions; axis.dimension++) {
        const std::optional<Axis> estimate = estimate_of(pipeline, axis);
        if (const auto demanded = problem.demanded.find(axis); demanded != problem.demanded.end()) {
            shape.push_back({estimate.value_or(Axis{}).min, demanded->second});
        } else {
            shape.push_back(estimate ? *estimate : Axis{0, guessed_extent(problem, axis, dimensions, outputs)});
        }
    }
    return shape;
}

} // namespace lw
