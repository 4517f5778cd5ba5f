#include "engine/lower/nests/fixed_extent.h"

#include "engine/ir/operators.h"
#include "engine/ir/prove.h"

#include <algorithm>

namespace lw {
namespace {

constexpr int64_t most_lanes = 1024;
constexpr int64_t most_copies = 4096;
/// A dimension that is expected to be no longer than this, such as the channels, is meant to be taken whole.
constexpr int64_t longest_whole = 16;

struct OutputDimension {
    const Output* output = nullptr;
    size_t dimension = 0;
};

/// The dimension of an output whose size is all that an extent lacks.
std::optional<OutputDimension> deciding_dimension(const Lowering& cx, Expr extent) {
    const Expr opened = Opener([&](VarId var) { return static_cast<bool>(cx.ir[var].definition); })(extent);
    for (const Output& output : cx.pipeline.outputs) {
        const std::vector<BufferInfo::Dimension>& shape = cx.ir.buffers[output.buffers.front()].dimensions;
        for (size_t d = 0; d < shape.size(); d++) {
            const Substitution bound{{shape[d].min->var(), cx.ir.index(0)}, {shape[d].extent->var(), cx.ir.index(3)}};
            if (constant_high(substitute(opened, bound))) {
                return OutputDimension{&output, d};
            }
        }
    }
    return {};
}

/// No run starts with a scalar input outside its range.
std::optional<int64_t> largest_extent(const Lowering& cx, Expr extent) {
    if (const auto high = constant_high(extent)) {
        return high;
    }
    Substitution clamped;
    for (const ScalarInput& input : cx.pipeline.scalar_inputs) {
        Expr value = cx.ir.var(input.var);
        for (const auto& [op, end] : {std::pair(Op::Max, input.min), {Op::Min, input.max}}) {
            value = end ? binary(op, value, cx.ir.constant(end->cast_to(value->type))) : value;
        }
        clamped[input.var] = value;
    }
    const Expr opened = Opener([&](VarId var) { return static_cast<bool>(cx.ir[var].definition); })(extent);
    return constant_high(substitute(opened, clamped));
}

void report_unknown_extent(Lowering& cx, const Place& loop, Expr extent, std::optional<size_t> var) {
    const bool is_vector = loop.loop_kind == LoopKind::Vector;
    const std::string_view directive = is_vector ? "vectorize" : "unroll";
    const std::string& name = cx.ir[loop.name].name;
    const Span span = cx.ir.span(loop.origin);
    const std::string with_factor = fmt::format("{}({}, {})", directive, name, is_vector ? 8 : 4);
    Diagnostic& error =
        cx.diagnostics.error(span, "'{}' cannot {} '{}': its extent is not known until the pipeline runs",
                             cx.pipeline.name_of(loop.stage), directive, name);
    error.note({}, "give a factor, as in {}", with_factor);
    if (name.find('.') == std::string::npos) {
        error.fix(span, with_factor);
    }
    const Stage& stage = cx.pipeline.stages[loop.stage];
    const auto decider = deciding_dimension(cx, extent);
    if (!decider) {
        if (var && *var >= stage.domain.size()) {
            error.note({}, "or fix the extent with {}.bound({}, min, extent)", cx.pipeline.funcs[loop.func].name,
                       cx.ir[cx.bodies.at(loop.stage).vars[*var].first].name);
        }
        return;
    }
    const auto [output, dimension] = *decider;
    const bool is_estimated = dimension < output->estimates.size() && output->estimates[dimension];
    const Estimate estimate = is_estimated ? *output->estimates[dimension] : Estimate{};
    const std::string range = is_estimated ? fmt::format("{}, {}", estimate.min, estimate.extent) : "min, extent";
    const std::string bound = fmt::format("bound({}, {})", cx.dimension_name(output->func, dimension), range);
    error.note({}, "or fix the size that it follows, with {}.{}", cx.pipeline.funcs[output->func].name, bound);
    const bool is_called_on_output = cx.pipeline.funcs[output->func].stages.front() == loop.stage;
    if (is_estimated && estimate.extent <= longest_whole && is_called_on_output) {
        error.fix({span.file, span.begin, span.begin}, bound + ".");
    }
}

} // namespace

int64_t fixed_extent(Lowering& cx, PlaceId id, const Range& range, std::optional<size_t> var) {
    const Place& loop = cx.place(id);
    const bool is_vector = loop.loop_kind == LoopKind::Vector;
    const int64_t limit = is_vector ? most_lanes : most_copies;
    const auto extent = largest_extent(cx, range.extent);
    if (extent && *extent <= limit) {
        return std::max<int64_t>(*extent, 1);
    }
    const Span span = cx.ir.span(loop.origin);
    if (cx.has_error_at(loop.origin)) {
        return 1;
    }
    if (extent) {
        cx.diagnostics.error(span, "'{}' cannot {} '{}' by {}: the limit is {}", cx.pipeline.name_of(loop.stage),
                             is_vector ? "vectorize" : "unroll", cx.ir[loop.name].name, *extent, limit);
    } else {
        report_unknown_extent(cx, loop, range.extent, var);
    }
    return 1;
}

} // namespace lw
