#include "engine/lower/standalone/parameters.h"

#include "engine/ir/rewrite.h"
#include "engine/lower/lower.h"

#include <algorithm>
#include <unordered_set>

namespace lw {
namespace {

Parameter buffer_parameter(const Ir& ir, Parameter::Kind kind, BufferId id, Estimates estimates) {
    const BufferInfo& buffer = ir.buffers[id];
    estimates.resize(buffer.dimensions.size());
    return {.kind = kind, .name = buffer.name, .type = buffer.type, .buffer = id, .estimates = std::move(estimates)};
}

Parameter input_parameter(const Pipeline& pipeline, InputName input) {
    const Ir& ir = *pipeline.ir;
    if (input.buffer) {
        return buffer_parameter(
            ir, Parameter::Kind::Input, input.buffer,
            std::ranges::find(pipeline.buffer_inputs, input.buffer, &BufferInput::buffer)->estimates);
    }
    return {.name = ir[input.scalar].name,
            .type = ir[input.scalar].type,
            .scalar = *std::ranges::find(pipeline.scalar_inputs, input.scalar, &ScalarInput::var)};
}

/// As in Halide, a constant `bound` is an estimate too.
Estimates estimates_of(const Pipeline& pipeline, const Output& output) {
    const Func& func = pipeline.funcs[output.func];
    Estimates estimates = output.estimates;
    estimates.resize(func.args.size());
    for (const Func::FixedBound& bound : func.bounds) {
        const auto min = bound.range.min ? as_int(bound.range.min) : std::nullopt;
        const auto extent = bound.range.extent ? as_int(bound.range.extent) : std::nullopt;
        if (min && extent && !estimates[bound.dimension]) {
            estimates[bound.dimension] = Estimate{*min, *extent};
        }
    }
    return estimates;
}

/// The variable, if the statement checks the stride of 1 that dimension 0 has by default.
VarId default_stride_checked(const Pipeline& pipeline, const Stmt& stmt) {
    const auto* check = stmt.as<Check>();
    if (!check || check->fault != Fault::Constraint || check->values.size() != 2 || check->values[0]->op != Op::Var ||
        as_int(check->values[1]) != 1) {
        return {};
    }
    const VarId var = check->values[0]->var();
    return std::ranges::count(pipeline.constraints, var, &Constraint::var) == 0 ? var : VarId();
}

/// Those that the program or a bounds query reads, but for the checks of default strides.
std::unordered_set<VarId> variables_read(const Pipeline& pipeline, const Lowered& lowered) {
    const Ir& ir = *pipeline.ir;
    std::vector<Expr> roots;
    for_each_stmt(ir, lowered.program, [&](StmtId id) {
        if (!default_stride_checked(pipeline, ir[id])) {
            std::ranges::copy(operands(ir[id]), std::back_inserter(roots));
        }
    });
    for (const Requirement& requirement : lowered.requirements) {
        for (const Interval& interval : requirement.region) {
            roots.insert(roots.end(), {interval.min, interval.max});
        }
    }
    for (const Constraint& constraint : constraints_of(pipeline)) {
        roots.push_back(constraint.value);
    }
    std::unordered_set<VarId> read;
    while (!roots.empty()) {
        for_each_node(std::exchange(roots, {}), [&](Expr e) {
            if (e->op == Op::Var && read.insert(e->var()).second && ir[e->var()].definition) {
                roots.push_back(ir[e->var()].definition);
            }
        });
    }
    return read;
}

Parameter::Use use_of(const Ir& ir, const Lowered& lowered, const std::unordered_set<VarId>& read,
                      const Parameter& parameter) {
    if (parameter.kind == Parameter::Kind::Output ||
        std::ranges::count(lowered.requirements, parameter.buffer, &Requirement::buffer) > 0) {
        return Parameter::Use::Elements;
    }
    const auto is_read = [&](const BufferInfo::Dimension& dimension) {
        return read.contains(dimension.min->var()) || read.contains(dimension.extent->var()) ||
               read.contains(dimension.stride->var());
    };
    const bool has_shape =
        parameter.is_buffer() && std::ranges::any_of(ir.buffers[parameter.buffer].dimensions, is_read);
    return has_shape ? Parameter::Use::Shape : Parameter::Use::None;
}

} // namespace

std::vector<Parameter> parameters_of(const Pipeline& pipeline, bool has_user_context) {
    std::vector<Parameter> parameters;
    if (has_user_context) {
        parameters.push_back(
            {.kind = Parameter::Kind::UserContext, .name = "__user_context", .type = Type::unsigned_int(64)});
    }
    for (const InputName input : pipeline.input_order) {
        parameters.push_back(input_parameter(pipeline, input));
    }
    for (const Output& output : pipeline.outputs) {
        for (const BufferId buffer : output.buffers) {
            parameters.push_back(
                buffer_parameter(*pipeline.ir, Parameter::Kind::Output, buffer, estimates_of(pipeline, output)));
        }
    }
    return parameters;
}

void settle_uses(Pipeline& pipeline, Lowered& lowered, std::span<Parameter> parameters) {
    Ir& ir = *pipeline.ir;
    const std::unordered_set<VarId> read = variables_read(pipeline, lowered);
    std::unordered_set<VarId> shapes_in_use;
    for (Parameter& parameter : parameters) {
        parameter.use = use_of(ir, lowered, read, parameter);
        if (parameter.use != Parameter::Use::None) {
            for (const auto& [min, extent, stride] : ir.buffers[parameter.buffer].dimensions) {
                shapes_in_use.insert({min->var(), extent->var(), stride->var()});
            }
        }
    }
    std::vector<StmtId> body = children(ir[lowered.program]);
    const auto is_needless = [&](StmtId id) {
        const VarId stride = default_stride_checked(pipeline, ir[id]);
        return stride && !shapes_in_use.contains(stride);
    };
    if (std::erase_if(body, is_needless) > 0) {
        std::erase_if(lowered.prologue, is_needless);
        lowered.program = ir.block(site_after(ir, lowered.program), body);
    }
}

} // namespace lw
