#include "engine/live/playback/sample_inputs.h"

#include <algorithm>
#include <numeric>

namespace lw {
namespace {

/// Moves on to the next point, with dimension 0 innermost.
void step_through(const Shape& shape, std::vector<int64_t>& point) {
    for (size_t d = 0; d < shape.size() && ++point[d] == shape[d].min + shape[d].extent; d++) {
        point[d] = shape[d].min;
    }
}

SharedArray array_for(size_t input, Type type, const Shape& shape, const Array* bound) {
    const auto array = std::make_shared<Array>(type, shape);
    std::vector<int64_t> point(shape.size());
    std::ranges::transform(shape, point.begin(), &Axis::min);
    for (int64_t offset = 0, count = array->count(); offset < count; offset++, step_through(shape, point)) {
        if (!bound) {
            const int64_t value = sample_value(input, point);
            array->set(offset, Scalar::from_int(type, type.is_bool() ? value / 5 : value));
            continue;
        }
        int64_t source = 0;
        for (int d = 0; d < bound->dimensions(); d++) {
            source += (point[d] - shape[d].min) * bound->stride(d);
        }
        array->set(offset, bound->get(source));
    }
    return array;
}

} // namespace

int64_t sample_value(size_t input, std::span<const int64_t> point) {
    const int64_t x = euclidean_mod(point.empty() ? 3 : point[0], 8);
    const int64_t y = euclidean_mod(point.size() < 2 ? 3 : point[1], 8);
    const int64_t from_middle = (std::abs(2 * x - 7) + std::abs(2 * y - 7)) / 2;
    // The right half is brighter, so that a picture that is turned or mirrored looks it.
    const int64_t diamond = 8 - from_middle + x / 4;
    const auto others = point.subspan(std::min<size_t>(point.size(), 2));
    return euclidean_mod(std::accumulate(others.begin(), others.end(), diamond + static_cast<int64_t>(input)), 10);
}

std::vector<SharedArray> playback_inputs(const Setup& setup, const Sizes& sizes) {
    std::vector<SharedArray> arrays;
    arrays.reserve(sizes.inputs.size());
    for (size_t input = 0; input < sizes.inputs.size(); input++) {
        const Type type = setup.parameters.inputs[input].type;
        arrays.push_back(array_for(input, type, sizes.inputs[input], setup.inputs[input].get()));
    }
    return arrays;
}

} // namespace lw
