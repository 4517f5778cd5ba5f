#include "engine/front/library/generators/inner_ports.h"

#include "engine/front/library/algorithm/rows.h"
#include "engine/front/library/interface/generator.h"
#include "engine/front/library/interface/interface.h"

#include <algorithm>

namespace lw::front {
namespace {

constexpr std::string_view inner_owner = "InnerPort";

bool is_declared_as_func(const HostType* declared) {
    return declared->is(Kind::Output) || declared->element()->is(Kind::Func);
}

HostType inner_type(const HostType* declared, size_t port_index) {
    HostType type{.name = declared->name, .arguments = {declared}, .length = static_cast<int64_t>(port_index)};
    if (is_declared_as_func(declared)) {
        type.kind = Kind::Func;
        type.owners = {inner_owner, "Port", "Func", "Stage", "OutputImageParam"};
    } else if (declared->is(Kind::Param)) {
        type.kind = Kind::Expr;
        type.owners = {inner_owner, "InnerScalar", "Port", "Expr"};
    } else {
        type.kind = Kind::ImageParam;
        type.owners = {inner_owner, "InputBuffer", "Port", "ImageParam", "OutputImageParam"};
    }
    return type;
}

/// As in Halide, all that lies inside the object counts, also in a member that is a struct or an array.
void collect_fields(const Ref& object, bool (*is_wanted)(const HostType*), std::vector<Ref>& found) {
    const Class* definition = object->type->is(Kind::Class) ? object->type->definition : nullptr;
    if (is_wanted(object->type)) {
        found.push_back(object);
    } else if (definition || object->type->is(Kind::Array)) {
        for (size_t i = 0; i < object->parts.size(); i++) {
            if (!definition || !definition->fields[i].is_reference) {
                collect_fields(object->parts[i], is_wanted, found);
            }
        }
    }
}

/// What the port was declared or set to hold must be what it is given.
void require_suits(const Call& c, Port& port, const Signature& given, Span span) {
    const Signature& known = port.signature;
    if (!known.types.empty() && known.types != given.types) {
        Rejection rejection(span, "the input '{}' takes {}, but this is {}", port.name, spell_types(known.types),
                            spell_types(given.types));
        if (port.role == Port::Role::ScalarInput) {
            rejection.diagnostic.note({}, "convert it with cast<{}>(...)", cpp_name(known.types[0]));
        }
        throw std::move(rejection).note(port.span, "it is declared here");
    }
    if (known.dimensions && known.dimensions != given.dimensions) {
        throw Rejection(span, "the input '{}' takes {} dimensions, but this has {}", port.name, *known.dimensions,
                        *given.dimensions)
            .note(port.span, "it is declared here");
    }
    c.builder.interface().refine(port, given, span);
}

Rejection wrong_input(const Port& port, std::string_view wanted, const Value& given) {
    return Rejection(given.span, "the input '{}' takes {}, but this is '{}'", port.name, wanted, given->type->name)
        .note(port.span, "it is declared here");
}

Value func_given(const Call& c, Port& port, const Value& given) {
    const HostType* type = plain_type(Kind::Func);
    if (given.kind() != Kind::Buffer && c.interpreter.rank(given, type) == Rank::None) {
        throw wrong_input(port, "a Func", given);
    }
    const FuncId func = c.builder.func_of(given.kind() == Kind::Buffer ? given : c.interpreter.convert(given, type));
    c.builder.algorithm.count_hidden_definitions(given.kind() == Kind::Buffer ? 1 : 0);
    if (c.builder.pipeline.funcs[func].stages.empty()) {
        throw c.builder.algorithm.with_namesake(
            Rejection(given.span, "the input '{}' is given a Func that is not defined yet", port.name), func);
    }
    require_suits(c, port, c.builder.algorithm.signature(func), given.span);
    return c.give_handle(type, func.index);
}

Value buffer_given(const Call& c, Port& port, const Value& given) {
    if (given.kind() != Kind::Buffer && given.kind() != Kind::ImageParam) {
        throw wrong_input(port, "a Buffer or an input buffer", given)
            .note({}, "to take what the pipeline computes, declare it as an Input<Func>");
    }
    Value image = given.kind() == Kind::Buffer ? image_holding(c.interpreter, c.builder, given) : given;
    const BufferInfo& info = c.builder.ir().buffers[c.builder.buffer_of(image)];
    require_suits(c, port, {{info.type}, static_cast<int>(info.dimensions.size())}, given.span);
    // Halide wraps it in a Func once more. A new input has been counted already.
    c.builder.algorithm.count_hidden_definitions(given.kind() == Kind::Buffer ? 0 : 1);
    return image;
}

Value scalar_given_to(const Call& c, Port& port, const Value& given) {
    const Value plain = Interpreter::decay(given);
    const HostType* type = plain_type(Kind::Expr);
    if (c.interpreter.rank(plain, type) == Rank::None) {
        throw wrong_input(port, "an Expr", given);
    }
    // A C++ number keeps its own type here, as in `Expr(value)`.
    const Expr e = plain.kind() == Kind::Number ? c.builder.writer(given.span).constant(plain->number)
                                                : defined_expr(c.interpreter.convert(plain, type));
    require_suits(c, port, {{e->type}, 0}, given.span);
    return c.give(e);
}

void bind_member(const Call& c, Port& port, Object& member, const Value& given) {
    const Value value = member.type->is(Kind::Func)   ? func_given(c, port, given)
                        : member.type->is(Kind::Expr) ? scalar_given_to(c, port, given)
                                                      : buffer_given(c, port, given);
    member.index = value->index;
    member.expr = value->expr;
}

} // namespace

bool is_inner_port(const HostType* type) {
    return !type->owners.empty() && type->owners[0] == inner_owner;
}

bool is_stub_buffer(const HostType* type) {
    return type->name == "StubInputBuffer";
}

Value inner_member(const Call& c, const HostType* declared, size_t port_index, size_t position) {
    const Port& port = c.builder.interface().ports[port_index];
    Value member = c.interpreter.make(c.interpreter.types().add(inner_type(declared, port_index)), c.span);
    if (member.kind() == Kind::Func) {
        const std::string name = port.is_array ? fmt::format("{}_{}", port.name, position) : port.name;
        member->index = c.builder.algorithm.add_func(name, c.builder.origin(port.span), port.signature).index;
    }
    return member;
}

Value image_holding(Interpreter& interpreter, Builder& builder, const Value& buffer) {
    const Span span = buffer.span;
    const auto ask = [&](std::string_view what) { return interpreter.call_method(buffer, {what, span}, {}, span); };
    const std::string name = fmt::format("{}_{}", ask("name")->text, builder.pipeline.buffer_inputs.size());
    Value image =
        interpreter.construct(plain_type(Kind::ImageParam),
                              {ask("type"), ask("dimensions"), interpreter.make_text(Kind::String, name, span)}, span);
    interpreter.call_method(image, {"set", span}, {buffer}, span);
    return image;
}

Values ports_of(Interface& interface, const GeneratorState& generator) {
    std::vector<Ref> found;
    collect_fields(
        generator.object, [](const HostType* type) { return is_inner_port(type) || type->is(Kind::PortArray); }, found);
    found.insert(found.end(), generator.added.begin(), generator.added.end());
    Values ports;
    for (const Ref& object : found) {
        ports.push_back({object, interface.port_of({object}).span, true});
    }
    return ports;
}

std::vector<Ref> params_of(const GeneratorState& generator) {
    std::vector<Ref> found;
    collect_fields(generator.object, [](const HostType* type) { return type->is(Kind::GeneratorParam); }, found);
    return found;
}

Values members_of(const Value& port) {
    if (!port->type->is_sequence()) {
        return {port};
    }
    Values members;
    for (size_t i = 0; i < port->parts.size(); i++) {
        members.push_back(port.part(i, port.span));
    }
    return members;
}

std::vector<FuncId> inner_outputs(Interface& interface, const GeneratorState& generator) {
    std::vector<FuncId> outputs;
    for (const Value& port : ports_of(interface, generator)) {
        for (const Value& member : interface.port_of(port).role == Port::Role::Output ? members_of(port) : Values{}) {
            outputs.push_back({member->index});
        }
    }
    return outputs;
}

void bind_input(const Call& c, const Value& port, const Value& given) {
    Port& declared = c.builder.interface().port_of(port);
    const bool is_list = given.kind() == Kind::Braces || given->type->is_sequence();
    const Values values = given.kind() == Kind::Braces ? given->as<Values>() : members_of(given);
    if (declared.is_array && !is_list) {
        throw wrong_input(declared, "a vector", given);
    }
    if (declared.is_array) {
        size_port_array(c, port, std::ssize(values), given.span);
    } else if (values.size() != 1) {
        throw wrong_input(declared, "one value", given);
    }
    const Values members = members_of(port);
    for (size_t i = 0; i < members.size(); i++) {
        bind_member(c, declared, *members[i].object, values[i]);
    }
}

} // namespace lw::front
