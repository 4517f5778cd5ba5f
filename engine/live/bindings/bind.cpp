#include "engine/live/bindings/bind.h"

#include "engine/live/bindings/layout_choices.h"
#include "engine/live/bindings/numbers.h"
#include "engine/live/bindings/open_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

Parameters::GeneratorParam::Kind kind_of(GeneratorParamInfo::Kind kind) {
    using Kind = Parameters::GeneratorParam::Kind;
    switch (kind) {
    case GeneratorParamInfo::Kind::Bool:
        return Kind::Bool;
    case GeneratorParamInfo::Kind::Int:
        return Kind::Integer;
    case GeneratorParamInfo::Kind::Float:
        return Kind::Float;
    case GeneratorParamInfo::Kind::Choice:
        return Kind::Choice;
    default:
        return Kind::Text;
    }
}

std::vector<Parameters::GeneratorParam> describe_generator_params(const FrontResult& front) {
    std::vector<Parameters::GeneratorParam> params;
    params.reserve(front.generator_params.size());
    for (const GeneratorParamInfo& param : front.generator_params) {
        params.push_back({param.name, kind_of(param.kind), param.value, param.initial, param.min, param.max, param.span,
                          param.choices});
    }
    // Settings such as `input.type` are met in an order that depends on which are bound, and their rows must not jump.
    std::ranges::sort(params, {}, [](const Parameters::GeneratorParam& param) {
        return std::tie(param.span.file, param.span.begin, param.name);
    });
    return params;
}

SharedArray array_of_constant(const BufferInfo& constant) {
    Shape shape;
    for (const BufferInfo::Dimension& dimension : constant.dimensions) {
        shape.push_back({as_int(dimension.min).value(), as_int(dimension.extent).value()});
    }
    auto array = std::make_shared<Array>(constant.type, shape);
    std::ranges::copy(constant.contents, array->data());
    return array;
}

class Binder {
public:
    Binder(Program& program, const Request& request, InputStore& store)
        : program_(program), pipeline_(program.pipeline()), ir_(*pipeline_.ir), request_(request), store_(store),
          diagnostics_(program.front.diagnostics) {}

    Setup bind(Severity unknown_names, bool with_sizes) {
        report_unknown_names(unknown_names);
        setup_.parameters.generator_params = describe_generator_params(program_.front);
        for (const ScalarInput& scalar : pipeline_.scalar_inputs) {
            bind_scalar(scalar);
        }
        open_.layouts = bind_layouts(pipeline_, request_.bindings, setup_.scalars, diagnostics_);
        SizeProblem problem{pipeline_, *program_.lowered, setup_.scalars};
        for (const BufferInput& input : pipeline_.buffer_inputs) {
            problem.inputs.push_back(bind_input(input));
        }
        store_.keep_only(argument_names(pipeline_));
        if (with_sizes && !diagnostics_.has_errors()) {
            setup_.sizes = choose_sizes_and_values(problem, open_, request_.size, diagnostics_);
            setup_.scalars = problem.scalars;
        }
        report_open_scalars(problem);
        if (setup_.sizes) {
            check_layouts(pipeline_, request_.bindings, setup_.scalars, *setup_.sizes, diagnostics_);
            place_inputs();
        }
        if (diagnostics_.has_errors()) {
            setup_.sizes.reset();
        }
        describe_layouts(pipeline_, request_.bindings, setup_.scalars, setup_.parameters);
        describe_buffers();
        return std::move(setup_);
    }

private:
    const std::string* binding_of(const std::string& name) const {
        const auto other = other_names_.find(name);
        const auto found = request_.bindings.find(other == other_names_.end() ? name : other->second);
        return found == request_.bindings.end() ? nullptr : &found->second;
    }

    void place_inputs() {
        for (size_t input = 0; input < setup_.inputs.size(); input++) {
            const BufferInfo& buffer = ir_.buffers[pipeline_.buffer_inputs[input].buffer];
            const Shape& shape = setup_.sizes->inputs[input];
            SharedArray& array = setup_.inputs[input];
            try {
                if (const std::string* binding = binding_of(buffer.name); binding != nullptr && !array) {
                    array = store_.fitted(buffer.name, *binding, buffer.type, shape);
                } else if (array && array->shape() != shape) {
                    array = array->placed_at(shape);
                }
            } catch (const DataError& error) {
                diagnostics_.error(ir_.span(buffer.origin), "cannot bind '{}': {}", buffer.name, error.what());
            }
        }
    }

    void report_open_scalars(const SizeProblem& problem) {
        for (const size_t index : open_.scalars) {
            Parameters::ScalarParam& scalar = setup_.parameters.scalars[index];
            scalar.value = scalar.unbound = setup_.scalars[index];
            const std::string value = scalar.value.to_double() == 0
                                          ? "zero"
                                          : fmt::format("{}, since zero cannot run", to_binding(scalar.value));
            Diagnostic& warning = diagnostics_.warning(
                scalar.span, "'{}' has no value, estimate or default, so it is {}", scalar.name, value);
            if (decides_sizes(problem, index)) {
                warning.note({}, "it decides how much is read or computed, so bind it before you trust a time");
            }
        }
    }

    /// Says whether `name` is an output's `name_by_func`.
    bool take_as_name_of_output(const std::string& name) {
        for (const Output& output : pipeline_.outputs) {
            for (size_t value = 0; value < output.buffers.size(); value++) {
                const std::string& own = ir_.buffers[output.buffers[value]].name;
                if (binding_of(own) == nullptr && plain_name(name) == name_by_func(pipeline_, output, value)) {
                    other_names_[own] = name;
                    return true;
                }
            }
        }
        return false;
    }

    void report_unknown_names(Severity severity) {
        std::vector<std::string> names = argument_names(pipeline_);
        for (const GeneratorParamInfo& param : program_.front.generator_params) {
            names.push_back(param.name);
        }
        for (const auto& [name, value] : request_.bindings) {
            if (std::ranges::find(names, name) != names.end() || names_a_layout(pipeline_, name) ||
                take_as_name_of_output(name)) {
                continue;
            }
            std::string message = fmt::format("'{}' is not an input, output or parameter of this pipeline", name);
            if (std::ranges::count(names, name + ".0") > 0) {
                message = fmt::format("'{0}' is a Tuple, whose values are bound as '{0}.0', '{0}.1' and so on", name);
            } else if (std::ranges::count(names, name + "_0") > 0) {
                message = fmt::format("'{0}' is an array, whose members are bound as '{0}_0', '{0}_1' and so on", name);
            } else if (const std::optional<std::string> nearest = nearest_name(name, names)) {
                message += fmt::format("; did you mean '{}'?", *nearest);
            }
            diagnostics_.add({severity, {}, message}).note({}, "the names are {}", fmt::join(names, ", "));
        }
    }

    void bind_scalar(const ScalarInput& input) {
        const Variable& var = ir_[input.var];
        const Span span = ir_.span(var.origin);
        const std::optional<Scalar> stated = input.estimate ? input.estimate : input.initial;
        const Scalar unbound = within_range(input, stated.value_or(Scalar{}).cast_to(var.type));
        Scalar value = unbound;
        const std::string* binding = binding_of(var.name);
        if (binding != nullptr) {
            try {
                value = parse_scalar(var.type, *binding);
                require_in_range(input, value);
            } catch (const DataError& error) {
                diagnostics_.error(span, "cannot bind '{}': {}", var.name, error.what());
                value = unbound;
            }
        } else if (!stated) {
            open_.scalars.push_back(setup_.scalars.size());
        } else if (unbound != stated->cast_to(var.type) && (input.min || input.max)) {
            diagnostics_.warning(span, "'{}' is {}, since its {}, {}, lies outside its range", var.name,
                                 to_binding(unbound), input.estimate ? "estimate" : "default", to_binding(*stated));
        }
        setup_.scalars.push_back(value);
        setup_.parameters.scalars.push_back(
            {var.name, value, unbound, input.min, input.max, span, !stated, binding != nullptr});
    }

    static void require_in_range(const ScalarInput& input, Scalar value) {
        if (input.min && is_below(value, input.min->cast_to(value.type))) {
            throw DataError(fmt::format("{} is below its minimum, {}", to_binding(value), to_binding(*input.min)));
        }
        if (input.max && is_below(input.max->cast_to(value.type), value)) {
            throw DataError(fmt::format("{} is above its maximum, {}", to_binding(value), to_binding(*input.max)));
        }
        if ((input.min || input.max) && std::isnan(value.to_double())) {
            throw DataError("NaN lies outside its range");
        }
    }

    int64_t required_channels(const BufferInfo& buffer) const {
        for (const Constraint& constraint : constraints_of(pipeline_)) {
            if (buffer.dimensions.size() == 3 && is_bare(buffer.dimensions[2].extent, constraint.var)) {
                return Evaluator(ir_).integer(constraint.value).value_or(0);
            }
        }
        return 0;
    }

    std::optional<GivenInput> bind_input(const BufferInput& input) {
        SharedArray& array = setup_.inputs.emplace_back();
        const BufferInfo& buffer = ir_.buffers[input.buffer];
        const std::string* binding = binding_of(buffer.name);
        if (binding == nullptr && input.preset) {
            array = array_of_constant(ir_.buffers[input.preset]);
            return GivenInput{array->shape()};
        }
        if (binding == nullptr || is_made_to_fit(*binding)) {
            return std::nullopt;
        }
        const InputForm form{buffer.type, static_cast<int>(buffer.dimensions.size()),
                             estimate_of(input.estimates, 2).value_or(Axis{}).extent >= 3, required_channels(buffer)};
        try {
            const BoundInput bound = store_.bound(buffer.name, *binding, form);
            if (!bound.conversion.empty()) {
                diagnostics_.notice(ir_.span(buffer.origin), "to suit '{}', '{}' is converted {}", buffer.name,
                                    *binding, bound.conversion);
            }
            array = bound.array;
            return GivenInput{array->shape(), bound.suggests_size, true};
        } catch (const DataError& error) {
            diagnostics_.error(ir_.span(buffer.origin), "cannot bind '{}': {}", buffer.name, error.what());
            return std::nullopt;
        }
    }

    Parameters::Buffer describe(BufferId id, Shape shape) const {
        const BufferInfo& buffer = ir_.buffers[id];
        const std::string* binding = binding_of(buffer.name);
        return {buffer.name,
                buffer.type,
                static_cast<int>(buffer.dimensions.size()),
                std::move(shape),
                binding != nullptr ? *binding : "",
                ir_.span(buffer.origin)};
    }

    void describe_buffers() {
        const std::optional<Sizes>& sizes = setup_.sizes;
        for (size_t input = 0; input < pipeline_.buffer_inputs.size(); input++) {
            const Shape given = setup_.inputs[input] ? setup_.inputs[input]->shape() : Shape{};
            const BufferInput& declared = pipeline_.buffer_inputs[input];
            setup_.parameters.inputs.push_back(describe(declared.buffer, sizes ? sizes->inputs[input] : given));
            setup_.parameters.inputs.back().preset = declared.preset ? ir_.buffers[declared.preset].name : "";
        }
        for (size_t output = 0; output < pipeline_.outputs.size(); output++) {
            for (const BufferId buffer : pipeline_.outputs[output].buffers) {
                setup_.parameters.outputs.push_back(describe(buffer, sizes ? sizes->outputs[output] : Shape{}));
            }
        }
    }

    const Program& program_;
    const Pipeline& pipeline_;
    const Ir& ir_;
    const Request& request_;
    InputStore& store_;
    Diagnostics& diagnostics_;
    /// For an output that is bound by the name of its Func.
    std::map<std::string, std::string> other_names_;
    OpenValues open_;
    Setup setup_;
};

} // namespace

Setup bind_request(Program& program, const Request& request, InputStore& store, Severity unknown_names) {
    return Binder(program, request, store).bind(unknown_names, true);
}

Setup bind_values(Program& program, const Request& request, InputStore& store, Severity unknown_names) {
    return Binder(program, request, store).bind(unknown_names, false);
}

std::optional<Parameters> parameters_to_blame(const FrontResult& front) {
    for (const Diagnostic& diagnostic : front.diagnostics.all()) {
        if (diagnostic.severity == Severity::Error &&
            std::ranges::count(front.generator_params, diagnostic.span, &GeneratorParamInfo::span) > 0) {
            return Parameters{.generator_params = describe_generator_params(front)};
        }
    }
    return std::nullopt;
}

std::vector<Scalar> scalars_of(const Parameters& parameters) {
    std::vector<Scalar> scalars;
    std::ranges::transform(parameters.scalars, std::back_inserter(scalars), &Parameters::ScalarParam::value);
    add_interleavings(parameters, scalars);
    return scalars;
}

std::string plain_name(std::string name) {
    for (size_t at = name.find('$'); at != std::string::npos; at = name.find('$')) {
        name.erase(at, name.find_first_not_of("0123456789", at + 1) - at);
    }
    return name;
}

std::string name_by_func(const Pipeline& pipeline, const Output& output, size_t value) {
    const std::string func = plain_name(pipeline.funcs[output.func].name);
    return output.buffers.size() == 1 ? func : fmt::format("{}.{}", func, value);
}

std::vector<std::string> argument_names(const Pipeline& pipeline) {
    const Ir& ir = *pipeline.ir;
    std::vector<std::string> names;
    for (const BufferInfo& buffer : ir.buffers) {
        // The answers of an export's bounds query are an output too, but of no Func.
        if (buffer.kind == BufferKind::Input || (buffer.kind == BufferKind::Output && buffer.func)) {
            names.push_back(buffer.name);
        }
    }
    for (const ScalarInput& scalar : pipeline.scalar_inputs) {
        names.push_back(ir[scalar.var].name);
    }
    return names;
}

} // namespace lw
