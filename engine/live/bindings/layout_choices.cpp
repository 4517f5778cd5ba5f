#include "engine/live/bindings/layout_choices.h"

#include <algorithm>

namespace lw {
namespace {

constexpr const char* planar_word = "planar";
constexpr const char* interleaved_word = "interleaved";

std::string layout_name(const std::string& buffer) {
    return buffer + ".layout";
}

bool is_interleaved(const Pipeline& pipeline, std::span<const Scalar> scalars, size_t argument) {
    return std::ranges::count(scalars.subspan(pipeline.scalar_inputs.size()), interleaving_of(argument)) > 0;
}

} // namespace

bool names_a_layout(const Pipeline& pipeline, const std::string& name) {
    return std::ranges::any_of(argument_buffers(pipeline),
                               [&](BufferId buffer) { return layout_name(pipeline.ir->buffers[buffer].name) == name; });
}

std::vector<size_t> bind_layouts(const Pipeline& pipeline, const Bindings& bindings, std::vector<Scalar>& scalars,
                                 Diagnostics& diagnostics) {
    const std::vector<BufferId> buffers = argument_buffers(pipeline);
    std::vector<size_t> open;
    for (size_t argument = 0; argument < buffers.size(); argument++) {
        const BufferInfo& buffer = pipeline.ir->buffers[buffers[argument]];
        const auto bound = bindings.find(layout_name(buffer.name));
        const bool is_open = has_open_layout(pipeline, buffers[argument]);
        if (bound == bindings.end()) {
            open.insert(open.end(), is_open ? 1 : 0, argument);
        } else if (bound->second != planar_word && bound->second != interleaved_word) {
            diagnostics.error(pipeline.ir->span(buffer.origin), "'{}' takes {} or {}, not '{}'", bound->first,
                              planar_word, interleaved_word, bound->second);
        } else if (is_open && bound->second == interleaved_word) {
            scalars.push_back(interleaving_of(argument));
        }
    }
    return open;
}

void check_layouts(const Pipeline& pipeline, const Bindings& bindings, std::span<const Scalar> scalars,
                   const Sizes& sizes, Diagnostics& diagnostics) {
    const std::vector<BufferId> buffers = argument_buffers(pipeline);
    for (size_t argument = 0; argument < buffers.size(); argument++) {
        const BufferInfo& buffer = pipeline.ir->buffers[buffers[argument]];
        const Span span = pipeline.ir->span(buffer.origin);
        const auto bound = bindings.find(layout_name(buffer.name));
        if (bound == bindings.end() && is_interleaved(pipeline, scalars, argument)) {
            diagnostics.notice(span, "'{}' is interleaved, since planar data cannot run", buffer.name);
        }
        if (bound == bindings.end() || has_open_layout(pipeline, buffers[argument])) {
            continue;
        }
        Evaluator values = evaluator_for(pipeline, scalars, sizes);
        const std::vector<Buffer::Dimension> layout = layout_of(buffer, values);
        const bool must_interleave = layout.size() >= 3 && std::abs(layout[2].stride) < std::abs(layout[0].stride);
        if (must_interleave == (bound->second == interleaved_word)) {
            continue;
        }
        // A warning, since in the window the binding outlives the constraint that was edited away, and has no row.
        Diagnostic& warning =
            diagnostics.warning(span, "'{}' cannot be {}, so that is ignored", buffer.name, bound->second);
        if (layout.size() < 3) {
            warning.note({}, "it has no dimension 2 for channels");
        } else {
            warning.note({}, "its strides are fixed; {}.dim(0).set_stride(Expr()) frees the one that is 1 by default",
                         buffer.name);
        }
    }
}

void describe_layouts(const Pipeline& pipeline, const Bindings& bindings, std::span<const Scalar> scalars,
                      Parameters& parameters) {
    const std::vector<BufferId> buffers = argument_buffers(pipeline);
    for (size_t argument = 0; argument < buffers.size(); argument++) {
        if (!has_open_layout(pipeline, buffers[argument])) {
            continue;
        }
        const BufferInfo& buffer = pipeline.ir->buffers[buffers[argument]];
        const std::string name = layout_name(buffer.name);
        const char* value = is_interleaved(pipeline, scalars, argument) ? interleaved_word : planar_word;
        parameters.generator_params.push_back({.name = name,
                                               .kind = Parameters::GeneratorParam::Kind::Choice,
                                               .value = value,
                                               .unbound = bindings.contains(name) ? planar_word : value,
                                               .span = pipeline.ir->span(buffer.origin),
                                               .choices = {planar_word, interleaved_word}});
    }
}

void add_interleavings(const Parameters& parameters, std::vector<Scalar>& scalars) {
    size_t argument = 0;
    for (const auto* buffers : {&parameters.inputs, &parameters.outputs}) {
        for (const Parameters::Buffer& buffer : *buffers) {
            const auto asks_for_it = [&](const Parameters::GeneratorParam& setting) {
                return setting.name == layout_name(buffer.name) && setting.value == interleaved_word;
            };
            if (std::ranges::any_of(parameters.generator_params, asks_for_it)) {
                scalars.push_back(interleaving_of(argument));
            }
            argument++;
        }
    }
}

} // namespace lw
