#include "engine/lessons/checks/interface_match.h"

#include "engine/analysis/figures.h"
#include "engine/live/bindings/numbers.h"
#include "engine/live/readings/counts_of.h"

#include <algorithm>

namespace lw::grading {
namespace {

/// In words, by name: `uint8 in 2 dimensions`.
std::map<std::string, std::string> inputs_of(const Pipeline& pipeline) {
    std::map<std::string, std::string> inputs;
    for (const BufferInput& input : pipeline.buffer_inputs) {
        const BufferInfo& buffer = pipeline.ir->buffers[input.buffer];
        inputs[buffer.name] =
            fmt::format("{} in {}", to_string(buffer.type), count_text(std::ssize(buffer.dimensions), "dimension"));
    }
    for (const ScalarInput& input : pipeline.scalar_inputs) {
        const Variable& var = (*pipeline.ir)[input.var];
        const Scalar value = input.estimate.value_or(input.initial.value_or(Scalar{})).cast_to(var.type);
        inputs[var.name] = fmt::format("the {} {}", to_string(var.type), to_binding(value));
    }
    return inputs;
}

std::string preset_difference(const Pipeline& start, const Pipeline& own) {
    for (const BufferInput& wanted : start.buffer_inputs) {
        const std::string& name = start.ir->buffers[wanted.buffer].name;
        for (const BufferInput& found : own.buffer_inputs) {
            const bool is_same = wanted.preset && found.preset
                                     ? are_same_data(start.ir->buffers[wanted.preset], own.ir->buffers[found.preset])
                                     : !wanted.preset && !found.preset;
            if (own.ir->buffers[found.buffer].name == name && !is_same) {
                return fmt::format("The input '{}' is set to other data than in the starting text.", name);
            }
        }
    }
    return {};
}

} // namespace

std::string interface_difference(const Pipeline& start, const Pipeline& own) {
    std::map<std::string, std::string> found = inputs_of(own);
    for (const auto& [name, wanted] : inputs_of(start)) {
        const auto input = found.extract(name);
        if (!input) {
            return fmt::format("The starting text has the input '{}', and this text does not.", name);
        }
        if (input.mapped() != wanted) {
            return fmt::format("The input '{}' is {}, where the starting text has {}.", name, input.mapped(), wanted);
        }
    }
    if (!found.empty()) {
        return fmt::format("This text has the input '{}', and the starting text does not.", found.begin()->first);
    }
    return preset_difference(start, own);
}

bool are_same_data(const BufferInfo& a, const BufferInfo& b) {
    if (a.kind != b.kind || a.type != b.type) {
        return false;
    }
    const auto layout = [](const BufferInfo::Dimension& dimension) {
        return std::tuple(as_int(dimension.min), as_int(dimension.extent), as_int(dimension.stride));
    };
    return a.kind == BufferKind::Constant
               ? a.contents == b.contents && std::ranges::equal(a.dimensions, b.dimensions, {}, layout, layout)
               : a.name == b.name;
}

std::string size_difference(const LoweredResult& start, const LoweredResult& own, const AlgorithmMatch& match) {
    for (size_t index = 0; index < start.parameters.outputs.size(); index++) {
        const Parameters::Buffer& output = own.parameters.outputs.at(index);
        if (const Shape& wanted = start.parameters.outputs[index].shape; output.shape != wanted) {
            return fmt::format("the task is checked with '{}' at {}, but this text makes it {}", output.name,
                               to_string(wanted), to_string(output.shape));
        }
    }
    Evaluator wanted = values_of(start);
    Evaluator found = values_of(own);
    for (const auto& [start_var, own_var] : match.shapes) {
        const Scalar wanted_value = wanted.value_of_variable(start_var).value();
        if (const Scalar value = found.value_of_variable(own_var).value(); value != wanted_value) {
            return fmt::format(
                "the task is checked with {} = {}, but an estimate or constraint of this text makes it {}",
                (*own.pipeline->ir)[own_var].name, to_binding(wanted_value), to_binding(value));
        }
    }
    return {};
}

} // namespace lw::grading
