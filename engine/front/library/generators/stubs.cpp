// A generator's stub class. As in Halide, it is C++ that is written from a sample of the generator.

#include "engine/front/library/api.h"
#include "engine/front/library/generators/inner.h"
#include "engine/front/library/generators/inner_ports.h"
#include "engine/front/library/generators/registration.h"
#include "engine/front/library/interface/generator.h"
#include "engine/front/library/interface/interface.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lw::front {
namespace {

constexpr std::string_view stub_pattern = R"({enums}
struct {name} {{
    struct Inputs {{ {inputs} }};
    struct GeneratorParams {{ {params} }};
    struct Outputs {{ {outputs} Halide::Target target; {shortcuts} }};
    static Outputs generate(const Halide::GeneratorContext& context, const Inputs& inputs,
                            const GeneratorParams& params = GeneratorParams()) {{
        auto made = Halide::Internal::__create_like({sample}, context);
        {settings}
        made->apply({arguments});
        return {{{results} context.target()}};
    }}
    static Outputs generate(const Halide::Target& target, const Inputs& inputs,
                            const GeneratorParams& params = GeneratorParams()) {{
        return generate(Halide::GeneratorContext(target), inputs, params);
    }}
    template <class G>
    static Outputs generate(const G* user, const Inputs& inputs, const GeneratorParams& params = GeneratorParams()) {{
        return generate(user->context(), inputs, params);
    }}
}};)";

constexpr std::string_view one_func_shortcuts = R"(
    operator Halide::Func() const {{ return {0}; }}
    template <class... A> Halide::FuncRef operator()(A&&... a) const {{ return {0}(a...); }})";
constexpr std::string_view one_array_shortcuts = R"(
    Halide::Func operator[](size_t i) const {{ return {0}[i]; }}
    Halide::Func at(size_t i) const {{ return {0}.at(i); }}
    auto begin() const {{ return {0}.begin(); }}
    auto end() const {{ return {0}.end(); }})";
constexpr std::string_view pipeline_shortcuts = R"(
    Halide::Pipeline get_pipeline() const {{ std::vector<Halide::Func> __all; {} return Halide::Pipeline(__all); }}
    auto realize(std::vector<int> sizes) const {{ return get_pipeline().realize(sizes); }})";

/// The parts of a stub's text that depend on its generator.
struct StubText {
    std::string enums;
    std::string params;
    std::string settings;
    std::string inputs;
    std::vector<std::string> arguments;
    std::string outputs;
    std::string results;
    std::string gathering;
    std::vector<const Port*> output_ports;
};

/// Each name becomes one of C++.
std::string stub_word(const std::string& name, Span span) {
    const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0 ||
        !std::ranges::all_of(name, is_letter)) {
        throw Rejection(span, "'{}' is no name in C++, so this generator can have no stub", name);
    }
    return name;
}

void add_stub_param(StubText& text, const Object& param, size_t sample, size_t position) {
    const GeneratorParamInfo info = info_of_param(param);
    const std::string name = stub_word(info.name, info.span);
    const HostType* held = param.type->element();
    if (!held->is(Kind::Enum)) {
        const std::string_view space = held->is(Kind::Number) ? "" : held->is(Kind::String) ? "std::" : "Halide::";
        text.params += fmt::format("{}{} {} = Halide::Internal::__default_of({}, {}); ", space, held->name, name,
                                   sample, position);
        text.settings += fmt::format("made->set_generatorparam_value(\"{0}\", params.{0}); ", name);
        return;
    }
    std::ranges::for_each(info.choices, [&](const std::string& choice) { stub_word(choice, info.span); });
    text.enums += fmt::format("enum class Enum_{} {{ {} }}; ", name, fmt::join(info.choices, ", "));
    text.params += fmt::format("Enum_{0} {0} = Enum_{0}::{1}; ", name, stub_word(info.initial, info.span));
    for (const std::string& choice : info.choices) {
        text.settings += fmt::format(
            "if (params.{0} == Enum_{0}::{1}) made->set_generatorparam_value(\"{0}\", \"{1}\"); ", name, choice);
    }
}

void add_stub_port(StubText& text, const Port& port, const HostType* type) {
    const std::string name = stub_word(port.name, port.span);
    const HostType* declared = type->element();
    const std::string_view one = port.role == Port::Role::ScalarInput ? "Halide::Expr"
                                 : port.role == Port::Role::Output || declared->element()->is(Kind::Func)
                                     ? "Halide::Func"
                                     : "Halide::Internal::StubInputBuffer<>";
    const std::string field =
        port.is_array ? fmt::format("std::vector<{} > {}; ", one, name) : fmt::format("{} {}; ", one, name);
    if (port.role != Port::Role::Output) {
        text.inputs += field;
        text.arguments.push_back("inputs." + name);
        return;
    }
    text.outputs += field;
    text.results += fmt::format("made->output_func(\"{}\"){}, ", name, port.is_array ? "" : "[0]");
    text.gathering += port.is_array ? fmt::format("for (Halide::Func __f : {}) __all.push_back(__f); ", name)
                                    : fmt::format("__all.push_back({}); ", name);
    text.output_ports.push_back(&port);
}

std::string stub_shortcuts(const StubText& text) {
    std::string shortcuts = fmt::format(pipeline_shortcuts, text.gathering);
    if (text.output_ports.size() == 1) {
        const Port& port = *text.output_ports[0];
        shortcuts +=
            port.is_array ? fmt::format(one_array_shortcuts, port.name) : fmt::format(one_func_shortcuts, port.name);
    }
    return shortcuts;
}

/// A sample costs time and may fail, so one is made only if a file names the stub's header.
bool wants_stub(const Builder& builder, std::string_view registered, const Name& stub) {
    if (stub.parts.size() == 1 && (*builder.scope)->names.contains(stub.last().text)) {
        return false;
    }
    const Sources& sources = builder.result.sources;
    for (FileId file{0}; file.index < sources.size(); file.index++) {
        for (const char before : {'"', '<', '/'}) {
            if (sources[file].text().find(fmt::format("{}{}.stub.h", before, registered)) != std::string::npos) {
                return true;
            }
        }
    }
    return false;
}

const GeneratorState& sample_given(const Call& c) {
    const std::deque<GeneratorState>& all = c.builder.interface().generators;
    if (c.integer(0) < 0 || c.integer(0) >= std::ssize(all) || !all[c.integer(0)].object) {
        throw Rejection(c.span, "'{}' is only for stubs", c.entry.name);
    }
    return all[c.integer(0)];
}

Value create_like_sample(Call& c) {
    return create_generator(c.interpreter, c.builder, sample_given(c).object->type, c.args[1]->as<Target>(), c.span);
}

Value default_of_sample(Call& c) {
    const std::vector<Ref> params = params_of(sample_given(c));
    if (c.integer(1) < 0 || c.integer(1) >= std::ssize(params)) {
        throw Rejection(c.span, "'{}' is only for stubs", c.entry.name);
    }
    const Value value{params[c.integer(1)]->parts[0], c.span, true};
    // Copies of a LoopLevel would all change together.
    return value.kind() == Kind::LoopLevel ? level_value(c.interpreter, *value->as<SharedLevel>(), c.span) : value;
}

constexpr ApiEntry stub_rows[] = {
    {"Internal", "StubInputBuffer", "<T>", "", nullptr,
     [](const TypeRequest& r) {
         return r.types.intern(
             {.kind = Kind::ImageParam, .name = "StubInputBuffer", .owners = {"ImageParam", "OutputImageParam"}});
     }},
    {"Internal", "StubOutputBuffer", "<T>", "", nullptr, [](const TypeRequest&) { return plain_type(Kind::Func); }},
    {"Internal", "__create_like", "(int sample, GeneratorContext context)", "", create_like_sample},
    {"Internal", "__default_of", "(int sample, int position)", "", default_of_sample},
};

} // namespace

std::string stub_source(Interpreter& interpreter, Builder& builder, const Interpreter::Registered& generator,
                        const Name& stub) {
    if (!wants_stub(builder, generator.name.text, stub)) {
        return {};
    }
    Interface& interface = builder.interface();
    const size_t index = interface.generators.size();
    const Span span = generator.name.span;
    create_generator(interpreter, builder, generator.type, builder.request.target, span);
    GeneratorState& sample = interface.generators[index];
    StubText text;
    for (size_t position = 0; const Ref& param : params_of(sample)) {
        add_stub_param(text, *param, index, position++);
    }
    configure_generator(interpreter, builder, sample, span);
    for (const Value& port : ports_of(interface, sample)) {
        add_stub_port(text, interface.port_of(port), port->type);
    }
    using fmt::arg;
    std::string source =
        fmt::format(stub_pattern, arg("name", stub.last().text), arg("enums", text.enums), arg("inputs", text.inputs),
                    arg("params", text.params), arg("outputs", text.outputs), arg("shortcuts", stub_shortcuts(text)),
                    arg("sample", index), arg("settings", text.settings),
                    arg("arguments", fmt::format("{}", fmt::join(text.arguments, ", "))), arg("results", text.results));
    for (size_t i = stub.parts.size() - 1; i-- > 0;) {
        source = fmt::format("namespace {} {{ {} }}", stub.parts[i].text, source);
    }
    return source;
}

ApiRows stub_api() {
    return stub_rows;
}

} // namespace lw::front
