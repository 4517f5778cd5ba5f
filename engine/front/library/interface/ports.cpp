// The inputs and outputs that a generator declares, and the bindings that complete them.

#include "engine/front/library/generators/inner_ports.h"
#include "engine/front/library/interface/interface.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <ranges>

namespace lw::front {
namespace {

constexpr int64_t most_port_dimensions = 16;
constexpr int64_t most_port_members = 256;

std::vector<std::string> names_of_types(const std::vector<Type>& types) {
    std::vector<std::string> names;
    std::ranges::transform(types, std::back_inserter(names), [](Type type) { return to_string(type); });
    return names;
}

std::vector<Type> read_types(const Port& port, const std::string& text) {
    const std::vector<std::string> names = names_of_types(bindable_types());
    std::vector<Type> types;
    for (const auto piece : std::views::split(text, ',')) {
        const auto found = std::ranges::find(names, std::string(piece.begin(), piece.end()));
        if (found == names.end()) {
            types.clear();
            break;
        }
        types.push_back(bindable_types()[found - names.begin()]);
    }
    if (types.empty()) {
        throw Rejection(port.span, "'{}.type' takes one of {}, not '{}'", port.name, fmt::join(names, ", "), text);
    }
    return types;
}

int read_count(const Port& port, std::string_view field, const std::string& text, int64_t most) {
    int count = -1;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc() || end != text.data() + text.size() || count < 0 || count > most) {
        throw Rejection(port.span, "'{}.{}' takes a whole number from 0 to {}, not '{}'", port.name, field, most, text);
    }
    return count;
}

std::string member_name(const Port& port, size_t position) {
    return port.is_array ? fmt::format("{}_{}", port.name, position) : port.name;
}

} // namespace

const std::string& checked_port_name(const Value& name) {
    if (name->text.empty() || name->text.size() > 200) {
        throw Rejection(name.span, "the name of an input or output has from 1 to 200 characters");
    }
    return name->text;
}

void check_dimension_count(int dimensions, Span span) {
    if (dimensions < 0 || dimensions > most_port_dimensions) {
        throw Rejection(span, "a buffer has from 0 to {} dimensions, not {}", most_port_dimensions, dimensions);
    }
}

const std::vector<Type>& bindable_types() {
    static const std::vector<Type> types{Type::boolean(),        Type::unsigned_int(8),  Type::unsigned_int(16),
                                         Type::unsigned_int(32), Type::unsigned_int(64), Type::signed_int(8),
                                         Type::signed_int(16),   Type::signed_int(32),   Type::signed_int(64),
                                         Type::floating(32),     Type::floating(64)};
    return types;
}

std::string spell_types(const std::vector<Type>& types) {
    return types.size() == 1 ? to_string(types[0]) : fmt::format("{{{}}}", fmt::join(names_of_types(types), ", "));
}

int64_t read_array_size(const Port& port, const std::string& text) {
    return read_count(port, "size", text, most_port_members);
}

const std::string* Interface::setting(const std::string& name) const {
    for (const Settings* settings : {&builder_.request.bindings, &generators.front().presets}) {
        if (const auto found = settings->find(name); found != settings->end()) {
            return &found->second;
        }
    }
    return nullptr;
}

/// Lists `NAME.field` among the GeneratorParams, and gives what it is bound to, if anything.
const std::string* Interface::offer_setting(const Port& port, std::string_view field, bool even_if_unbound) {
    if (port.is_inner) {
        return nullptr;
    }
    GeneratorParamInfo info{.name = fmt::format("{}.{}", port.name, field), .span = port.span};
    const std::string* value = setting(info.name);
    std::vector<GeneratorParamInfo>& params = builder_.result.generator_params;
    if ((value || even_if_unbound) && std::ranges::count(params, info.name, &GeneratorParamInfo::name) == 0) {
        info.kind = GeneratorParamInfo::Kind::Choice;
        info.value = value ? *value : "";
        if (field == "type") {
            info.choices = names_of_types(bindable_types());
        }
        // A larger array can still be bound by its name.
        for (int count = 0; field != "type" && count <= most_port_dimensions; count++) {
            info.choices.push_back(std::to_string(count));
        }
        params.push_back(std::move(info));
    }
    return value;
}

Port& Interface::declare(Port port) {
    const Signature stated = std::exchange(port.signature, {});
    Port& declared = ports.emplace_back(std::move(port));
    refine(declared, stated, declared.span);
    for (const std::string_view field : {"type", "dim"}) {
        if (const std::string* text = offer_setting(declared, field, false)) {
            refine(declared, field, *text);
        }
    }
    return declared;
}

void Interface::refine(Port& port, std::string_view field, const std::string& text) {
    const Signature more = field == "type" ? Signature{read_types(port, text)}
                                           : Signature{{}, read_count(port, field, text, most_port_dimensions)};
    refine(port, more, port.span);
}

std::optional<int64_t> Interface::bound_size(const Port& port) {
    const std::string* text = offer_setting(port, "size", false);
    return text ? std::optional(read_array_size(port, *text)) : std::nullopt;
}

int32_t Interface::add_member(Port& port) {
    if (std::ssize(port.members) == most_port_members) {
        throw Rejection(port.span, "an array of inputs or outputs has at most {} members", most_port_members);
    }
    Pipeline& pipeline = builder_.pipeline;
    const std::string name = member_name(port, port.members.size());
    const OriginId origin = builder_.origin(port.span);
    size_t index = 0;
    if (port.role == Port::Role::BufferInput) {
        index = pipeline.buffer_inputs.size();
        pipeline.buffer_inputs.emplace_back();
    } else if (port.role == Port::Role::ScalarInput) {
        index = pipeline.scalar_inputs.size();
        const Type type = port.signature.types.empty() ? Type::index() : port.signature.types[0];
        pipeline.scalar_inputs.emplace_back(port.scalar).var =
            builder_.ir().add(Variable{.name = name, .type = type, .role = VarRole::Scalar, .origin = origin});
    } else {
        index = builder_.outputs.size();
        builder_.outputs.push_back({name, builder_.algorithm.add_func(name, origin, port.signature), {}, port.span});
    }
    port.members.push_back(static_cast<int32_t>(index));
    complete_members(port);
    return port.members.back();
}

/// Gives each member what has become known of the port.
void Interface::complete_members(const Port& port) {
    const auto& [types, dimensions] = port.signature;
    Ir& ir = builder_.ir();
    for (size_t position = 0; position < port.members.size(); position++) {
        const int32_t index = port.members[position];
        if (port.role == Port::Role::Output) {
            builder_.outputs[index].signature = port.signature;
        } else if (port.role == Port::Role::ScalarInput) {
            VarId& var = builder_.pipeline.scalar_inputs[index].var;
            if (!types.empty() && ir[var].type != types[0]) {
                Variable retyped = ir[var];
                retyped.type = types[0];
                var = ir.add(std::move(retyped));
            }
        } else if (BufferInput& input = builder_.pipeline.buffer_inputs[index];
                   !input.buffer && !types.empty() && dimensions) {
            input.buffer = ir.add_external(member_name(port, position), types[0], *dimensions, BufferKind::Input,
                                           builder_.origin(port.span));
            input.estimates.resize(*dimensions);
        }
    }
}

Port& Interface::port_of(const Value& value) {
    if (value.kind() == Kind::PortArray) {
        return ports[value->index];
    }
    if (is_inner_port(value->type)) {
        return ports[value->type->length];
    }
    const Port::Role role = value.kind() == Kind::Output  ? Port::Role::Output
                            : value.kind() == Kind::Param ? Port::Role::ScalarInput
                                                          : Port::Role::BufferInput;
    for (Port& port : ports) {
        if (port.role == role && std::ranges::count(port.members, value->index) != 0) {
            return port;
        }
    }
    throw Rejection(value.span, "this is no Input or Output of the generator");
}

void Interface::refine(Port& port, const Signature& more, Span span) {
    Signature& known = port.signature;
    if (!more.types.empty() && !known.types.empty() && more.types != known.types) {
        throw Rejection(span, "the type of '{}' is {} already, so it cannot be set to {}", port.name,
                        spell_types(known.types), spell_types(more.types));
    }
    if (more.dimensions && known.dimensions && more.dimensions != known.dimensions) {
        throw Rejection(span, "'{}' has {} dimensions already, so it cannot be given {}", port.name, *known.dimensions,
                        *more.dimensions);
    }
    if (more.types.size() > 1 && port.role != Port::Role::Output && !port.is_inner) {
        throw Rejection(span, "the input '{}' has one type: only an output can be a Tuple", port.name);
    }
    check_dimension_count(more.dimensions.value_or(0), span);
    known.types = known.types.empty() ? more.types : known.types;
    known.dimensions = known.dimensions ? known.dimensions : more.dimensions;
    complete_members(port);
}

/// Gives an example of a binding for each.
std::vector<std::string> Interface::offer_missing_settings(const Port& port) {
    std::vector<std::string> examples;
    const auto offer = [&](bool is_missing, std::string_view field, std::string_view example) {
        if (is_missing) {
            offer_setting(port, field, true);
            examples.push_back(fmt::format("{}.{}={}", port.name, field, example));
        }
    };
    offer(port.signature.types.empty(), "type", "float32");
    offer(!port.signature.dimensions, "dim", "2");
    offer(!port.has_size, "size", "3");
    return examples;
}

Rejection Interface::incomplete(const Port& port) {
    std::vector<std::string_view> lacks;
    for (const auto& [is_missing, what] : {std::pair(port.signature.types.empty(), "type"),
                                           {!port.signature.dimensions, "number of dimensions"},
                                           {!port.has_size, "size"}}) {
        if (is_missing) {
            lacks.emplace_back(what);
        }
    }
    const std::string_view remedy = port.is_inner ? "give it with set_generatorparam_value" : "bind it";
    return Rejection(port.span, "the {} '{}' has no {}", port.role == Port::Role::Output ? "output" : "input",
                     port.name, fmt::join(lacks, " and no "))
        .note({}, fmt::format("state that in its declaration, or {}, as in {}", remedy,
                              fmt::join(offer_missing_settings(port), " ")));
}

void Interface::require_complete_inputs() {
    std::optional<Rejection> first;
    for (const Port& port : ports) {
        if (port.role == Port::Role::Output || port.is_inner || offer_missing_settings(port).empty()) {
            continue;
        }
        if (first) {
            first->diagnostic.note(port.span, "'{}' needs that too, as in {}", port.name,
                                   fmt::join(offer_missing_settings(port), " "));
        } else {
            first = incomplete(port);
        }
    }
    if (first) {
        throw Rejection(std::move(first->diagnostic));
    }
}

} // namespace lw::front
