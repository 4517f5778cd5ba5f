// A generator's Input<...> and Output<...>, and arrays of them.

#include "engine/front/library/algorithm/rows.h"
#include "engine/front/library/generators/inner_ports.h"
#include "engine/front/library/interface/generator.h"
#include "engine/front/library/interface/interface.h"

#include <algorithm>

namespace lw::front {
namespace {

bool is_output_row(const ApiEntry& entry) {
    return entry.name.ends_with("utput");
}

/// The type of one input or output. Its argument is the element type, `void` if that is left open, or Expr or Func.
HostType member_type(const TypeRequest& r, const HostType* held) {
    const bool is_buffer = held->is(Kind::Buffer) && !held->arguments.empty();
    const bool is_scalar = held->is(Kind::Number) || (held->is(Kind::Expr) && !is_output_row(r.entry));
    HostType type{.name = fmt::format("{}<{}>", is_output_row(r.entry) ? "Output" : "Input", held->name),
                  .arguments = {is_buffer ? held->element() : held},
                  .length = is_scalar ? 0 : held->length};
    if (!is_buffer && !is_scalar && !held->is(Kind::Func)) {
        throw unsupported(r.span, fmt::format("'{}'", type.name));
    }
    if (is_output_row(r.entry)) {
        type.kind = Kind::Output;
        type.owners = {"Output", "Port", "Func", "Stage", "OutputImageParam"};
    } else if (is_scalar) {
        type.kind = Kind::Param;
        type.owners = {"InputScalar", "Port", "Param"};
    } else {
        type.kind = Kind::ImageParam;
        type.owners = {"InputBuffer", "Port", "ImageParam", "OutputImageParam"};
        if (!is_buffer) {
            // The rows of Func work on the Func that stands for the input.
            type.owners.emplace_back("Func");
        }
    }
    return type;
}

/// Of `Input<T>` or `Output<T>`, by the name of the row.
const HostType* port_type(const TypeRequest& r) {
    const HostType* held = r.type_at(0);
    if (!held->is(Kind::Array)) {
        return r.types.intern(member_type(r, held));
    }
    const HostType* member = r.types.intern(member_type(r, held->element()));
    return r.types.intern({.kind = Kind::PortArray,
                           .name = fmt::format("{}<{}>", is_output_row(r.entry) ? "Output" : "Input", held->name),
                           .arguments = {member},
                           .length = held->length,
                           .owners = {"PortArray", "Port"}});
}

/// A Type, or a list of them.
std::vector<Type> types_given(const Call& c, const Value& value) {
    const HostType* one = plain_type(Kind::Type);
    if (value.kind() != Kind::Braces && value.kind() != Kind::Vector) {
        return {usable_type(c.interpreter.convert(value, one))};
    }
    const Value list = c.interpreter.convert(value, c.interpreter.types().vector_of(one));
    std::vector<Type> types;
    std::ranges::transform(list->parts, std::back_inserter(types),
                           [&](const Ref& part) { return usable_type({part, value.span}); });
    return types;
}

int count_given(const Call& c, const Value& value) {
    return static_cast<int>(c.interpreter.convert(value, int_type())->number.payload);
}

/// What follows the name of a scalar input: its value, and then its least and greatest.
ScalarInput scalar_given(const Call& c, const HostType* held, std::span<const Value> args) {
    if (args.size() == 2 || args.size() > 3) {
        throw Rejection(c.span, "after its name, '{}' takes a value, and then perhaps a min and a max", c.type->name);
    }
    const auto number = [&](size_t i) {
        return i < args.size() ? std::optional(c.interpreter.convert(args[i], held)->number) : std::nullopt;
    };
    return {.initial = number(0), .min = number(1), .max = number(2)};
}

/// From what the template's arguments say and what follows the name, which must agree.
Port& declare_port(const Call& c, const HostType* member, size_t name_at) {
    c.interpreter.spend(c.span, 1000);
    Port port{.name = checked_port_name(c.args[name_at]), .span = c.span, .is_array = c.type->is(Kind::PortArray)};
    Interface& interface = c.builder.interface();
    if (interface.running->phase >= GeneratorState::Phase::Generate) {
        throw Rejection(c.span, "'{}' is declared once generate() has begun", port.name)
            .note({}, "an Input or Output is a member of a generator, and a generator inside another comes from "
                      "create<T>() or apply<T>(...)");
    }
    port.is_inner = interface.running->is_inner;
    port.role = member->is(Kind::Output)  ? Port::Role::Output
                : member->is(Kind::Param) ? Port::Role::ScalarInput
                                          : Port::Role::BufferInput;
    if (member->element()->is(Kind::Number)) {
        port.signature.types = {member->element()->number};
    }
    if (member->length >= 0) {
        port.signature.dimensions = static_cast<int>(member->length);
    }
    const std::span<const Value> rest = std::span(c.args).subspan(name_at + 1);
    if (port.role == Port::Role::ScalarInput && member->element()->is(Kind::Number)) {
        port.scalar = scalar_given(c, member->element(), rest);
        return interface.declare(std::move(port));
    }
    Port& declared = interface.declare(std::move(port));
    for (const Value& arg : rest) {
        const bool is_count = Interpreter::decay(arg)->type->is_arithmetic();
        interface.refine(declared, is_count ? Signature{{}, count_given(c, arg)} : Signature{types_given(c, arg)},
                         arg.span);
    }
    return declared;
}

/// The one object of a port, or that at a position of an array.
Value new_member(const Call& c, const HostType* declared, size_t port_index, size_t position) {
    Interface& interface = c.builder.interface();
    Port& port = interface.ports[port_index];
    return port.is_inner ? inner_member(c, declared, port_index, position)
                         : c.give_handle(declared, interface.add_member(port));
}

Value make_port(Call& c) {
    declare_port(c, c.type, 0);
    return new_member(c, c.type, c.builder.interface().ports.size() - 1, 0);
}

Value make_port_array(Call& c) {
    Interface& interface = c.builder.interface();
    const size_t name_at = c.args[0]->type->is_textual() ? 0 : 1;
    Port& port = declare_port(c, c.type->element(), name_at);
    port.has_size = false;
    Value array = c.give_handle(c.type, static_cast<int32_t>(interface.ports.size() - 1));
    const std::optional<int64_t> sizes[] = {c.type->length < 0 ? std::nullopt : std::optional(c.type->length),
                                            name_at == 0 ? std::nullopt : std::optional(c.integer(0)),
                                            interface.bound_size(port)};
    for (const std::optional<int64_t>& size : sizes) {
        if (size) {
            size_port_array(c, array, *size, c.span);
        }
    }
    return array;
}

Port& own_port(const Call& c) {
    return c.builder.interface().port_of(c.self);
}

void require_configuring(const Call& c) {
    const GeneratorState& running = *c.builder.interface().running;
    // Whoever makes a generator may complete its ports before applying it.
    const bool is_from_outside = c.self.object && c.self.kind() != Kind::Class && own_port(c).is_inner;
    if (running.phase != GeneratorState::Phase::Configure && !is_from_outside) {
        throw Rejection(c.name_span, "'{}' can be called only in a generator's configure()", c.entry.name);
    }
}

Value add_port(Call& c) {
    require_configuring(c);
    const HostType* type = port_type({c.entry, c.interpreter.types(), c.template_arguments, c.span});
    const Ref& port =
        c.builder.interface().running->added.emplace_back(c.interpreter.construct(type, c.args, c.span).object);
    return c.interpreter.make_pointer(port, -1, c.span);
}

Value set_port_form(Call& c) {
    require_configuring(c);
    const Signature more =
        c.entry.name == "set_type" ? Signature{types_given(c, c.args[0])} : Signature{{}, count_given(c, c.args[0])};
    c.builder.interface().refine(own_port(c), more, c.span);
    return c.give_nothing();
}

Value resize_port_array(Call& c) {
    if (own_port(c).role != Port::Role::Output) {
        require_configuring(c);
    }
    size_port_array(c, c.self, c.integer(0), c.span);
    return c.give_nothing();
}

Value sized_array(const Call& c) {
    if (!own_port(c).has_size) {
        throw c.builder.interface().incomplete(own_port(c)).note(c.span, "it is used here");
    }
    return c.self;
}

Value array_member(Call& c) {
    if (c.integer(0) < 0 || c.integer(0) >= std::ssize(sized_array(c)->parts)) {
        throw Rejection(c.args[0].span, "'{}' has {} members, so it has no member {}", own_port(c).name,
                        c.self->parts.size(), c.integer(0));
    }
    Value member = c.interpreter.element(c.self, c.integer(0), c.span);
    c.builder.mention(*member.object, c.self.span);
    return member;
}

Value array_end(Call& c) {
    const int64_t index = c.entry.name == "end" ? std::ssize(sized_array(c)->parts) : 0;
    return c.interpreter.make_pointer(c.self.object, index, c.span);
}

/// Makes the call on each member, or on the one that a leading index picks.
Value estimate_members(Call& c) {
    const NamePart name{c.entry.name, c.name_span};
    if (own_port(c).role == Port::Role::ScalarInput && c.args.size() == 2) {
        const Value member = c.interpreter.element(sized_array(c), c.interpreter.to_integer(c.args[0]), c.span);
        return c.interpreter.call_method(member, name, {c.args[1]}, c.span);
    }
    for (size_t i = 0; i < sized_array(c)->parts.size(); i++) {
        c.interpreter.call_method(c.self.part(i, c.self.span), name, c.args, c.span);
    }
    return c.self;
}

/// What it is defined as, or else what is known from its declaration.
Signature port_signature(const Call& c, bool needs_types) {
    const bool is_func = c.self.kind() == Kind::Output || c.self.kind() == Kind::Func;
    const bool is_defined = is_func && !c.builder.pipeline.funcs[c.builder.func_of(c.self)].stages.empty();
    Signature signature = is_defined ? c.builder.algorithm.signature(c.builder.func_of(c.self)) : own_port(c).signature;
    if (needs_types ? signature.types.empty() : !signature.dimensions) {
        throw c.builder.interface().incomplete(own_port(c)).note(c.span, "it is needed here");
    }
    return signature;
}

Value port_element_type(Call& c) {
    const std::vector<Type> types = port_signature(c, true).types;
    if (types.size() > 1) {
        throw Rejection(c.name_span, "'{}' is a Tuple of {}", own_port(c).name, spell_types(types))
            .fix(c.name_span, "types");
    }
    return c.give(types[0]);
}

Value port_element_types(Call& c) {
    return give_vector(c, Kind::Type, port_signature(c, true).types, [&](Type type) { return c.give(type); });
}

Value port_name(Call& c) {
    const Port& port = own_port(c);
    if (!port.is_array || c.self.kind() == Kind::PortArray) {
        return c.give(port.name);
    }
    if (port.is_inner) {
        return c.give(c.self.kind() == Kind::Func ? c.builder.pipeline.funcs[c.builder.func_of(c.self)].name
                                                  : port.name);
    }
    return c.give(
        fmt::format("{}_{}", port.name, std::ranges::find(port.members, c.self->index) - port.members.begin()));
}

constexpr std::string_view input_help = "An input of a generator: Input<Buffer<T, N>>, Input<Func> or Input<T> for a "
                                        "number. With T[N] or T[] it is an array of them.";
constexpr std::string_view output_help = "An output of a generator, which is defined and scheduled as a Func is: "
                                         "Output<Buffer<T, N>>, Output<Func>, Output<T>, or an array of them.";
constexpr std::string_view form_help =
    "With its name, and then the Type and the dimensions that its template's arguments leave open.";

constexpr ApiEntry port_rows[] = {
    {"", "Input", "<T>", input_help, nullptr, port_type},
    {"", "GeneratorInput", "<T>", input_help, nullptr, port_type},
    {"", "Output", "<T>", output_help, nullptr, port_type},
    {"", "GeneratorOutput", "<T>", output_help, nullptr, port_type},
    {"InputBuffer", "InputBuffer", "(string name, any... type_and_dimensions)", form_help, make_port},
    {"InputScalar", "InputScalar", "(string name, any... value_min_max)",
     "With its name, and perhaps a default value, a min and a max.", make_port},
    {"Output", "Output", "(string name, any... types_and_dimensions)", form_help, make_port},
    {"InnerScalar", "set_estimate", "(any value)", "", [](Call& c) { return c.give_nothing(); }},
    {"Generator", "add_input", "<T>(string name, any... type_and_dimensions)",
     "In configure(), adds an Input<T> and gives a pointer to it.", add_port},
    {"Generator", "add_output", "<T>(string name, any... types_and_dimensions)",
     "In configure(), adds an Output<T> and gives a pointer to it.", add_port},

    {"Port", "name", "()", "The name by which it is bound.", port_name},
    {"Port", "type", "()", "The type of its elements.", port_element_type},
    {"Port", "types", "()", "The type of each of its values.", port_element_types},
    {"Port", "dimensions", "()", "How many dimensions it has.",
     [](Call& c) { return c.give_int(*port_signature(c, false).dimensions); }},
    {"Port", "set_type", "(any type)", "In configure(), gives it the Type, or the list of Types, that was left open.",
     set_port_form},
    {"Port", "set_dimensions", "(int dimensions)", "In configure(), gives it the dimensions that were left open.",
     set_port_form},

    {"PortArray", "PortArray", "(string name, any... as_for_one)",
     "Its members are bound as NAME_0, NAME_1 and so on. NAME.size gives a size that is left open.", make_port_array},
    {"PortArray", "PortArray", "(int size, string name, any... as_for_one)", "The same, with its size.",
     make_port_array},
    {"PortArray", "size", "()", "How many members it has.",
     [](Call& c) { return c.give_size(sized_array(c)->parts.size()); }},
    {"PortArray", "operator[]", "(int index)", "One of its members.", array_member},
    {"PortArray", "at", "(int index)", "One of its members.", array_member},
    {"PortArray", "begin", "()", "An iterator at its first member.", array_end},
    {"PortArray", "end", "()", "An iterator past its last member.", array_end},
    {"PortArray", "resize", "(int size)", "Gives an array of outputs the size that was left open.", resize_port_array},
    {"PortArray", "set_array_size", "(int size)", "In configure(), gives it the size that was left open.",
     resize_port_array},
    {"PortArray", "set_estimates", "(Region estimates)", "Gives every member these estimates.", estimate_members},
    {"PortArray", "set_estimate", "(any... estimate)",
     "Gives every member an estimate, or of an array of numbers, the one at a leading index.", estimate_members},
};

} // namespace

void size_port_array(const Call& c, const Value& array, int64_t size, Span span) {
    Port& port = c.builder.interface().port_of(array);
    if (size < 0) {
        throw Rejection(span, "'{}' cannot have {} members", port.name, size);
    }
    if (port.has_size && size != std::ssize(array->parts)) {
        throw Rejection(span, "'{}' has {} members already, so it cannot be given {}", port.name, array->parts.size(),
                        size);
    }
    port.has_size = true;
    while (std::ssize(array->parts) < size) {
        c.interpreter.spend(span, 1000);
        array->parts.push_back(new_member(c, array->type->element(), array->index, array->parts.size()).object);
    }
}

ApiRows port_api() {
    return port_rows;
}

} // namespace lw::front
