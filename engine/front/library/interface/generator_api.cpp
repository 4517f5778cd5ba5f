// Generator and Pipeline: what holds the outputs together.

#include "engine/front/library/algorithm/rows.h"
#include "engine/front/library/generators/inner_ports.h"
#include "engine/front/library/generators/registration.h"
#include "engine/front/library/interface/generator.h"
#include "engine/front/library/interface/interface.h"
#include "engine/front/library/older_spellings.h"

#include <algorithm>

namespace lw::front {
namespace {

Value not_autoscheduled(Call& c) {
    if (c.entry.name == "get_auto_schedule") {
        notice_renamed(c, "using_autoscheduler");
    }
    return c.give_bool(false);
}

/// Halide's own GeneratorParams can be bound to what they are anyway.
void check_autoscheduler_bindings(Builder& builder, Span span) {
    for (const auto& [name, off] : {std::pair("auto_schedule", "false"), {"autoscheduler", ""}}) {
        const auto bound = builder.request.bindings.find(name);
        std::vector<GeneratorParamInfo>& params = builder.result.generator_params;
        if (bound == builder.request.bindings.end() ||
            std::ranges::count(params, bound->first, &GeneratorParamInfo::name) != 0) {
            continue;
        }
        params.push_back({name, GeneratorParamInfo::Kind::Text, bound->second, off, {}, {}, {}, span});
        if (bound->second != off) {
            throw unsupported(span, fmt::format("running an autoscheduler, as '{}={}' asks,", name, bound->second));
        }
    }
}

/// A method that is never called, and whose name is nearly `wanted`.
std::optional<NamePart> misspelt_method(const Builder& builder, const Class& generator, std::string_view wanted) {
    for (const auto& [name, entity] : generator.scope.names) {
        if (entity.functions.empty() || name == wanted || !nearest_name(name, {std::string(wanted)})) {
            continue;
        }
        const NamePart& declared = entity.functions[0]->declaration->name.last();
        const std::string& text = builder.result.sources[declared.span.file].text();
        if (text.find(name) == text.rfind(name)) {
            return declared;
        }
    }
    return std::nullopt;
}

void check_method_names(Builder& builder, const Class& generator) {
    for (const std::string_view wanted : {"configure", "generate", "schedule"}) {
        const std::optional<NamePart> found = misspelt_method(builder, generator, wanted);
        if (!found || generator.scope.find(wanted).is != Entity::Is::Nothing) {
            continue;
        }
        Rejection slip =
            Rejection(found->span, "'{}' is never called", found->text).suggest(found->text, {std::string(wanted)});
        if (wanted == "generate") {
            throw std::move(slip);
        }
        slip.diagnostic.severity = Severity::Warning;
        builder.warn(std::move(slip.diagnostic));
    }
}

Value add_requirement(Call& c) {
    // As in Halide, they belong to a generator's own Pipeline, and do not follow its Funcs into another.
    if (c.entry.owner == "Generator" && generator_called(c).is_inner) {
        return c.give_nothing();
    }
    Message message;
    for (size_t i = 1; i < c.args.size(); i++) {
        if (const Value arg = Interpreter::decay(c.args[i]); arg->type->is_textual()) {
            message.add(arg->text);
        } else if (arg.kind() == Kind::Vector) {
            std::ranges::for_each(defined_exprs(arg), [&](Expr e) { message.add(e); });
        } else {
            message.add(c.expr(i));
        }
    }
    if (const Span span = c.args[0].span; message.text.empty() && span) {
        message.add(c.builder.result.sources[span.file].text().substr(span.begin, span.end - span.begin));
    }
    const Writer w = writer_for(c);
    c.builder.interface().require(w, w.condition(c.expr(0), c.entry.name), std::move(message.text),
                                  std::move(message.values));
    return c.give_nothing();
}

Value make_pipeline(Call& c) {
    std::vector<FuncId> outputs;
    for (const Value& arg : c.args) {
        std::ranges::copy(outputs_given(c.interpreter, arg), std::back_inserter(outputs));
    }
    return give_pipeline(c, outputs);
}

Value pipeline_of_generator(Call& c) {
    if (const GeneratorState& generator = generator_called(c); generator.is_inner) {
        return give_pipeline(c, inner_outputs(c.builder.interface(), generator));
    }
    std::vector<FuncId> outputs;
    std::ranges::transform(c.builder.outputs, std::back_inserter(outputs), &Builder::DeclaredOutput::func);
    return give_pipeline(c, outputs);
}

Value pipeline_outputs(Call& c) {
    Value list = give_pipeline(c, outputs_given(c.interpreter, c.self));
    list->type = c.interpreter.types().vector_of(plain_type(Kind::Func));
    return list;
}

constexpr std::string_view requirement_help =
    "Stops a run before it starts, with this message, unless a condition on scalar inputs and shapes holds.";

constexpr ApiEntry generator_rows[] = {
    {"", "Generator", "<Self>",
     "The base of a class whose generate() defines a pipeline, and whose schedule() schedules it.", nullptr,
     [](const TypeRequest&) { return plain_type(Kind::Generator); }},
    {"Generator", "using_autoscheduler", "()", "Whether an autoscheduler will write the schedule. It is false.",
     not_autoscheduled},
    {"Generator", "get_auto_schedule", "()", "The older spelling of using_autoscheduler().", not_autoscheduled},
    {"Generator", "add_requirement", "(Expr condition, any... message)", requirement_help, add_requirement},
    {"Generator", "get_pipeline", "()", "The Pipeline of all its outputs.", pipeline_of_generator},
    {"Generator", "name", "()", "The name under which it is registered.",
     [](Call& c) { return c.give(generator_called(c).name); }},
    {"GeneratorContext", "get_auto_schedule", "()", "The older spelling of a generator's using_autoscheduler().",
     not_autoscheduled},

    {"", "Pipeline", "", "Several Funcs that are computed together, as outputs.", nullptr, type_of_that_name},
    {"Pipeline", "Pipeline", "()", "An undefined Pipeline, to be assigned later.", make_pipeline},
    {"Pipeline", "Pipeline", "(any outputs, Func... more)", "Of one Func, or of a list of them.", make_pipeline},
    {"Func", "pipeline", "()", "The Pipeline whose one output it is.",
     [](Call& c) { return give_pipeline(c, {c.builder.func_of(c.self)}); }},
    {"Pipeline", "defined", "()", "Whether it has an output.",
     [](Call& c) { return c.give_bool(!c.self->parts.empty()); }},
    {"Pipeline", "outputs", "()", "Its outputs, as a vector of Funcs.", pipeline_outputs},
    {"Pipeline", "add_requirement", "(Expr condition, any... message)", requirement_help, add_requirement},
};

} // namespace

std::vector<FuncId> outputs_given(Interpreter& interpreter, const Value& value) {
    const HostType* func = plain_type(Kind::Func);
    if (value.kind() != Kind::Pipeline && value.kind() != Kind::Braces && value.kind() != Kind::Vector) {
        return {FuncId{interpreter.convert(value, func)->index}};
    }
    const Value list =
        value.kind() == Kind::Pipeline ? value : interpreter.convert(value, interpreter.types().vector_of(func));
    std::vector<FuncId> outputs;
    std::ranges::transform(list->parts, std::back_inserter(outputs),
                           [](const Ref& part) { return FuncId{part->index}; });
    return outputs;
}

/// Its parts are its outputs.
Value give_pipeline(const Call& c, const std::vector<FuncId>& outputs) {
    Value pipeline = c.interpreter.make(plain_type(Kind::Pipeline), c.span);
    for (const FuncId func : outputs) {
        pipeline->parts.push_back(c.give_handle(plain_type(Kind::Func), func.index).object);
    }
    return pipeline;
}

Value call_generator_method(Interpreter& interpreter, const GeneratorState& generator, std::string_view method,
                            Span span) {
    const Value object{generator.object, span, true};
    const NamePart named{method, object->type->definition->scope.find(method).span};
    return interpreter.has_method(object, method) ? interpreter.call_method(object, named, {}, span) : Value{};
}

GeneratorState& generator_called(const Call& c) {
    Interface& interface = c.builder.interface();
    if (!c.self.object || c.self.kind() != Kind::Class) {
        return *interface.running;
    }
    for (Ref whole = c.self.object; whole; whole = derived_part(*whole)) {
        const auto found = std::ranges::find(interface.generators, whole, &GeneratorState::object);
        if (found != interface.generators.end()) {
            return *found;
        }
    }
    if (!interface.running->name.empty() && interface.running->phase == GeneratorState::Phase::Constructor) {
        return *interface.running;
    }
    throw Rejection(c.self.span, "this generator has no target")
        .note({}, "make it with create<T>(), or outside a generator with T::create(context)");
}

void build_generator(Interpreter& interpreter, Builder& builder, const HostType* type, std::string name, Span span) {
    Interface& interface = builder.interface();
    GeneratorState& state = interface.generators.front();
    state.name = name;
    state.presets = presets_of(interface, name);
    const Value generator = interpreter.construct(type, {}, span);
    state.object = generator.object;
    const auto call = [&](std::string_view method) { return call_generator_method(interpreter, state, method, {}); };
    check_method_names(builder, *type->definition);
    const bool generates = interpreter.has_method(generator, "generate");
    if (!generates && !interpreter.has_method(generator, "build")) {
        throw Rejection(span, "the generator '{}' has no method 'generate'", type->name);
    }
    check_autoscheduler_bindings(builder, span);
    state.phase = GeneratorState::Phase::Configure;
    call("configure");
    require_presets_used(builder, span);
    interface.require_complete_inputs();
    state.phase = GeneratorState::Phase::Generate;
    if (generates) {
        call("generate");
    } else {
        notice_older(builder, type->definition->scope.find("build").span, "a 'build()' that returns the outputs",
                     "void generate(), with Input<...> and Output<...> members");
        builder.declare_outputs(outputs_given(interpreter, call("build")));
    }
    for (const Port& port : interface.ports) {
        if (!port.has_size && !port.is_inner) {
            throw interface.incomplete(port).note({}, "or call its resize() in generate()");
        }
    }
    if (builder.outputs.empty()) {
        throw Rejection(span, "the generator '{}' has no Output", type->name);
    }
    call("schedule");
    builder.finish(std::move(name));
}

ApiRows generator_api() {
    return generator_rows;
}

} // namespace lw::front
