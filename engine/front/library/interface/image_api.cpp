// The buffers that a caller passes: their shapes, the constraints on those, and their estimates.

#include "engine/front/library/algorithm/rows.h"
#include "engine/front/library/interface/interface.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <bit>

namespace lw::front {
namespace {

Value make_image_param(Call& c) {
    std::vector<BufferInput>& inputs = c.builder.pipeline.buffer_inputs;
    const std::string name = c.has(2) ? checked_port_name(c.args[2]) : fmt::format("image{}", inputs.size());
    const int dimensions = static_cast<int>(c.integer(1));
    check_dimension_count(dimensions, c.args[1].span);
    c.interpreter.spend(c.span, 1000);
    inputs.push_back(
        {c.builder.ir().add_external(name, c.type_at(0), dimensions, BufferKind::Input, c.builder.origin(c.span)),
         Estimates(dimensions)});
    return new_handle(c, Kind::ImageParam, static_cast<int32_t>(inputs.size() - 1), c.has(2));
}

Value undefined_image(Call& c) {
    return c.give_handle(c.type, -1);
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
    std::optional<int> dimensions;
    if (c.self.kind() == Kind::Func || c.self.kind() == Kind::Output) {
        dimensions = c.builder.algorithm.signature(c.builder.func_of(c.self)).dimensions;
        if (!dimensions && c.self.kind() == Kind::Output) {
            dimensions = c.builder.outputs[c.self->index].signature.dimensions;
        }
    } else {
        dimensions = static_cast<int>(info_of(c, c.self).dimensions.size());
    }
    if (!dimensions) {
        const FuncId func = c.builder.func_of(c.self);
        throw c.builder.algorithm.with_namesake(Rejection(c.self.span,
                                                          "'{}' must be defined before it is given estimates",
                                                          c.builder.pipeline.funcs[func].name),
                                                func);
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

template <int64_t Estimate::* field>
Value dimension_estimate(Call& c) {
    const Estimates& estimates = c.builder.estimates_of(whole_buffer(c));
    const bool is_known = c.self->index < std::ssize(estimates) && estimates[c.self->index];
    return c.give(is_known ? writer_for(c).number(Type::index(), *estimates[c.self->index].*field) : Expr());
}

using ShapeField = Expr BufferInfo::Dimension::*;

/// One argument for each field.
template <ShapeField... fields>
Value constrain_dimension(Call& c) {
    const OriginId origin = c.builder.origin(join(c.name_span, {c.span.file, c.span.end, c.span.end}));
    for (size_t i = 0; const ShapeField field : {fields...}) {
        c.builder.interface().constrain(dimension_of(c, whole_buffer(c), c.self->index).*field, c.args[i++], origin);
    }
    return c.self;
}

Value align_host(Call& c) {
    if (c.integer(0) < 1 || !std::has_single_bit(static_cast<uint64_t>(c.integer(0)))) {
        throw Rejection(c.args[0].span, "an alignment is a power of two, not {}", c.integer(0));
    }
    c.builder.pipeline.host_alignments[c.builder.buffer_of(c.self)] = c.integer(0);
    return c.self;
}

Value host_alignment(Call& c) {
    const auto& alignments = c.builder.pipeline.host_alignments;
    const auto found = alignments.find(c.builder.buffer_of(c.self));
    return c.give_int(found != alignments.end() ? found->second : info_of(c, c.self).type.bytes());
}

Value give_output_buffer(const Call& c, BufferId buffer) {
    return c.give_handle(plain_type(Kind::OutputImageParam), buffer.index);
}

Value all_output_buffers(Call& c) {
    return give_vector(c, Kind::OutputImageParam,
                       c.builder.interface().output_buffers(c.builder.func_of(c.self), c.self.span),
                       [&](BufferId buffer) { return give_output_buffer(c, buffer); });
}

BufferInput& own_image(const Call& c) {
    c.builder.buffer_of(c.self);
    return c.builder.pipeline.buffer_inputs[c.self->index];
}

/// Without an argument, or with an undefined Buffer, it takes the data away.
Value preset_image(Call& c) {
    own_image(c).preset = {};
    if (c.has(0) && c.args[0]->index >= 0) {
        const BufferInfo& data = info_of(c, c.args[0]);
        const BufferInfo& image = info_of(c, c.self);
        if (data.type != image.type || data.dimensions.size() != image.dimensions.size()) {
            throw Rejection(c.args[0].span, "'{}' takes {} dimensions of {}, but '{}' has {} of {}", image.name,
                            image.dimensions.size(), to_string(image.type), data.name, data.dimensions.size(),
                            to_string(data.type));
        }
        own_image(c).preset = c.builder.buffer_of(c.args[0]);
    }
    return c.give_nothing();
}

Value preset_of_image(Call& c) {
    const std::deque<HostBuffer>& all = c.builder.interface().host_buffers;
    const BufferId preset = own_image(c).preset;
    const auto index = preset ? std::ranges::find(all, preset, &HostBuffer::constant) - all.begin() : -1;
    return c.give_handle(plain_type(Kind::Buffer), static_cast<int32_t>(index));
}

constexpr std::string_view estimates_help = "A typical {min, extent} for each dimension, which gives the default size.";

constexpr ApiEntry image_rows[] = {
    {"Func", "set_estimates", "(Region estimates)", estimates_help, estimate_all},
    {"Func", "set_estimate", "(Var var, Expr min, Expr extent)", "A typical range of one dimension of an output.",
     estimate_var},
    {"Func", "output_buffer", "()", "The buffer that it is written to as an output, for constraints on its shape.",
     [](Call& c) { return give_output_buffer(c, c.builder.buffer_of(c.self)); }},
    {"Func", "output_buffers", "()", "The same for each value of a Tuple, in a vector.", all_output_buffers},
    {"InputBuffer", "set_estimate", "(Var var, Expr min, Expr extent)",
     "A typical range of the dimension of an implicit Var, such as _0.", estimate_var},

    {"", "ImageParam", "", "An input buffer of a sketch.", nullptr, type_of_that_name},
    {"ImageParam", "ImageParam", "(Type type, int dimensions, string name = its variable's)",
     "An input buffer with this element type.", make_image_param},
    {"ImageParam", "ImageParam", "()", "An undefined ImageParam, to be assigned later.", undefined_image},
    {"ImageParam", "set", "(Buffer data)", "Gives it the data that it has unless a binding gives it other data.",
     preset_image},
    {"ImageParam", "get", "()", "The Buffer that it was set to, or an undefined one.", preset_of_image},
    {"ImageParam", "reset", "()", "Takes away the Buffer that it was set to.", preset_image},

    {"", "OutputImageParam", "", "The shape of an input or output buffer.", nullptr, type_of_that_name},
    {"OutputImageParam", "OutputImageParam", "()", "An undefined one, to be assigned later.", undefined_image},
    {"OutputImageParam", "defined", "()", "Whether it stands for a buffer.",
     [](Call& c) { return c.give_bool(c.self->index >= 0); }},
    {"OutputImageParam", "name", "()", "Its name.", [](Call& c) { return c.give(info_of(c, c.self).name); }},
    {"OutputImageParam", "type", "()", "The type of its elements.",
     [](Call& c) { return c.give(info_of(c, c.self).type); }},
    {"OutputImageParam", "dimensions", "()", "How many dimensions it has.",
     [](Call& c) { return c.give_int(std::ssize(info_of(c, c.self).dimensions)); }},
    {"OutputImageParam", "set_estimates", "(Region estimates)", estimates_help, estimate_all},
    {"OutputImageParam", "set_host_alignment", "(int bytes)",
     "Requires its first element to lie at a multiple of this. No code here relies on that.", align_host},
    {"OutputImageParam", "host_alignment", "()", "The alignment that it requires, in bytes.", host_alignment},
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
    {"Dimension", "min_estimate", "()", "The min of its estimate, or an undefined Expr.",
     dimension_estimate<&Estimate::min>},
    {"Dimension", "extent_estimate", "()", "The extent of its estimate, or an undefined Expr.",
     dimension_estimate<&Estimate::extent>},
    {"Dimension", "set_min", "(Expr min)", "Requires this first coordinate, which the code may then rely on.",
     constrain_dimension<&BufferInfo::Dimension::min>},
    {"Dimension", "set_extent", "(Expr extent)", "Requires this extent. With extent() / 8 * 8, a multiple of 8.",
     constrain_dimension<&BufferInfo::Dimension::extent>},
    {"Dimension", "set_bounds", "(Expr min, Expr extent)", "Requires this first coordinate and this extent.",
     constrain_dimension<&BufferInfo::Dimension::min, &BufferInfo::Dimension::extent>},
    {"Dimension", "set_stride", "(Expr stride)",
     "Requires this stride, in elements. Expr() allows any, which lifts the 1 of dimension 0.",
     constrain_dimension<&BufferInfo::Dimension::stride>},
};

} // namespace

ApiRows image_api() {
    return image_rows;
}

} // namespace lw::front
