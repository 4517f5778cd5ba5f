#include "engine/export/code/library/header.h"

#include "engine/backend/source/c/names.h"
#include "engine/export/code/assets/assets.h"
#include "engine/export/code/library/identifiers.h"
#include "engine/export/code/library/metadata.h"
#include "engine/export/code/library/texts.h"
#include "engine/ir/print.h"
#include "engine/live/bindings/numbers.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw {
namespace {

std::string declared_type(const Parameter& parameter) {
    const Type type = parameter.type;
    if (parameter.kind != Parameter::Kind::Scalar) {
        return parameter.is_buffer() ? "struct halide_buffer_t *" : "const void *";
    }
    if (type.is_float()) {
        return type.bits == 32 ? "float " : "double ";
    }
    return type.is_bool() ? "bool " : to_string(type) + "_t ";
}

std::string about_scalar(const Parameter& parameter) {
    std::string text = to_string(parameter.type);
    const ScalarInput& scalar = parameter.scalar;
    for (const auto& [words, value] :
         {std::pair("at least", scalar.min), {"at most", scalar.max}, {"by default", scalar.initial}}) {
        if (value) {
            text += fmt::format(", {} {}", words, to_binding(value->cast_to(parameter.type)));
        }
    }
    return text;
}

std::string about_buffer(const Pipeline& pipeline, const Parameter& parameter) {
    const std::vector<BufferInfo::Dimension>& dimensions = pipeline.ir->buffers[parameter.buffer].dimensions;
    std::string text =
        fmt::format("{}, {} dimension{} of {}", parameter.kind == Parameter::Kind::Input ? "input" : "output",
                    dimensions.size(), dimensions.size() == 1 ? "" : "s", to_string(parameter.type));
    if (parameter.use == Parameter::Use::None) {
        return text + ", unused";
    }
    text += parameter.use == Parameter::Use::Shape ? ", of which only the shape is read" : "";
    text += parameter.alignment > 1 ? fmt::format(", aligned to {} bytes", parameter.alignment) : "";
    const std::vector<Constraint> constraints = constraints_of(pipeline);
    for (size_t d = 0; d < dimensions.size(); d++) {
        for (const auto& [what, shape] : {std::pair("min", dimensions[d].min),
                                          {"extent", dimensions[d].extent},
                                          {"stride", dimensions[d].stride}}) {
            if (const auto found = std::ranges::find(constraints, shape->var(), &Constraint::var);
                found != constraints.end()) {
                text += fmt::format(", dim[{}].{} = {}", d, what, to_string(found->value));
            }
        }
    }
    return text;
}

std::string parameter_table(const Subject& subject) {
    const std::vector<std::string> words = parameter_identifiers(subject.parameters);
    const size_t width = std::ranges::max(words, {}, &std::string::size).size();
    std::string table;
    for (size_t i = 0; i < words.size(); i++) {
        const Parameter& parameter = subject.parameters[i];
        std::string about = "handed on to the handlers";
        if (parameter.kind != Parameter::Kind::UserContext) {
            about =
                parameter.is_buffer() ? about_buffer(subject.program.pipeline(), parameter) : about_scalar(parameter);
            about = words[i] == parameter.name ? about : fmt::format("'{}': {}", parameter.name, about);
        }
        table += fmt::format("     {:{}}  {}\n", words[i], width, comment_text(about));
    }
    return table;
}

std::string_view about_query(const Subject& subject) {
    return subject.program.target.has("no_bounds_query") ? ""
                                                         : "\n   If any buffer has no memory, nothing is computed, and "
                                                           "each such buffer gets the shape that it needs.";
}

std::string_view about_options(const Subject& subject) {
    const bool has_device = subject.program.target.has_gpu_feature();
    return has_device
               ? "The options are threads, device, build-option, default-group-size, dump-kernels and load-kernels."
               : "The one option is threads.";
}

std::string c_declarations(const Subject& subject) {
    return fmt::format(R"(#ifdef __cplusplus
extern "C" {{
#endif

/* Gives zero, or an error code after a message through halide_error. Several threads may call it at once.{2}

{3}*/
HALIDE_FUNCTION_ATTRS
int {0}({1});

/* The same, with a pointer to each scalar and each halide_buffer_t. */
HALIDE_FUNCTION_ATTRS
int {0}_argv(void **arguments);

HALIDE_FUNCTION_ATTRS
const struct halide_filter_metadata_t *{0}_metadata(void);

/* From now on, a call reports the time of each stage that is computed at the root. Null ends that. */
void {0}_set_profiler(void (*report)(void *context, const char *what, double ms), void *context);

/* Gives zero, or an error code after a message through halide_error.
   {4} */
int {0}_set_option(const char *name, const char *value);

/* Frees what is kept between calls. None may be running. */
void {0}_release(void);

#ifdef __cplusplus
}}
#endif
)",
                       subject.name, parameter_list(subject.parameters), about_query(subject), parameter_table(subject),
                       about_options(subject));
}

std::string namespaced_functions(const Subject& subject) {
    if (subject.namespaces.empty()) {
        return "";
    }
    std::string opened;
    for (const std::string& name : subject.namespaces) {
        opened += fmt::format("namespace {} {{\n", name);
    }
    return fmt::format(R"(
#ifdef __cplusplus
{0}HALIDE_FUNCTION_ATTRS
inline int {1}({3}) {{ return ::{2}({4}); }}
HALIDE_FUNCTION_ATTRS
inline int {1}_argv(void **arguments) {{ return ::{2}_argv(arguments); }}
HALIDE_FUNCTION_ATTRS
inline const struct halide_filter_metadata_t *{1}_metadata() {{ return ::{2}_metadata(); }}
{5}
#endif
)",
                       opened, subject.inner_name, subject.name, parameter_list(subject.parameters),
                       fmt::join(parameter_identifiers(subject.parameters), ", "),
                       std::string(subject.namespaces.size(), '}'));
}

std::string type_declarations(const Subject& subject) {
    const std::string common = joined_asset("header/types.h");
    return subject.format == CodeFormat::Object ? common + "\n" + joined_asset("object/pool_interface.h") : common;
}

std::string constant_facts(const Subject& subject) {
    constexpr std::string_view kinds[] = {"InputScalar", "InputBuffer", "OutputBuffer"};
    const LibraryFacts facts = facts_of(subject);
    std::string rows;
    for (const ArgumentFacts& argument : facts.arguments) {
        rows += fmt::format("    {{{}, ::HalideFunctionInfo::{}, {}, {}}},\n", source::c_string(argument.name),
                            kinds[argument.kind], argument.dimensions, type_initializer(argument));
    }
    std::string as_in_halide =
        fmt::format("constexpr auto {}_argument_info() {{ return ::loopwright::{}::arguments; }}\n", subject.inner_name,
                    subject.name);
    if (!subject.namespaces.empty()) {
        as_in_halide = fmt::format("namespace {} {{\n{}}}\n", fmt::join(subject.namespaces, "::"), as_in_halide);
    }
    return fmt::format(R"(
#ifdef LOOPWRIGHT_ARGUMENT_INFO_1
namespace loopwright::{} {{
inline constexpr std::string_view name = {};
inline constexpr std::string_view target = {};
inline constexpr std::array<::HalideFunctionInfo::ArgumentInfo, {}> arguments{{{{
{}}}}};
}}

{}#endif
)",
                       subject.name, source::c_string(facts.name), source::c_string(facts.target),
                       facts.arguments.size(), rows, as_in_halide);
}

} // namespace

std::string parameter_list(std::span<const Parameter> parameters) {
    constexpr size_t most_on_one_line = 90;
    std::vector<std::string> declared = parameter_identifiers(parameters);
    for (size_t i = 0; i < declared.size(); i++) {
        declared[i].insert(0, declared_type(parameters[i]));
    }
    const std::string line = fmt::format("{}", fmt::join(declared, ", "));
    return line.size() <= most_on_one_line ? line : fmt::format("\n    {}", fmt::join(declared, ",\n    "));
}

void add_header(const Subject& subject, Package& package) {
    const std::string text =
        fmt::format("{0}#ifndef LOOPWRIGHT_{1}_H\n#define LOOPWRIGHT_{1}_H\n\n{2}\n{3}{4}\n{5}{6}\n#endif\n",
                    opening_comment(subject, fmt::format("the interface of {}, for C and C++", subject.name)),
                    subject.name, export_asset("header/opening.h"), c_declarations(subject),
                    namespaced_functions(subject), type_declarations(subject), constant_facts(subject));
    package.files.push_back({subject.name + ".h", text});
    if (!subject.namespaces.empty()) {
        // Halide names the header after the function alone.
        std::string unqualified = function_name_for(subject.inner_name).symbol + ".h";
        package.files.push_back({std::move(unqualified),
                                 fmt::format("{}#include \"{}.h\"\n",
                                             opening_comment(subject, "a shorter name for the header"), subject.name)});
    }
}

} // namespace lw
