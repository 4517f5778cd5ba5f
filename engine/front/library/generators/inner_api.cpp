// Generators that host code makes and applies, and the context that they are made in.

#include "engine/front/library/algorithm/rows.h"
#include "engine/front/library/generators/inner.h"
#include "engine/front/library/generators/inner_ports.h"
#include "engine/front/library/generators/registration.h"
#include "engine/front/library/interface/generator.h"
#include "engine/front/library/interface/interface.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lw::front {
namespace {

using Phase = GeneratorState::Phase;

Value give_context(const Call& c, const Target& target) {
    Value context = c.interpreter.make(plain_type(Kind::GeneratorContext), c.span);
    context->extra = target;
    return context;
}

Value context_for_target(Call& c) {
    return give_context(c, c.args[0]->as<Target>());
}

Value no_autoscheduler(Call& c) {
    return c.interpreter.call_standard("__no_autoscheduler", {}, c.span);
}

/// That of the context or generator that the call is made on.
const Target& target_to_create_for(const Call& c) {
    return c.entry.owner == "GeneratorContext" ? c.self->as<Target>() : generator_called(c).target;
}

Value create_of_type(Call& c) {
    return create_generator(c.interpreter, c.builder, c.template_arguments[0].type, target_to_create_for(c), c.span);
}

/// `T::create(context)`.
Value create_own_type(Call& c) {
    if (!c.type) {
        throw Rejection(c.name_span, "'create' needs the class of the generator: write context.create<T>()");
    }
    return create_generator(c.interpreter, c.builder, c.type, c.args[0]->as<Target>(), c.span);
}

GeneratorState& inner_called(const Call& c) {
    GeneratorState& generator = generator_called(c);
    if (!generator.is_inner || !generator.object) {
        throw Rejection(c.name_span, "'{}' is for a generator that create<T>() has made", c.entry.name);
    }
    return generator;
}

Values inputs_of(const Call& c, const GeneratorState& generator) {
    Interface& interface = c.builder.interface();
    Values ports = ports_of(interface, generator);
    std::erase_if(ports, [&](const Value& port) { return interface.port_of(port).role == Port::Role::Output; });
    return ports;
}

void prepare_for_inputs(const Call& c, GeneratorState& generator) {
    if (generator.phase >= Phase::Generate) {
        throw Rejection(c.name_span, "this '{}' has been applied already", generator.object->type->name)
            .note({}, "each use needs a generator of its own, from create<T>()");
    }
    configure_generator(c.interpreter, c.builder, generator, c.span);
}

void bind_all_inputs(const Call& c, GeneratorState& generator) {
    prepare_for_inputs(c, generator);
    const Values inputs = inputs_of(c, generator);
    if (inputs.size() != c.args.size()) {
        std::string names;
        for (const Value& input : inputs) {
            names.append(names.empty() ? "" : ", ").append(c.builder.interface().port_of(input).name);
        }
        throw Rejection(c.span, "'{}' has {} input{}, but is given {}", generator.object->type->name, inputs.size(),
                        inputs.size() == 1 ? "" : "s", c.args.size())
            .note({}, fmt::format("it takes ({})", names));
    }
    for (size_t i = 0; i < inputs.size(); i++) {
        bind_input(c, inputs[i], c.args[i]);
    }
}

/// An output may have been assigned any Func, and its type may have been set after its Func was made.
void check_inner_outputs(const Call& c, const GeneratorState& generator) {
    Interface& interface = c.builder.interface();
    for (const Value& port : ports_of(interface, generator)) {
        const Port& declared = interface.port_of(port);
        for (const Value& member : declared.role == Port::Role::Output ? members_of(port) : Values{}) {
            const Func& func = c.builder.pipeline.funcs[FuncId{member->index}];
            const auto& [types, dimensions] = declared.signature;
            if (!func.stages.empty() &&
                ((!types.empty() && types != func.types) || (dimensions && *dimensions != std::ssize(func.args)))) {
                throw Rejection(declared.span,
                                "the output '{}' is not declared as '{}' is defined: with {} dimensions of {}",
                                declared.name, func.name, func.args.size(), spell_types(func.types));
            }
        }
    }
}

void generate_inner(const Call& c, GeneratorState& generator) {
    if (!c.interpreter.has_method({generator.object}, "generate")) {
        throw Rejection(c.span, "the generator '{}' has no method 'generate'", generator.object->type->name);
    }
    const Temporarily running(c.builder.interface().running, &generator);
    generator.phase = Phase::Generate;
    call_generator_method(c.interpreter, generator, "generate", c.span);
    check_inner_outputs(c, generator);
    call_generator_method(c.interpreter, generator, "schedule", c.span);
    generator.phase = Phase::Done;
}

Value set_inputs(Call& c) {
    bind_all_inputs(c, inner_called(c));
    return c.give_nothing();
}

Value apply_to_inputs(Call& c) {
    GeneratorState& generator = inner_called(c);
    bind_all_inputs(c, generator);
    generate_inner(c, generator);
    return c.give_nothing();
}

Value create_and_apply(Call& c) {
    Value pointer = create_of_type(c);
    const NamePart get{"get", c.span};
    c.self = c.interpreter.dereference(c.interpreter.call_method(pointer, get, {}, c.span), 0, c.span);
    apply_to_inputs(c);
    return pointer;
}

Value build_inner_pipeline(Call& c) {
    GeneratorState& generator = inner_called(c);
    prepare_for_inputs(c, generator);
    generate_inner(c, generator);
    return give_pipeline(c, inner_outputs(c.builder.interface(), generator));
}

Value realize_inner(Call& c) {
    const Value pipeline = give_pipeline(c, inner_outputs(c.builder.interface(), inner_called(c)));
    return c.interpreter.call_method(pipeline, {"realize", c.name_span}, c.args, c.span);
}

Value port_named(const Call& c, const Values& ports, std::string_view name, std::string_view what, Span span) {
    std::vector<std::string> names;
    for (const Value& port : ports) {
        if (names.emplace_back(c.builder.interface().port_of(port).name) == name) {
            return port;
        }
    }
    throw Rejection(span, "this generator has no {} '{}'", what, name)
        .note({}, fmt::format("it has {}", names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))));
}

Value bind_named_input(Call& c) {
    GeneratorState& generator = inner_called(c);
    prepare_for_inputs(c, generator);
    bind_input(c, port_named(c, inputs_of(c, generator), c.text(0), "input", c.args[0].span), c.args[1]);
    return c.give_nothing();
}

Value funcs_of_output(Call& c) {
    Interface& interface = c.builder.interface();
    Values outputs = ports_of(interface, inner_called(c));
    std::erase_if(outputs, [&](const Value& port) { return interface.port_of(port).role != Port::Role::Output; });
    return give_vector(c, Kind::Func, members_of(port_named(c, outputs, c.text(0), "output", c.args[0].span)),
                       [&](const Value& member) { return c.give_handle(plain_type(Kind::Func), member->index); });
}

/// A GeneratorParam, or a setting such as `input.type`.
void set_by_name(const Call& c, const GeneratorState& generator, const Value& name, const Value& value) {
    for (const Ref& param : params_of(generator)) {
        if (param->text == name->text) {
            set_generator_param(c, *param, value);
            return;
        }
    }
    const size_t dot = name->text.rfind('.');
    const std::string field = dot == std::string::npos ? "" : name->text.substr(dot + 1);
    if (field != "type" && field != "dim" && field != "size") {
        throw Rejection(name.span, "this generator has no GeneratorParam '{}'", name->text);
    }
    Interface& interface = c.builder.interface();
    const Value port =
        port_named(c, ports_of(interface, generator), name->text.substr(0, dot), "input or output", name.span);
    const std::string text = c.interpreter.convert(value, plain_type(Kind::String))->text;
    if (field != "size") {
        interface.refine(interface.port_of(port), field, text);
    } else if (port.kind() == Kind::PortArray) {
        size_port_array(c, port, read_array_size(interface.port_of(port), text), value.span);
    } else {
        throw Rejection(name.span, "'{}' is no array, so it has no size", interface.port_of(port).name);
    }
}

Value set_one_by_name(Call& c) {
    set_by_name(c, inner_called(c), c.args[0], c.args[1]);
    return c.give_nothing();
}

Value set_all_by_name(Call& c) {
    const auto text = [&](const std::string& s) { return c.interpreter.make_text(Kind::String, s, c.args[0].span); };
    for (const auto& [name, value] : settings_given(c, c.args[0])) {
        set_by_name(c, inner_called(c), text(name), text(value));
    }
    return c.give_nothing();
}

constexpr std::string_view create_help =
    "Makes a generator of class T and gives a unique_ptr to it, so that its GeneratorParams can be set before apply.";
constexpr std::string_view create_and_apply_help =
    "Makes a generator of class T, applies it to these inputs, and gives a unique_ptr to it.";
constexpr std::string_view autoscheduler_help = "The autoscheduler that will write the schedule. Its name is empty.";

constexpr ApiEntry inner_generator_rows[] = {
    {"Generator", "create", "<T>()", create_help, create_of_type},
    {"Generator", "create", "static (GeneratorContext context)", "The same, as T::create(context).", create_own_type},
    {"Generator", "apply", "<T>(any... inputs)", create_and_apply_help, create_and_apply},
    {"Generator", "apply", "(any... inputs)",
     "Gives a generator its inputs in their order, and calls its configure(), generate() and schedule().",
     apply_to_inputs},
    {"Generator", "set_inputs", "(any... inputs)", "Only gives it its inputs.", set_inputs},
    {"Generator", "bind_input", "(string name, any values)", "Gives it one input, or one array of them.",
     bind_named_input},
    {"Generator", "build_pipeline", "()", "Calls generate() and schedule() of one that has its inputs.",
     build_inner_pipeline},
    {"Generator", "output_func", "(string name)", "The Funcs of one output, in a vector.", funcs_of_output},
    {"Generator", "set_generatorparam_value", "(string name, any value)",
     "Sets a GeneratorParam, or a NAME.type, NAME.dim or NAME.size, by its name.", set_one_by_name},
    {"Generator", "set_generatorparam_values", "(any settings)", "The same for a map of names and texts.",
     set_all_by_name},
    {"Generator", "realize", "(any... as_for_a_Pipeline)", "Realizes the outputs of one that has been applied.",
     realize_inner},
    {"Generator", "context", "()", "What it is built for.",
     [](Call& c) { return give_context(c, generator_called(c).target); }},

    {"", "GeneratorContext", "", "What a generator is built for.", nullptr, type_of_that_name},
    {"GeneratorContext", "GeneratorContext", "(Target target)", "For that target.", context_for_target},
    {"GeneratorContext", "with_target", "(Target target)", "A copy for another target.", context_for_target},
    {"GeneratorContext", "autoscheduler_params", "()", autoscheduler_help, no_autoscheduler},
    {"GeneratorContext", "create", "<T>()", create_help, create_of_type},
    {"GeneratorContext", "apply", "<T>(any... inputs)", create_and_apply_help, create_and_apply},
};

} // namespace

Value create_generator(Interpreter& interpreter, Builder& builder, const HostType* type, const Target& target,
                       Span span) {
    if (!type || !type->is(Kind::Class) || !type->definition->is_generator) {
        throw Rejection(span, "'{}' does not derive from 'Generator'", type ? type->name : "a number");
    }
    interpreter.spend(span, 1000);
    Interface& interface = builder.interface();
    GeneratorState& generator =
        interface.generators.emplace_back(GeneratorState{.target = target, .is_inner = true, .name = type->name});
    const Temporarily running(interface.running, &generator);
    const Value none = interpreter.make(interpreter.types().pointer_to(type), span);
    Value pointer = interpreter.call_standard("__new_generator", {none}, span);
    generator.object =
        interpreter.dereference(interpreter.call_method(pointer, {"get", span}, {}, span), 0, span).object;
    generator.phase = Phase::Created;
    // A member that could not be made has been reported.
    if (std::ranges::any_of(generator.object->parts, [](const Ref& part) { return part->is_poisoned; })) {
        throw FollowOn();
    }
    return pointer;
}

void configure_generator(Interpreter& interpreter, Builder& builder, GeneratorState& generator, Span span) {
    if (generator.phase == Phase::Created) {
        const Temporarily running(builder.interface().running, &generator);
        generator.phase = Phase::Configure;
        call_generator_method(interpreter, generator, "configure", span);
        generator.phase = Phase::Configured;
    }
}

ApiRows inner_generator_api() {
    return inner_generator_rows;
}

} // namespace lw::front
