// Inputs and outputs, their shapes and their estimates.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"
#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw::front {
namespace {

constexpr int64_t most_buffer_dimensions = 16;

const HostType* buffer_type(const TypeRequest& r) {
    const HostType* element = r.arguments.empty() ? plain_type(Kind::Void) : r.type_at(0);
    if (!element->is(Kind::Number) && !element->is(Kind::Void)) {
        throw Rejection(r.span, "a Buffer holds numbers, not '{}'", element->name);
    }
    const int64_t dimensions = r.arguments.size() > 1 ? r.arguments[1].number : -1;
    const std::string name = dimensions < 0 ? fmt::format("Buffer<{}>", element->name)
                                            : fmt::format("Buffer<{}, {}>", element->name, dimensions);
    return r.types.intern(
        {.kind = Kind::Buffer, .name = name, .arguments = {element}, .length = dimensions, .owners = {"Buffer"}});
}

/// `Input<held>` and its kin.
const HostType* holder_type(const TypeRequest& r, Kind kind, std::vector<std::string_view> owners) {
    const HostType* held = r.type_at(0);
    const bool is_buffer = held->is(Kind::Buffer) && !held->arguments.empty();
    const std::string name = fmt::format("{}<{}>", r.entry.name, held->name);
    const bool is_supported =
        kind == Kind::Param ? held->is(Kind::Number) : is_buffer || held->is(Kind::Func) || held->is(Kind::Number);
    if (!is_supported) {
        throw unsupported(r.span, fmt::format("'{}'", name));
    }
    return r.types.intern({.kind = kind,
                           .name = name,
                           .arguments = {is_buffer ? held->element() : held},
                           .length = held->is(Kind::Number) ? 0 : held->length,
                           .owners = std::move(owners)});
}

const HostType* input_type(const TypeRequest& r) {
    return r.type_at(0)->is(Kind::Buffer)
               ? holder_type(r, Kind::ImageParam, {"InputBuffer", "ImageParam", "OutputImageParam"})
               : holder_type(r, Kind::Param, {"InputScalar", "Param"});
}

const HostType* output_type(const TypeRequest& r) {
    return holder_type(r, Kind::Output, {"Output", "Func", "Stage", "OutputImageParam"});
}

/// From the template's arguments and the constructor's, which must agree.
Signature declared_signature(const Call& c) {
    Signature signature;
    if (!c.type->arguments.empty() && c.type->element()->is(Kind::Number)) {
        signature.types = {c.type->element()->number};
    }
    int64_t dimensions = c.type->length;
    for (const Value& arg : c.args) {
        const bool is_type = arg.kind() == Kind::Type;
        if (!is_type && arg.kind() != Kind::Number) {
            continue;
        }
        if (is_type ? !signature.types.empty() && signature.types[0] != arg->number.type
                    : arg->number.payload < 0 || (dimensions >= 0 && dimensions != arg->number.payload)) {
            throw Rejection(arg.span, "this does not agree with the type '{}'", c.type->name);
        }
        signature.types = is_type ? std::vector{arg->number.type} : signature.types;
        dimensions = is_type ? dimensions : arg->number.payload;
    }
    if (dimensions > most_buffer_dimensions) {
        throw Rejection(c.span, "a buffer has at most {} dimensions", most_buffer_dimensions);
    }
    signature.dimensions = dimensions < 0 ? std::nullopt : std::optional(static_cast<int>(dimensions));
    return signature;
}

const Value* name_argument(const Call& c) {
    const auto found = std::ranges::find_if(c.args, [](const Value& arg) { return arg->type->is_textual(); });
    if (found != c.args.end() && ((*found)->text.empty() || (*found)->text.size() > 200)) {
        throw Rejection(found->span, "the name of an input or output has from 1 to 200 characters");
    }
    return found == c.args.end() ? nullptr : &*found;
}

Value give_input(const Call& c, size_t index) {
    Value input = c.give_handle(c.type, static_cast<int32_t>(index));
    c.interpreter.spend(c.span, 1000);
    if (!name_argument(c)) {
        c.builder.await_name(*input.object);
    }
    return input;
}

Value make_buffer_input(Call& c) {
    const Signature signature = declared_signature(c);
    std::vector<BufferInput>& inputs = c.builder.pipeline.buffer_inputs;
    const std::string name = name_argument(c) ? (*name_argument(c))->text : fmt::format("image{}", inputs.size());
    if (signature.types.empty() || !signature.dimensions) {
        throw Rejection(c.span, "the input '{}' has no {}, and giving one from outside is not supported yet", name,
                        !signature.types.empty() ? "number of dimensions" : "type")
            .note({}, "declare it as, for example, Input<Buffer<float, 2>>");
    }
    const BufferId buffer = c.builder.ir().add_external(name, signature.types[0], *signature.dimensions,
                                                        BufferKind::Input, c.builder.origin(c.span));
    inputs.push_back({buffer, Estimates(*signature.dimensions)});
    return give_input(c, inputs.size() - 1);
}

/// The numbers among the arguments are its value, and then its least and greatest.
Value make_scalar_input(Call& c) {
    std::vector<ScalarInput>& inputs = c.builder.pipeline.scalar_inputs;
    const size_t first = name_argument(c) ? 1 : 0;
    const auto number = [&](size_t i) {
        return c.has(first + i) ? std::optional(c.args[first + i]->number) : std::nullopt;
    };
    const VarId var =
        c.builder.ir().add(Variable{.name = first == 1 ? c.text(0) : fmt::format("param{}", inputs.size()),
                                    .type = c.type->element()->number,
                                    .role = VarRole::Scalar,
                                    .origin = c.builder.origin(c.span)});
    inputs.push_back({.var = var, .initial = number(0), .min = number(1), .max = number(2)});
    return give_input(c, inputs.size() - 1);
}

Value make_output(Call& c) {
    const Signature signature = declared_signature(c);
    const std::string& name = (*name_argument(c))->text;
    const FuncId func = c.builder.algorithm.add_func(name, c.builder.origin(c.span), signature);
    c.builder.outputs.push_back({name, func, signature, c.span});
    return c.give_handle(c.type, static_cast<int32_t>(c.builder.outputs.size() - 1));
}

ScalarInput& own_scalar(const Call& c) {
    return c.builder.pipeline.scalar_inputs[c.self->index];
}

/// An undefined Expr gives nothing.
std::optional<Scalar> constant_limit(const Call& c, size_t index) {
    const Value& value = c.args[index];
    if (!value->expr) {
        return std::nullopt;
    }
    const Expr e = simplify(value->expr);
    if (e->op != Op::Constant) {
        throw unsupported(value.span, "a limit that is not a constant");
    }
    return e->scalar().cast_to(c.type->element()->number);
}

template <std::optional<Scalar> ScalarInput::* field>
Value set_scalar(Call& c) {
    own_scalar(c).*field = c.args[0].kind() == Kind::Expr ? constant_limit(c, 0) : c.args[0]->number;
    return c.give_nothing();
}

Value set_scalar_range(Call& c) {
    own_scalar(c).min = constant_limit(c, 0);
    own_scalar(c).max = constant_limit(c, 1);
    return c.give_nothing();
}

const BufferInfo& info_of(const Call& c, const Value& buffer) {
    return c.builder.ir().buffers[c.builder.buffer_of(buffer)];
}

const BufferInfo::Dimension& dimension_of(const Call& c, const Value& buffer, int64_t index) {
    const BufferInfo& info = info_of(c, buffer);
    if (index < 0 || index >= std::ssize(info.dimensions)) {
        throw Rejection(c.name_span, "'{}' has {} dimensions, so it has no dimension {}", info.name,
                        info.dimensions.size(), index);
    }
    return info.dimensions[index];
}

/// The input or output itself, or the one that a Dimension belongs to.
Value whole_buffer(const Call& c) {
    return c.self.kind() == Kind::Dimension ? c.self.part(0, c.self.span) : c.self;
}

Value give_dimension(Call& c) {
    dimension_of(c, whole_buffer(c), c.integer(0));
    Value dimension = c.give_handle(plain_type(Kind::Dimension), static_cast<int32_t>(c.integer(0)));
    dimension->parts = {c.interpreter.own(whole_buffer(c))};
    return dimension;
}

enum class Measure : uint8_t { Min, Max, Extent, Stride };

/// A negative `dimension` stands for that of the Dimension that it is called on.
template <Measure measure, int dimension = -1>
Value measure_buffer(Call& c) {
    const BufferInfo::Dimension& shape = dimension_of(c, whole_buffer(c), dimension < 0 ? c.self->index : dimension);
    const Writer w = c.builder.writer(c.span);
    const auto here = [&](Expr e) { return c.builder.algorithm.node(w.origin(), e->op, e->type, e->args, e->payload); };
    if (measure == Measure::Max) {
        return c.give(w.binary(Op::Sub, w.binary(Op::Add, shape.min, shape.extent), 1));
    }
    return c.give(here(measure == Measure::Min ? shape.min : measure == Measure::Extent ? shape.extent : shape.stride));
}

void estimate_dimension(const Call& c, size_t dimension, const Range& range) {
    const auto number = [](Expr e) { return e ? as_int(simplify(e)) : std::nullopt; };
    const std::optional<int64_t> min = number(range.min);
    const std::optional<int64_t> extent = number(range.extent);
    Estimates& estimates = c.builder.estimates_of(whole_buffer(c));
    estimates.resize(std::max(estimates.size(), dimension + 1));
    estimates[dimension] = min && extent ? std::optional(Estimate{*min, *extent}) : std::nullopt;
}

Value estimate_all(Call& c) {
    const std::vector<Range> ranges = ranges_of(c.args[0]);
    const std::optional<int> dimensions = c.self.kind() == Kind::ImageParam
                                              ? static_cast<int>(info_of(c, c.self).dimensions.size())
                                              : c.builder.algorithm.signature(c.builder.func_of(c.self)).dimensions;
    if (!dimensions) {
        throw Rejection(c.self.span, "this Func must be defined before it is given estimates");
    }
    if (*dimensions != std::ssize(ranges)) {
        throw Rejection(c.args[0].span, "there are {} estimates here for {} dimensions", ranges.size(), *dimensions);
    }
    for (size_t d = 0; d < ranges.size(); d++) {
        estimate_dimension(c, d, ranges[d]);
    }
    return c.self;
}

Value estimate_var(Call& c) {
    const Func& func = c.builder.pipeline.funcs[c.builder.func_of(c.self)];
    const VarId var{c.args[0]->index};
    const size_t dimension = std::ranges::find(func.args, var) - func.args.begin();
    if (dimension == func.args.size()) {
        throw Rejection(c.args[0].span, "'{}' is not defined over the Var '{}'", func.name, c.builder.ir()[var].name);
    }
    estimate_dimension(c, dimension, {c.expr(1), c.expr(2)});
    return c.self;
}

Value estimate_own_dimension(Call& c) {
    estimate_dimension(c, c.self->index, {c.expr(0), c.expr(1)});
    return c.self;
}

constexpr std::string_view input_help =
    "An input of a generator: Input<Buffer<T, N>> for a buffer, Input<T> for a number.";
constexpr std::string_view output_help = "An output of a generator, which is defined and scheduled as a Func is.";
constexpr std::string_view estimates_help = "A typical {min, extent} for each dimension, which gives the default size.";

constexpr ApiEntry parameter_rows[] = {
    {"", "Buffer", "<T, dimensions>", "The element type and dimensions of an Input or Output.", nullptr, buffer_type},
    {"", "Realization", "", "", nullptr, [](const TypeRequest&) { return plain_type(Kind::Buffer); }},
    {"", "Input", "<T>", input_help, nullptr, input_type},
    {"", "GeneratorInput", "<T>", input_help, nullptr, input_type},
    {"InputBuffer", "InputBuffer", "(string name, int dimensions = the type's)", "", make_buffer_input},
    {"InputBuffer", "InputBuffer", "(string name, Type type, int dimensions = the type's)", "", make_buffer_input},
    {"InputScalar", "InputScalar", "(string name, T value = none)", "", make_scalar_input},
    {"InputScalar", "InputScalar", "(string name, T value, T min, T max)", "", make_scalar_input},
    {"", "Output", "<T>", output_help, nullptr, output_type},
    {"", "GeneratorOutput", "<T>", output_help, nullptr, output_type},
    {"Output", "Output", "(string name, int dimensions = the type's)", "", make_output},
    {"Output", "Output", "(string name, Type type, int dimensions = the type's)", "", make_output},
    {"Output", "name", "()", "Its name.", [](Call& c) { return c.give(c.builder.outputs[c.self->index].name); }},
    {"Func", "set_estimates", "(Region estimates)", estimates_help, estimate_all},
    {"Func", "set_estimate", "(Var var, Expr min, Expr extent)", "A typical range of one dimension of an output.",
     estimate_var},

    {"", "ImageParam", "", "An input buffer of a sketch.", nullptr, type_of_that_name},
    {"ImageParam", "ImageParam", "(Type type, int dimensions, string name = its variable's)",
     "An input buffer with this element type.", make_buffer_input},
    {"ImageParam", "name", "()", "Its name.", [](Call& c) { return c.give(info_of(c, c.self).name); }},
    {"ImageParam", "type", "()", "The type of its elements.", [](Call& c) { return c.give(info_of(c, c.self).type); }},
    {"ImageParam", "dimensions", "()", "How many dimensions it has.",
     [](Call& c) { return c.give_int(std::ssize(info_of(c, c.self).dimensions)); }},
    {"ImageParam", "set_estimates", "(Region estimates)", estimates_help, estimate_all},
    {"OutputImageParam", "width", "()", "The extent of dimension 0.", measure_buffer<Measure::Extent, 0>},
    {"OutputImageParam", "height", "()", "The extent of dimension 1.", measure_buffer<Measure::Extent, 1>},
    {"OutputImageParam", "channels", "()", "The extent of dimension 2.", measure_buffer<Measure::Extent, 2>},
    {"OutputImageParam", "left", "()", "The first coordinate of dimension 0.", measure_buffer<Measure::Min, 0>},
    {"OutputImageParam", "right", "()", "The last coordinate of dimension 0.", measure_buffer<Measure::Max, 0>},
    {"OutputImageParam", "top", "()", "The first coordinate of dimension 1.", measure_buffer<Measure::Min, 1>},
    {"OutputImageParam", "bottom", "()", "The last coordinate of dimension 1.", measure_buffer<Measure::Max, 1>},
    {"OutputImageParam", "dim", "(int index)", "One of its dimensions.", give_dimension},
    {"Dimension", "dim", "(int index)", "Another dimension of the same buffer.", give_dimension},
    {"Dimension", "min", "()", "Its first coordinate.", measure_buffer<Measure::Min>},
    {"Dimension", "max", "()", "Its last coordinate.", measure_buffer<Measure::Max>},
    {"Dimension", "extent", "()", "How many coordinates it has.", measure_buffer<Measure::Extent>},
    {"Dimension", "stride", "()", "How many elements apart its neighbours lie in memory.",
     measure_buffer<Measure::Stride>},
    {"Dimension", "set_estimate", "(Expr min, Expr extent)", "Its typical range, which gives the default size.",
     estimate_own_dimension},

    {"", "Param", "<T>", "A number that is given when a sketch runs, so that changing it compiles nothing.", nullptr,
     [](const TypeRequest& r) { return holder_type(r, Kind::Param, {"Param"}); }},
    {"Param", "Param", "(string name = its variable's, T value = none)", "With a name and a value.", make_scalar_input},
    {"Param", "Param", "(string name, T value, T min, T max)", "With a name, a value and a range.", make_scalar_input},
    // Without this, the name of a Param<bool> would convert to its value.
    {"Param", "Param", "(text name)", "", make_scalar_input},
    {"Param", "Param", "(T value)", "With a value.", make_scalar_input},
    {"Param", "Param", "(T value, T min, T max)", "With a value and a range.", make_scalar_input},
    {"Param", "name", "()", "Its name.", [](Call& c) { return c.give(c.builder.ir()[own_scalar(c).var].name); }},
    {"Param", "type", "()", "Its type.", [](Call& c) { return c.give(c.type->element()->number); }},
    {"Param", "set", "(T value)", "Gives it a value.", set_scalar<&ScalarInput::initial>},
    {"Param", "set_estimate", "(T value)", "A typical value, which it takes unless it is given another.",
     set_scalar<&ScalarInput::estimate>},
    {"Param", "set_min_value", "(Expr min)", "The least value that it may have.", set_scalar<&ScalarInput::min>},
    {"Param", "set_max_value", "(Expr max)", "The greatest value that it may have.", set_scalar<&ScalarInput::max>},
    {"Param", "set_range", "(Expr min, Expr max)", "The least and greatest values that it may have.", set_scalar_range},
};

} // namespace

ApiRows parameter_api() {
    return parameter_rows;
}

} // namespace lw::front
