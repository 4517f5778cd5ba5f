#include "engine/front/library/interface/input_order.h"

#include "engine/front/library/interface/interface.h"

#include <algorithm>

namespace lw::front {
namespace {

std::vector<InputName> inputs_of_ports(Builder& builder) {
    const Pipeline& pipeline = builder.pipeline;
    std::vector<InputName> inputs;
    for (const Port& port : builder.interface().ports) {
        for (const int32_t member : port.members) {
            if (port.role == Port::Role::BufferInput) {
                inputs.push_back({.buffer = pipeline.buffer_inputs[member].buffer});
            } else if (port.role == Port::Role::ScalarInput) {
                inputs.push_back({.scalar = pipeline.scalar_inputs[member].var});
            }
        }
    }
    return inputs;
}

std::vector<InputName> inputs_as_made(const Pipeline& pipeline) {
    const Ir& ir = *pipeline.ir;
    std::vector<InputName> inputs;
    for (const BufferInput& input : pipeline.buffer_inputs) {
        inputs.push_back({.buffer = input.buffer});
    }
    for (const ScalarInput& input : pipeline.scalar_inputs) {
        inputs.push_back({.scalar = input.var});
    }
    std::ranges::stable_sort(inputs, {}, [&](InputName input) {
        return input.buffer ? ir.buffers[input.buffer].origin : ir[input.scalar].origin;
    });
    return inputs;
}

} // namespace

std::vector<InputName> order_of_inputs(Builder& builder) {
    std::vector<InputName> order =
        builder.program.is_in_generator ? inputs_of_ports(builder) : std::vector<InputName>();
    std::set<std::pair<BufferId, VarId>> taken;
    for (const InputName input : order) {
        taken.emplace(input.buffer, input.scalar);
    }
    std::ranges::copy_if(inputs_as_made(builder.pipeline), std::back_inserter(order),
                         [&](InputName input) { return !taken.contains({input.buffer, input.scalar}); });
    return order;
}

} // namespace lw::front
