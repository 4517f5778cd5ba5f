#include "engine/export/code/driver/argument_facts.h"

#include "engine/backend/source/c/names.h"
#include "engine/live/bindings/bind.h"
#include "engine/live/bindings/made_inputs.h"
#include "engine/live/bindings/numbers.h"
#include "engine/live/sizes/couplings.h"
#include "engine/live/sizes/default_sizes.h"
#include "engine/live/sizes/output_proposals.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw {
namespace {

/// The rules for sizes are probed at this extent, and again with one extent doubled.
constexpr int64_t probed_size = 3 << 12;
constexpr size_t preset_bytes_in_a_line = 24;

std::string as_extents(const Shape& shape) {
    std::vector<std::string> entries;
    for (const Axis& axis : shape) {
        entries.push_back(axis.min == 0 ? std::to_string(axis.extent) : fmt::format("{}:{}", axis.min, axis.extent));
    }
    return fmt::to_string(fmt::join(entries, ","));
}

/// What `run` would do with no other bindings than the export's scalars. Its notices are for the program to give.
Setup usual_setup(const Subject& subject) {
    Program& program = subject.program;
    Request request;
    for (const ScalarInput& scalar : program.pipeline().scalar_inputs) {
        const auto bound = subject.document.bindings.find((*program.pipeline().ir)[scalar.var].name);
        if (bound != subject.document.bindings.end()) {
            request.bindings.insert(*bound);
        }
    }
    InputStore store({}, {});
    Diagnostics kept = std::exchange(program.front.diagnostics, {});
    Setup setup = bind_request(program, request, store, Severity::Notice);
    const Diagnostics of_binding = std::exchange(program.front.diagnostics, std::move(kept));
    for (const Diagnostic& diagnostic : of_binding.all()) {
        const auto is_its_binding = [&](const Parameters::ScalarParam& scalar) {
            return scalar.is_bound && scalar.span == diagnostic.span;
        };
        if (diagnostic.severity == Severity::Error && std::ranges::any_of(setup.parameters.scalars, is_its_binding)) {
            program.front.diagnostics.add(diagnostic);
        }
    }
    return setup;
}

class FactWriter {
public:
    explicit FactWriter(const Subject& subject)
        : subject_(subject), pipeline_(subject.program.pipeline()), setup_(usual_setup(subject)),
          problem_{pipeline_, *subject.program.lowered, setup_.scalars} {
        problem_.inputs.resize(pipeline_.buffer_inputs.size());
        usual_ = setup_.sizes ? *setup_.sizes : proposed_sizes();
    }

    std::string write() const {
        std::string text = fmt::format("enum {{ lw_argument_count = {} }};\n\n"
                                       "static const lw_facts lw_argument_facts[lw_argument_count] = {{\n",
                                       subject_.parameters.size());
        for (int number = 0; const Parameter& parameter : subject_.parameters) {
            text += row_of(parameter, number++);
        }
        text += "};\n\nstatic const lw_link lw_links[] = {\n";
        for (size_t input = 0; input < usual_.inputs.size(); input++) {
            text += links_from_data(input);
        }
        text += links_from_outputs() + "    {-1, 0, 0, 0, 0, 0, false},\n};\n\n";
        text += "/* Each name, and its value. */\nstatic const char* const lw_generator_params[] = {";
        for (const GeneratorParamInfo& param : subject_.program.front.generator_params) {
            text += fmt::format("{}, {}, ", source::c_string(param.name), source::c_string(param.value));
        }
        return text + "NULL};\n";
    }

private:
    struct Row {
        std::string alias = "NULL";
        int leader = 0;
        std::string usual;
        bool is_stated = false;
        std::string_view layout = "lw_fixed";
        uint64_t noise_seed = 0;
        std::string preset = "NULL";
    };

    Sizes proposed_sizes() const {
        Sizes sizes;
        for (const SizeProposal& proposal : propose_outputs(problem_, {})) {
            sizes.outputs.push_back(proposal.shape);
        }
        for (size_t input = 0; input < problem_.inputs.size(); input++) {
            sizes.inputs.push_back(guessed_shape(problem_, input, sizes.outputs));
        }
        return sizes;
    }

    std::string row_of(const Parameter& parameter, int number) const {
        Row row{.leader = number};
        if (parameter.kind == Parameter::Kind::Scalar) {
            describe_scalar(parameter.scalar, row);
        } else if (parameter.is_buffer()) {
            describe_input(parameter.buffer, row);
            describe_output(parameter.buffer, row);
            row.layout = layout_name(parameter.buffer);
        }
        return fmt::format("    {{{}, {}, {}, {}, {}, UINT64_C({:#x}), {}}},\n", row.alias, row.leader,
                           source::c_string(row.usual), row.is_stated, row.layout, row.noise_seed, row.preset);
    }

    void describe_scalar(const ScalarInput& scalar, Row& row) const {
        const auto found = std::ranges::find(pipeline_.scalar_inputs, scalar.var, &ScalarInput::var);
        const bool is_used = found != pipeline_.scalar_inputs.end();
        const Scalar stated = scalar.estimate.value_or(scalar.initial.value_or(Scalar{}));
        row.usual = to_binding(is_used ? setup_.scalars[found - pipeline_.scalar_inputs.begin()]
                                       : stated.cast_to((*pipeline_.ir)[scalar.var].type));
        row.is_stated =
            scalar.estimate || scalar.initial || subject_.document.bindings.contains((*pipeline_.ir)[scalar.var].name);
    }

    /// Also for an input that the function takes, though the pipeline does not know it.
    void describe_input(BufferId buffer, Row& row) const {
        const BufferInfo& info = pipeline_.ir->buffers[buffer];
        const auto found = std::ranges::find(pipeline_.buffer_inputs, buffer, &BufferInput::buffer);
        const bool is_used = found != pipeline_.buffer_inputs.end();
        row.noise_seed = info.kind == BufferKind::Input ? noise_seed(info.name) : 0;
        row.usual = as_extents(is_used ? usual_.inputs[found - pipeline_.buffer_inputs.begin()]
                                       : Shape(info.dimensions.size(), Axis{0, 1}));
        if (const SharedArray preset = is_used ? setup_.inputs[found - pipeline_.buffer_inputs.begin()] : nullptr) {
            const std::string_view bytes(reinterpret_cast<const char*>(preset->data()), preset->bytes());
            row.usual = as_extents(preset->shape());
            row.preset = "\"\"";
            for (size_t at = 0; at < bytes.size(); at += preset_bytes_in_a_line) {
                row.preset += "\n     " + source::c_string(bytes.substr(at, preset_bytes_in_a_line));
            }
        }
    }

    void describe_output(BufferId buffer, Row& row) const {
        for (size_t index = 0; index < pipeline_.outputs.size(); index++) {
            const Output& output = pipeline_.outputs[index];
            const auto value = std::ranges::find(output.buffers, buffer);
            if (value == output.buffers.end()) {
                continue;
            }
            row.alias = source::c_string(name_by_func(pipeline_, output, value - output.buffers.begin()));
            row.leader = number_of_output(index);
            row.usual = as_extents(usual_.outputs[index]);
            row.is_stated = output.realized.size() == usual_.outputs[index].size();
        }
    }

    std::string_view layout_name(BufferId buffer) const {
        const std::vector<BufferId> buffers = argument_buffers(pipeline_);
        const auto place = std::ranges::find(buffers, buffer);
        if (place == buffers.end() || !has_open_layout(pipeline_, buffer)) {
            return "lw_fixed";
        }
        const auto interleavings = std::span(setup_.scalars).subspan(pipeline_.scalar_inputs.size());
        return std::ranges::count(interleavings, interleaving_of(place - buffers.begin())) > 0 ? "lw_interleaved"
                                                                                               : "lw_planar";
    }

    int number_of_output(size_t output) const {
        return argument_number(subject_, pipeline_.outputs[output].buffers[0]);
    }
    int number_of_input(size_t input) const { return argument_number(subject_, pipeline_.buffer_inputs[input].buffer); }

    std::vector<SizeProposal> proposals_for(size_t input, const Shape& data) const {
        SizeProblem problem = problem_;
        problem.inputs[input] = GivenInput{data};
        return propose_outputs(problem, {});
    }

    int rank_of(OutputAxis place, InputAxis axis) const {
        const std::optional<Axis> estimate = estimate_of(pipeline_.outputs[place.output].estimates, place.dimension);
        if (estimate && estimate == estimate_of(pipeline_, axis)) {
            return 2;
        }
        return couplings_of(problem_).find(place, axis.input) != nullptr ? 1 : 0;
    }

    std::string links_from_data(size_t input) const {
        couplings_of(problem_);
        // A min of one shows where an output takes the data's. Channels that come first are known by being few.
        Shape data(usual_.inputs[input].size(), Axis{1, probed_size});
        if (data.size() == 3 && usual_.inputs[input][0].extent <= 4) {
            data[0].extent = 2;
        }
        const std::vector<SizeProposal> before = proposals_for(input, data);
        std::string text;
        for (size_t from = 0; number_of_input(input) >= 0 && from < data.size(); from++) {
            Shape doubled = data;
            doubled[from].extent *= 2;
            const std::vector<SizeProposal> after = proposals_for(input, doubled);
            for (const OutputAxis place : output_axes()) {
                const Axis axis = after[place.output].shape[place.dimension];
                const int64_t growth = axis.extent - before[place.output].shape[place.dimension].extent;
                if (growth > 0) {
                    text += fmt::format("    {{{}, {}, {}, {}, {}, {}, {}}},\n", number_of_output(place.output),
                                        place.dimension, number_of_input(input), from,
                                        static_cast<double>(growth) / static_cast<double>(data[from].extent),
                                        rank_of(place, {input, from}), axis.min == 1);
                }
            }
        }
        return text;
    }

    std::string links_from_outputs() const {
        std::string text;
        for (const OutputAxis from : output_axes()) {
            std::vector<Shape> outputs = usual_.outputs;
            outputs[from.output][from.dimension].extent = probed_size;
            std::vector<Shape> doubled = outputs;
            doubled[from.output][from.dimension].extent *= 2;
            for (size_t input = 0; input < usual_.inputs.size(); input++) {
                const Shape before = guessed_shape(problem_, input, outputs);
                const Shape after = guessed_shape(problem_, input, doubled);
                for (size_t d = 0; number_of_input(input) >= 0 && d < after.size(); d++) {
                    if (const int64_t growth = after[d].extent - before[d].extent; growth > 0) {
                        text += fmt::format("    {{{}, {}, {}, {}, {}, 0, false}},\n", number_of_input(input), d,
                                            number_of_output(from.output), from.dimension,
                                            static_cast<double>(growth) / probed_size);
                    }
                }
            }
        }
        return text;
    }

    std::vector<OutputAxis> output_axes() const {
        std::vector<OutputAxis> axes;
        for (size_t output = 0; output < usual_.outputs.size(); output++) {
            for (size_t d = 0; d < usual_.outputs[output].size(); d++) {
                axes.push_back({output, d});
            }
        }
        return axes;
    }

    const Subject& subject_;
    const Pipeline& pipeline_;
    Setup setup_;
    SizeProblem problem_;
    Sizes usual_;
};

} // namespace

std::string argument_facts(const Subject& subject) {
    return FactWriter(subject).write();
}

int argument_number(const Subject& subject, BufferId buffer) {
    const auto found = std::ranges::find(subject.parameters, buffer, &Parameter::buffer);
    return found == subject.parameters.end() ? -1 : static_cast<int>(found - subject.parameters.begin());
}

} // namespace lw
