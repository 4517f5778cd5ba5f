#include "engine/front/library/builder.h"

#include "engine/pipeline/algorithm/derived_funcs.h"

#include <algorithm>

namespace lw::front {
namespace {

constexpr size_t most_printed = 100'000;
constexpr int most_origins = 1'000'000;
constexpr int most_directives = 20'000;
constexpr int most_funcs = 20'000;
constexpr size_t longest_given_name = 500;

} // namespace

OriginId Builder::origin(Span span) {
    if (ir().origins.size() > most_origins || pipeline.directives.size() > most_directives ||
        pipeline.funcs.size() > most_funcs || pipeline.stages.size() > most_funcs) {
        throw Rejection(span, "the pipeline has grown too large; does a loop never end?");
    }
    size_t made = contexts_.size();
    while (made > 0 && !contexts_[made - 1].origin) {
        made--;
    }
    OriginId caller = made == 0 ? OriginId{} : contexts_[made - 1].origin;
    for (Context& context : std::span(contexts_).subspan(made)) {
        // The call of `generate` or `main` is ours, and has no place in the text.
        caller = context.origin = context.span ? ir().origins.add({context.span, caller, context.turn}) : caller;
    }
    return ir().origins.add({span, caller});
}

void Builder::add_call_chain(Diagnostic& diagnostic) const {
    constexpr size_t most_notes = 3;
    const size_t limit = diagnostic.notes.size() + most_notes;
    for (auto at = contexts_.rbegin(); at != contexts_.rend() && diagnostic.notes.size() < limit; ++at) {
        if (at->turn > 0) {
            diagnostic.note(at->span, "in turn {} of this loop", at->turn + 1);
        } else if (at->span && at->turn < 0) {
            diagnostic.note(at->span, "in this call");
        }
    }
}

/// Nodes made by one operator share an origin, so the one that is named gets its own.
void Builder::name_expr(Object& object, std::string_view name) {
    const Expr e = object.expr;
    if (!e || e->op == Op::Var || e->op == Op::Constant || !e->origin || !ir().origins[e->origin].name.empty()) {
        return;
    }
    Origin named = ir().origins[e->origin];
    named.name = name;
    object.expr = algorithm.node(ir().origins.add(std::move(named)), e->op, e->type, e->args, e->payload);
}

void Builder::rename_input(BufferId buffer, std::string_view name) {
    BufferInfo& info = ir().buffers[buffer];
    for (const BufferInfo::Dimension& dimension : info.dimensions) {
        for (const Expr e : {dimension.min, dimension.extent, dimension.stride}) {
            if (e->op == Op::Var) {
                ir().rename(e->var(), std::string(name) + ir()[e->var()].name.substr(info.name.size()));
            }
        }
    }
    info.name = name;
}

void Builder::name(Object& object, std::string_view name, Span span) {
    name = name.substr(0, longest_given_name);
    const Kind kind = object.type->kind;
    mention(object, span);
    if (kind == Kind::Expr) {
        name_expr(object, name);
    }
    if (unnamed_.erase({kind, object.index}) == 0) {
        return;
    }
    switch (kind) {
    case Kind::Func:
        pipeline.funcs[FuncId{object.index}].name = name;
        break;
    case Kind::RDom:
        algorithm.rename_domain({object.index}, std::string(name));
        break;
    case Kind::ImageParam:
        rename_input(pipeline.buffer_inputs[object.index].buffer, name);
        break;
    default:
        ir().rename(kind == Kind::Param ? pipeline.scalar_inputs[object.index].var : VarId{object.index},
                    std::string(name));
    }
}

void Builder::mention(const Object& object, Span span) {
    if (!object.type->is(Kind::Func) && !object.type->is(Kind::Output)) {
        return;
    }
    const FuncId func = object.type->is(Kind::Func) ? FuncId{object.index} : outputs[object.index].func;
    if (span && mentioned_.emplace(func, span.file, span.begin).second) {
        pipeline.funcs[func].mentions.push_back(span);
    }
}

FuncId Builder::func_of(const Value& value) {
    if (value.kind() != Kind::ImageParam) {
        return value.kind() == Kind::Output ? outputs[value->index].func : FuncId{value->index};
    }
    FuncId& wrapper = wrappers_[buffer_of(value)];
    if (!wrapper) {
        wrapper = wrap_buffer(writer(value.span), buffer_of(value));
        pipeline.funcs[wrapper].input = buffer_of(value);
    }
    return wrapper;
}

BufferId Builder::buffer_of(DeclaredOutput& output, Span span) {
    if (!output.buffer) {
        const Signature signature = algorithm.signature(output.func);
        if (signature.types.empty() || !signature.dimensions) {
            throw Rejection(span, "the type and dimensions of '{}' are not known until it is defined", output.name);
        }
        output.signature = signature;
        output.buffer = ir().add_external(output.name, signature.types[0], *signature.dimensions, BufferKind::Output,
                                          ir().origins.add({output.span}));
    }
    return output.buffer;
}

BufferId Builder::buffer_of(const Value& value) {
    return value.kind() == Kind::Output ? buffer_of(outputs[value->index], value.span)
                                        : pipeline.buffer_inputs[value->index].buffer;
}

Estimates& Builder::estimates_of(const Value& value) {
    return value.kind() == Kind::ImageParam ? pipeline.buffer_inputs[value->index].estimates
                                            : estimates_[func_of(value)];
}

void Builder::defined(FuncId func) {
    const std::vector<StageId>& stages = pipeline.funcs[func].stages;
    if (stages.size() <= 2 && std::ranges::count(user_funcs_, func) == 0) {
        user_funcs_.push_back(func);
    }
    if (auto waiting = waiting_.extract(func)) {
        for (Directive& directive : waiting.mapped()) {
            directive.stage = stages[0];
            direct(directive);
        }
    }
}

void Builder::direct(const Directive& directive) {
    Diagnostics found;
    schedule(pipeline, directive, found);
    for (const Diagnostic& diagnostic : found.all()) {
        if (diagnostic.severity == Severity::Error) {
            throw Rejection(diagnostic);
        }
        result.diagnostics.add(diagnostic);
    }
}

void Builder::direct(FuncId func, OriginId origin, const Action& action) {
    const std::vector<StageId>& stages = pipeline.funcs[func].stages;
    if (stages.empty()) {
        waiting_[func].push_back({origin, {}, action});
    } else {
        direct({origin, stages[0], action});
    }
}

void Builder::reach(FuncId func, std::vector<int64_t> extents, Span span) {
    if (!outputs.empty()) {
        throw unsupported(span, "running or compiling a Func inside a generator");
    }
    if (++pipelines_passed_ < request.pipeline) {
        return;
    }
    const std::string name = pipeline.funcs[func].name;
    outputs.push_back({name, func, {}, ir().span(pipeline.funcs[func].origin)});
    realized_ = std::move(extents);
    finish(name);
    throw PipelineReached();
}

FuncId Builder::last_unconsumed() const {
    std::unordered_set<FuncId> consumed;
    for (FuncId func{0}; func.index < pipeline.funcs.size(); func.index++) {
        const std::vector<FuncId> producers = producers_of(pipeline, func);
        consumed.insert(producers.begin(), producers.end());
    }
    const auto found =
        std::find_if(user_funcs_.rbegin(), user_funcs_.rend(), [&](FuncId func) { return !consumed.contains(func); });
    return found == user_funcs_.rend() ? FuncId{} : *found;
}

void Builder::check_output(const DeclaredOutput& output) const {
    const Func& func = pipeline.funcs[output.func];
    if (func.stages.empty()) {
        throw Rejection(output.span, "the output '{}' is never defined", output.name);
    }
    if (pipeline.output_of(output.func)) {
        throw Rejection(output.span, "'{}' cannot be two outputs at once", func.name);
    }
    const auto dimensions = static_cast<int>(func.args.size());
    if ((!output.signature.types.empty() && output.signature.types != func.types) ||
        output.signature.dimensions.value_or(dimensions) != dimensions) {
        throw Rejection(output.span, "the output '{}' is not declared as '{}' is defined: with {} dimensions of {}",
                        output.name, func.name, dimensions, to_string(func.types[0]));
    }
}

void Builder::require_distinct_parameter_names() const {
    std::unordered_set<std::string_view> names;
    const auto claim = [&](const std::string& name, Span span) {
        if (!names.insert(name).second) {
            throw Rejection(span, "two inputs, outputs or GeneratorParams have the name '{}'", name);
        }
    };
    for (const GeneratorParamInfo& param : result.generator_params) {
        claim(param.name, param.span);
    }
    for (const ScalarInput& input : pipeline.scalar_inputs) {
        claim(ir()[input.var].name, ir().span(ir()[input.var].origin));
    }
    for (const BufferInfo& buffer : ir().buffers) {
        claim(buffer.name, ir().span(buffer.origin));
    }
}

/// As in Halide, the second Func of one name is `name$1`. Outputs come first, so that they keep theirs.
void Builder::tell_funcs_apart() {
    std::vector<FuncId> order;
    order.reserve(pipeline.funcs.size());
    for (const Output& output : pipeline.outputs) {
        order.push_back(output.func);
    }
    for (FuncId func{0}; func.index < pipeline.funcs.size(); func.index++) {
        if (!pipeline.funcs[func].stages.empty() && !pipeline.output_of(func)) {
            order.push_back(func);
        }
    }
    std::unordered_map<std::string, int> uses;
    for (const FuncId func : order) {
        std::string& name = pipeline.funcs[func].name;
        while (const int earlier = uses[name]++) {
            name += fmt::format("${}", earlier);
        }
    }
}

void Builder::finish(std::string name) {
    for (DeclaredOutput& output : outputs) {
        check_output(output);
        const BufferId buffer = buffer_of(output, output.span);
        ir().buffers[buffer].func = output.func;
        Estimates estimates = estimates_[output.func];
        estimates.resize(pipeline.funcs[output.func].args.size());
        pipeline.outputs.push_back({output.func, {buffer}, std::move(estimates), realized_});
    }
    require_distinct_parameter_names();
    tell_funcs_apart();
    close_schedule(*this);
    pipeline.name = std::move(name);
    result.pipeline = std::move(pipeline);
}

void Builder::warn(Span span, std::string message) {
    if (std::ranges::count(result.diagnostics.all(), span, &Diagnostic::span) == 0) {
        result.diagnostics.add({Severity::Warning, span, std::move(message)});
    }
}

void Builder::print(std::string_view text) {
    result.printed += text.substr(0, most_printed - result.printed.size());
}

} // namespace lw::front
