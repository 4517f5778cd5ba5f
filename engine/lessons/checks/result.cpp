#include "engine/base/cancel.h"
#include "engine/lessons/checks/checks.h"
#include "engine/live/bindings/layout.h"
#include "engine/runtime/comparison.h"

#include <algorithm>

namespace lw::grading {
namespace {

/// Where each cell of a grid lies in an array, or -1 if it lies outside.
std::vector<int64_t> offsets_in(const Array& array, const Trace::Grid& grid) {
    std::vector<int64_t> offsets{0};
    for (int d = 0; d < array.dimensions(); d++) {
        const Axis axis = array.shape()[d];
        const int64_t stride = array.stride(d);
        const std::vector<int64_t> inner = std::exchange(offsets, {});
        offsets.reserve(inner.size() * grid.dimensions[d].extent);
        for (int64_t step = 0; step < grid.dimensions[d].extent; step++) {
            const int64_t index = grid.dimensions[d].min + step - axis.min;
            for (const int64_t offset : inner) {
                offsets.push_back(offset < 0 || index < 0 || index >= axis.extent ? -1 : offset + index * stride);
            }
        }
    }
    return offsets;
}

/// An input as the run saw it, or an output as the run left it. What it never touched is zero.
SharedArray traced_array(const Trace& trace, BufferId buffer, const Parameters::Buffer& parameter) {
    auto array = std::make_shared<Array>(parameter.type, parameter.shape);
    const auto grid = std::ranges::find(trace.grids, buffer, &Trace::Grid::buffer);
    if (grid == trace.grids.end()) {
        return array;
    }
    const std::vector<int64_t> offsets = offsets_in(*array, *grid);
    const auto set = [&](int64_t cell, int64_t payload) {
        if (cell >= 0 && cell < std::ssize(offsets) && offsets[cell] >= 0) {
            array->set(offsets[cell], {grid->type, payload});
        }
    };
    for (int64_t cell = 0; cell < std::ssize(grid->given); cell++) {
        set(cell, grid->given[cell]);
    }
    for (const Trace::Event& event : trace.events) {
        if (event.tail != Trace::Tail::Guarded) {
            set(event.cell.index - grid->first.index, event.value);
        }
    }
    return array;
}

} // namespace

std::string result_difference(const Playback& playback, const std::stop_token& stop) {
    const Pipeline& pipeline = *playback.lowered->pipeline;
    const Parameters& parameters = playback.lowered->parameters;
    const Trace& trace = playback.replay->trace();
    std::vector<Scalar> scalars;
    std::vector<SharedArray> inputs;
    std::vector<SharedArray> outputs;
    std::ranges::transform(parameters.scalars, std::back_inserter(scalars), &Parameters::ScalarParam::value);
    inputs.reserve(pipeline.buffer_inputs.size());
    for (const BufferInput& input : pipeline.buffer_inputs) {
        inputs.push_back(traced_array(trace, input.buffer, parameters.inputs[inputs.size()]));
    }
    for (const Output& output : pipeline.outputs) {
        for (const BufferId buffer : output.buffers) {
            outputs.push_back(traced_array(trace, buffer, parameters.outputs[outputs.size()]));
        }
    }
    const LaidOut laid_out(pipeline, scalars, inputs, outputs);
    try {
        const Comparison comparison =
            compare_with_reference(pipeline, laid_out.arguments(), {.now_and_then = [&] { throw_if_stopped(stop); }});
        // Where the algorithm's own arithmetic overflows, no result is wrong.
        return comparison.first && !comparison.overflowed ? to_string(pipeline, *comparison.first) + "." : "";
    } catch (const OverBudget& error) {
        return fmt::format("The result cannot be checked: {}.", error.what());
    } catch (const RequirementFailed& error) {
        return fmt::format("The algorithm stops at a requirement: {}.", error.what());
    }
}

} // namespace lw::grading
