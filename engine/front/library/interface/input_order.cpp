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
    inputs.reserve(pipeline.buffer_inputs.size() + pipeline.scalar_inputs.size());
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

std::vector<InputName> inputs_as_listed(Builder& builder, const CompiledSignature& signature,
                                        const std::vector<InputName>& all) {
    const Ir& ir = builder.ir();
    const auto name_of = [&](InputName input) {
        return input.buffer ? ir.buffers[input.buffer].name : ir[input.scalar].name;
    };
    std::vector<InputName> inputs;
    for (const std::string& name : signature.inputs) {
        if (const auto found = std::ranges::find(all, name, name_of); found != all.end()) {
            inputs.push_back(*found);
        } else {
            builder.warn(signature.span,
                         fmt::format("'{}' is no ImageParam or Param, so an exported function does not take it", name));
        }
    }
    return inputs;
}

/// Those that a run needs. Halide refuses a list that lacks one, and here they are added to it.
std::vector<InputName> needed_among(const Pipeline& pipeline, std::vector<InputName> inputs) {
    std::vector<FuncId> outputs;
    std::ranges::transform(pipeline.outputs, std::back_inserter(outputs), &Output::func);
    const Needs needs = needs_of(pipeline, outputs, pipeline.preconditions);
    std::erase_if(inputs, [&](InputName input) {
        return input.buffer ? !needs.buffers.contains(input.buffer) : !needs.scalars.contains(input.scalar);
    });
    return inputs;
}

} // namespace

std::vector<InputName> order_of_inputs(Builder& builder) {
    std::vector<InputName> order;
    std::vector<InputName> others = inputs_as_made(builder.pipeline);
    if (builder.program.is_in_generator) {
        order = inputs_of_ports(builder);
    } else if (builder.program.signature) {
        order = inputs_as_listed(builder, *builder.program.signature, others);
        others = needed_among(builder.pipeline, std::move(others));
    }
    order.insert(order.end(), others.begin(), others.end());
    std::set<std::pair<BufferId, VarId>> taken;
    std::erase_if(order, [&](InputName input) { return !taken.emplace(input.buffer, input.scalar).second; });
    return order;
}

} // namespace lw::front
