#include "engine/front/library/interface/interface.h"

#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw::front {
namespace {

std::string element_name(const std::string& output, size_t element, size_t count) {
    return count == 1 ? output : fmt::format("{}.{}", output, element);
}

/// Every expression that a run may evaluate, those of the schedule aside.
std::vector<Expr> expressions_in_use(const Pipeline& pipeline) {
    std::vector<Expr> all = pipeline.preconditions;
    for (const Constraint& constraint : constraints_of(pipeline)) {
        all.push_back(constraint.value);
    }
    for (const FuncId func : data_flow_order(pipeline)) {
        for (const StageId stage : pipeline.funcs[func].stages) {
            std::ranges::copy(expressions_of(pipeline.stages[stage]), std::back_inserter(all));
            for (const ReductionVar& rvar : pipeline.stages[stage].domain) {
                all.insert(all.end(), {rvar.range.min, rvar.range.extent});
            }
        }
    }
    return all;
}

} // namespace

BufferId Interface::input_buffer(const Value& value) {
    if (value->index < 0) {
        throw Rejection(value.span, "this ImageParam is undefined: it was never given a type and dimensions");
    }
    const BufferId buffer = builder_.pipeline.buffer_inputs[value->index].buffer;
    if (!buffer) {
        throw incomplete(port_of(value)).note(value.span, "it is used here");
    }
    return buffer;
}

HostBuffer& Interface::host_buffer(const Value& value) {
    if (value->index < 0) {
        throw value->parts.empty()
            ? Rejection(value.span, "this Buffer has no elements").note({}, "it was never given a size")
            : Rejection(value.span, "this Realization holds {} Buffers", value->parts.size())
                  .note({}, "pick one with [0], [1] and so on");
    }
    HostBuffer& buffer = host_buffers[value->index];
    const HostType* declared = value->type;
    const bool has_type = !declared->arguments.empty() && declared->element()->is(Kind::Number);
    if (has_type && std::exchange(buffer.converts, false) && declared->element()->number != buffer.type()) {
        buffer = buffer.converted_to(declared->element());
    }
    if ((has_type && declared->element()->number != buffer.type()) ||
        (declared->length >= 0 && declared->length != std::ssize(buffer.dimensions))) {
        throw Rejection(value.span, "this is a '{}', but it was given a Buffer with {} dimensions of {}",
                        declared->name, buffer.dimensions.size(), to_string(buffer.type()));
    }
    return buffer;
}

void Interface::spend_host_elements(int64_t count, Span span) {
    if (count > most_host_elements - host_elements_) {
        throw Rejection(span, "the Buffers of the host code have more than {} million elements in all",
                        most_host_elements / 1'000'000)
            .note({}, "make large data an input");
    }
    host_elements_ += count;
}

BufferId Interface::constant_buffer(const Value& value) {
    HostBuffer& buffer = host_buffer(value);
    if (!buffer.constant) {
        buffer.constant = builder_.ir().buffers.add({buffer.name, buffer.type(), BufferKind::Constant, buffer.origin});
    }
    buffer.describe_shape(builder_.ir());
    return buffer.constant;
}

const std::vector<BufferId>& Interface::output_buffers(FuncId func, Span span) {
    if (const auto found = output_buffers_.find(func); found != output_buffers_.end()) {
        return found->second;
    }
    const Func& f = builder_.pipeline.funcs[func];
    const auto declared = std::ranges::find(builder_.outputs, func, &Builder::DeclaredOutput::func);
    const bool is_declared = declared != builder_.outputs.end();
    const Signature signature =
        is_declared && f.stages.empty() ? declared->signature : builder_.algorithm.signature(func);
    const std::string& name = is_declared ? declared->name : f.name;
    if (signature.types.empty() || !signature.dimensions) {
        throw Rejection(span, "the type and dimensions of '{}' are not known until it is defined", name);
    }
    Ir& ir = builder_.ir();
    const OriginId origin = is_declared ? ir.origins.add({declared->span}) : f.origin;
    std::vector<BufferId>& buffers = output_buffers_[func];
    for (const Type type : signature.types) {
        buffers.push_back(ir.add_external(element_name(name, buffers.size(), signature.types.size()), type,
                                          *signature.dimensions, BufferKind::Output, origin));
        ir.buffers[buffers.back()].func = func;
    }
    return buffers;
}

BufferId Interface::buffer_of(const Value& value) {
    switch (value.kind()) {
    case Kind::ImageParam:
        return input_buffer(value);
    case Kind::Buffer:
        return constant_buffer(value);
    case Kind::OutputImageParam:
        if (value->index < 0) {
            throw Rejection(value.span, "this OutputImageParam is undefined: it was never given a buffer");
        }
        return {value->index};
    default:
        break;
    }
    const FuncId func = builder_.func_of(value);
    const std::vector<BufferId>& buffers = output_buffers(func, value.span);
    if (buffers.size() > 1) {
        throw Rejection(value.span, "'{}' is a Tuple, so it has {} buffers", builder_.pipeline.funcs[func].name,
                        buffers.size())
            .note({}, "take one of its Func's output_buffers(), as in output_buffers()[0]");
    }
    return buffers[0];
}

void Interface::reassign(Builder::DeclaredOutput& output, FuncId func) {
    const FuncId old = std::exchange(output.func, func);
    if (output_buffers_.contains(old) && !output_buffers_.contains(func)) {
        for (const BufferId buffer : output_buffers_[func] = output_buffers_.extract(old).mapped()) {
            builder_.ir().buffers[buffer].func = func;
        }
    }
}

void Interface::rename_buffer(BufferId buffer, const std::string& name) {
    Ir& ir = builder_.ir();
    BufferInfo& info = ir.buffers[buffer];
    for (const BufferInfo::Dimension& dimension : info.dimensions) {
        for (const Expr e : {dimension.min, dimension.extent, dimension.stride}) {
            ir.rename(e->var(), name + ir[e->var()].name.substr(info.name.size()));
        }
    }
    info.name = name;
}

void Interface::require_fixed_for_a_run(Expr e, std::string_view what) const {
    const Ir& ir = builder_.ir();
    for (const Expr node : nodes_under({&e, 1})) {
        const std::string name = node->op == Op::Call   ? builder_.pipeline.funcs[node->func()].name
                                 : node->op == Op::Load ? ir.buffers[node->buffer()].name
                                 : is_free_var(node)    ? ir[node->var()].name
                                                        : "";
        if (!name.empty()) {
            throw Rejection(ir.span(node->origin), "{} cannot depend on {}'{}'", what,
                            node->op == Op::Var ? "" : "the values of ", name)
                .note({}, "it is checked before the run, so it may use only scalar inputs and the shapes of buffers");
        }
    }
}

void Interface::constrain(Expr variable, const Value& value, OriginId origin) {
    Expr e = value->expr;
    if (e) {
        if (!represents(Type::index(), e->type)) {
            throw Rejection(value.span, "a min, extent or stride must fit in int32, but this is {}", to_string(e->type))
                .note({}, "convert it with cast<int>(...)");
        }
        require_fixed_for_a_run(e, "a constraint on a buffer");
        e = Writer(builder_.algorithm, origin).cast(Type::index(), e);
    }
    builder_.pipeline.constraints.push_back({variable->var(), e, origin});
}

void Interface::require(const Writer& w, Expr condition, std::string message, std::vector<Expr> values) {
    values.insert(values.begin(), {w.number(Type::index(), 0), condition});
    for (const Expr e : values) {
        require_fixed_for_a_run(e, "a requirement");
    }
    const TextId text = builder_.ir().texts.add(std::move(message));
    builder_.pipeline.preconditions.push_back(
        builder_.algorithm.node(w.origin(), Op::Require, Type::index(), values, text.index));
}

void Interface::check_output(const Builder::DeclaredOutput& output) const {
    const Func& func = builder_.pipeline.funcs[output.func];
    if (func.stages.empty()) {
        throw builder_.algorithm.with_namesake(Rejection(output.span, "the output '{}' is never defined", output.name),
                                               output.func);
    }
    if (builder_.pipeline.output_of(output.func)) {
        throw Rejection(output.span, "'{}' cannot be two outputs at once", func.name);
    }
    const auto dimensions = static_cast<int>(func.args.size());
    const Signature& declared = output.signature;
    if ((!declared.types.empty() && declared.types != func.types) ||
        declared.dimensions.value_or(dimensions) != dimensions) {
        throw Rejection(output.span, "the output '{}' is not declared as '{}' is defined: with {} dimensions of {}",
                        output.name, func.name, dimensions, spell_types(func.types));
    }
}

/// As in Halide, a constant extent serves as an estimate where there is none.
void Interface::estimate_from_constraints(BufferId buffer, Estimates& estimates) const {
    const std::vector<Constraint>& constraints = builder_.pipeline.constraints;
    const auto fixed = [&](Expr variable) {
        const auto last =
            std::ranges::find(constraints.rbegin(), constraints.rend(), variable->var(), &Constraint::var);
        return last != constraints.rend() && last->value ? as_int(simplify(last->value)) : std::nullopt;
    };
    const std::vector<BufferInfo::Dimension>& dimensions = builder_.ir().buffers[buffer].dimensions;
    estimates.resize(dimensions.size());
    for (size_t d = 0; d < dimensions.size(); d++) {
        if (const std::optional<int64_t> extent = estimates[d] ? std::nullopt : fixed(dimensions[d].extent)) {
            estimates[d] = {fixed(dimensions[d].min).value_or(0), *extent};
        }
    }
}

void Interface::finish_output(const Builder::DeclaredOutput& output) {
    check_output(output);
    const std::vector<BufferId>& buffers = output_buffers(output.func, output.span);
    Estimates estimates = builder_.estimates_of(output.func);
    for (size_t element = 0; element < buffers.size(); element++) {
        rename_buffer(buffers[element], element_name(output.name, element, buffers.size()));
        estimate_from_constraints(buffers[element], estimates);
    }
    builder_.pipeline.outputs.push_back({output.func, buffers, std::move(estimates)});
}

/// `output_buffer()` can be asked of any Func. As in Halide, what is said of it counts only if that is an output.
void Interface::drop_buffers_of_other_funcs() {
    Pipeline& pipeline = builder_.pipeline;
    std::unordered_map<VarId, std::string> dropped;
    for (BufferId id{0}; id.index < pipeline.ir->buffers.size(); id.index++) {
        BufferInfo& buffer = pipeline.ir->buffers[id];
        if (buffer.kind == BufferKind::Output && !pipeline.output_of(buffer.func)) {
            for (const BufferInfo::Dimension& dimension : buffer.dimensions) {
                for (const Expr e : {dimension.min, dimension.extent, dimension.stride}) {
                    dropped[e->var()] = buffer.name;
                }
            }
            buffer = {buffer.name, buffer.type, BufferKind::Internal, buffer.origin};
        }
    }
    if (dropped.empty()) {
        return;
    }
    std::erase_if(pipeline.constraints, [&](const Constraint& constraint) { return dropped.contains(constraint.var); });
    for (const Expr e : nodes_under(expressions_in_use(pipeline))) {
        if (e->op == Op::Var && dropped.contains(e->var())) {
            throw Rejection(pipeline.ir->span(e->origin), "'{}' is no output of this pipeline, so it has no shape",
                            dropped[e->var()]);
        }
    }
}

void Interface::require_distinct_names() const {
    const Ir& ir = builder_.ir();
    std::unordered_set<std::string_view> names;
    const auto claim = [&](const std::string& name, Span span) {
        if (!names.insert(name).second) {
            throw Rejection(span, "two inputs, outputs or GeneratorParams have the name '{}'", name);
        }
    };
    for (const GeneratorParamInfo& param : builder_.result.generator_params) {
        claim(param.name, param.span);
    }
    for (const ScalarInput& input : builder_.pipeline.scalar_inputs) {
        claim(ir[input.var].name, ir.span(ir[input.var].origin));
    }
    for (const BufferInfo& buffer : ir.buffers) {
        if (buffer.kind == BufferKind::Input || buffer.kind == BufferKind::Output) {
            claim(buffer.name, ir.span(buffer.origin));
        }
    }
}

void Interface::finish() {
    require_complete_inputs();
    for (const Builder::DeclaredOutput& output : builder_.outputs) {
        finish_output(output);
    }
    for (BufferInput& input : builder_.pipeline.buffer_inputs) {
        estimate_from_constraints(input.buffer, input.estimates);
    }
    drop_buffers_of_other_funcs();
    require_distinct_names();
    for (const HostBuffer& buffer : host_buffers) {
        if (buffer.constant) {
            buffer.describe_shape(builder_.ir());
            builder_.ir().buffers[buffer.constant].name = buffer.name;
            builder_.ir().buffers[buffer.constant].contents = buffer.dense_bytes();
        }
    }
}

} // namespace lw::front
