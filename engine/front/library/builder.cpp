#include "engine/front/library/builder.h"

#include "engine/front/library/interface/input_order.h"
#include "engine/front/library/interface/interface.h"
#include "engine/front/library/schedule/visible_names.h"
#include "engine/pipeline/algorithm/derived_funcs.h"

#include <algorithm>

namespace lw::front {
namespace {

constexpr int most_origins = 1'000'000;
constexpr int most_directives = 20'000;
constexpr int most_funcs = 20'000;
constexpr size_t longest_given_name = 500;

} // namespace

Builder::Builder(const FrontRequest& request, FrontResult& result)
    : request(request), result(result), interface_(std::make_unique<Interface>(*this)) {}

Builder::~Builder() = default;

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

void Builder::end_block(const Ref& self) {
    if (contexts_.size() == 1 && !contexts_[0].span) {
        pipeline.source_names = visible_names(*this, **scope, self);
    }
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
        interface_->rename_buffer(pipeline.buffer_inputs[object.index].buffer, std::string(name));
        break;
    case Kind::Buffer:
        interface_->host_buffers[object.index].name = name;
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
    if (value.kind() != Kind::ImageParam && value.kind() != Kind::Buffer) {
        return value.kind() == Kind::Output ? outputs[value->index].func : FuncId{value->index};
    }
    FuncId& wrapper = wrappers_[buffer_of(value)];
    if (!wrapper) {
        wrapper = wrap_buffer(writer(value.span), buffer_of(value));
        pipeline.funcs[wrapper].input = buffer_of(value);
    }
    return wrapper;
}

BufferId Builder::buffer_of(const Value& value) {
    return interface_->buffer_of(value);
}

Estimates& Builder::estimates_of(const Value& value) {
    if (value.kind() == Kind::Func || value.kind() == Kind::Output) {
        return estimates_of(func_of(value));
    }
    const BufferId buffer = buffer_of(value);
    const auto input = std::ranges::find(pipeline.buffer_inputs, buffer, &BufferInput::buffer);
    return input != pipeline.buffer_inputs.end() ? input->estimates : estimates_of(ir().buffers[buffer].func);
}

Estimates& Builder::estimates_of(FuncId func) {
    const auto is_wrapped = [&](const BufferInput& input) {
        return input.buffer && input.buffer == pipeline.funcs[func].input &&
               !std::ranges::count(outputs, func, &DeclaredOutput::func);
    };
    const auto input = std::ranges::find_if(pipeline.buffer_inputs, is_wrapped);
    return input != pipeline.buffer_inputs.end() ? input->estimates : estimates_[func];
}

void Builder::defined(FuncId func) {
    program.require_changeable(func);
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
    if (const auto amended = request.amend ? request.amend(pipeline, directive) : directive) {
        rewinder_.keep(pipeline, *amended, found);
    } else {
        rewinder_.leave_out(pipeline, directive);
    }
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

void Builder::declare_outputs(const std::vector<FuncId>& funcs) {
    for (const FuncId func : funcs) {
        outputs.push_back({pipeline.funcs[func].name, func, {}, ir().span(pipeline.funcs[func].origin)});
    }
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

/// As in Halide, the second Func of one name is `name$1`. Outputs come first, so that they keep theirs, and
/// the Funcs of other pipelines last.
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
    std::ranges::stable_partition(order, [&](FuncId func) { return program.needs(func); });
    std::unordered_map<std::string, int> uses;
    for (const FuncId func : order) {
        std::string& name = pipeline.funcs[func].name;
        while (const int earlier = uses[name]++) {
            name += fmt::format("${}", earlier);
        }
    }
}

void Builder::finish(std::string name) {
    interface_->finish();
    for (const auto& [func, directives] : std::map(waiting_.begin(), waiting_.end())) {
        const Rejection idle(ir().span(directives[0].origin), "'{}' is never defined, so its schedule has no effect",
                             pipeline.funcs[func].name);
        // Without a namesake, it is one that these GeneratorParams do not need.
        if (Diagnostic warning = algorithm.with_namesake(idle, func).diagnostic; !warning.notes.empty()) {
            warning.severity = Severity::Warning;
            warn(std::move(warning));
        }
    }
    if (Diagnostics found; !rewinder_.rewind(pipeline, found)) {
        throw Rejection(found.all().back());
    }
    pipeline.strict_float |= request.target.has("strict_float");
    pipeline.device_apis = request.target.device_apis();
    tell_funcs_apart();
    close_schedule(*this);
    if (!contexts_.empty() || !pipeline.source_names) {
        pipeline.source_names = visible_names(*this, **scope, nullptr);
    }
    program.drop_other_inputs();
    pipeline.input_order = order_of_inputs(*this);
    pipeline.function_name = program.signature ? program.signature->name : "";
    result.tracings = program.chosen_tracings();
    pipeline.name = std::move(name);
    result.pipeline = std::move(pipeline);
}

void Builder::warn(Diagnostic warning) {
    if (std::ranges::count(result.diagnostics.all(), warning.span, &Diagnostic::span) == 0) {
        result.diagnostics.add(std::move(warning));
    }
}

void Builder::print(std::string_view text) {
    result.printed += text.substr(0, most_printed - result.printed.size());
}

} // namespace lw::front
