#include "engine/export/code/gpu/kernel_tables.h"

#include "engine/backend/source/c/names.h"
#include "engine/lower/standalone/messages.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace lw {
namespace {

using KernelParameter = source::KernelFunction::Parameter;

std::string member_type(const KernelParameter& parameter) {
    if (parameter.kind != KernelParameter::Kind::Scalar) {
        return parameter.kind == KernelParameter::Kind::Buffer ? "lw_array" : "int64_t";
    }
    const Type type = parameter.value.type;
    if (type.is_float()) {
        return type.bits == 32 ? "float" : "double";
    }
    return fmt::format("{}int{}_t", type.is_uint() ? "u" : "", std::max<int>(type.bits, 32));
}

std::string_view kind_of(const KernelParameter& parameter) {
    switch (parameter.kind) {
    case KernelParameter::Kind::Buffer:
        return parameter.is_written ? "LW_WRITTEN_ARRAY" : "LW_READ_ARRAY";
    case KernelParameter::Kind::Scalar:
        return parameter.value.type.bits == 64 ? "LW_64_BITS" : "LW_32_BITS";
    case KernelParameter::Kind::Shared:
        return "LW_SHARED_ARRAY";
    default:
        return "LW_STATUS";
    }
}

std::string parameter_table(const source::KernelFunction& function) {
    std::string members;
    std::string rows;
    for (const KernelParameter& parameter : function.parameters) {
        std::string offset = "0";
        if (parameter.kind != KernelParameter::Kind::Status) {
            members += fmt::format("    {} {};\n", member_type(parameter), parameter.name);
            offset = fmt::format("offsetof({}, {})", type_of_arguments(function), parameter.name);
        }
        rows += fmt::format("    {{{}, {}}},\n", kind_of(parameter), offset);
    }
    const std::string type =
        members.empty() ? "" : fmt::format("typedef struct {{\n{}}} {};\n\n", members, type_of_arguments(function));
    return fmt::format("{}static const lw_parameter lw_parameters_of_{}[] = {{\n{}}};\n\n", type, function.name, rows);
}

std::string message_row(int code, std::string_view message, std::span<const Expr> values) {
    std::string types;
    for (const Expr value : values) {
        types += value->type.bits == 64 ? 'w' : value->type.is_float() ? 'f' : value->type.is_int() ? 'i' : 'u';
    }
    return fmt::format("    {{{}, {}, \"{}\"}},\n", code, source::c_string(typed_message(message, values)), types);
}

std::string status_table(const Ir& ir, const source::KernelFunction& function) {
    const KernelCode& code = function.code;
    std::string rows;
    for (const StmtId id : code.reports) {
        const Check& check = *ir[id].as<Check>();
        rows += message_row(static_cast<int>(check.fault), check.message, check.values);
    }
    for (const StmtId id : code.prints) {
        rows += message_row(0, ir[id].as<Print>()->message, ir[id].as<Print>()->values);
    }
    return fmt::format("static const lw_status_message lw_messages_of_{0}[] = {{\n{1}}};\n\n"
                       "static const lw_status_layout lw_status_of_{0} = {{\n"
                       "    {2}, {3}, {4}, {5}, {6}, lw_messages_of_{0}}};\n\n",
                       function.name, rows, code.status_words, code.print_word, code.words_per_print,
                       code.reports.size(), code.prints.size());
}

std::string tables_of(const Ir& ir, const source::KernelFunction& function, size_t number) {
    const bool has_parameters = !function.parameters.empty();
    const bool has_status = std::ranges::count(function.parameters, KernelParameter::Kind::Status, &KernelParameter::kind);
    return fmt::format("{}{}static const lw_kernel {} = {{\n    {}, \"{}\", {}, {}, {}, {}, {}, {}}};\n\n",
                       has_parameters ? parameter_table(function) : "", has_status ? status_table(ir, function) : "",
                       table_of(function), number, function.name, source::c_string(function.stage), function.is_grouped,
                       function.shared_bytes, function.parameters.size(),
                       has_parameters ? "lw_parameters_of_" + function.name : "NULL",
                       has_status ? "&lw_status_of_" + function.name : "NULL");
}

} // namespace

std::string table_of(const source::KernelFunction& function) {
    return "lw_" + function.name;
}

bool has_arguments(const source::KernelFunction& function) {
    return std::ranges::any_of(function.parameters, [](const KernelParameter& parameter) {
        return parameter.kind != KernelParameter::Kind::Status;
    });
}

std::string type_of_arguments(const source::KernelFunction& function) {
    return "lw_arguments_of_" + function.name;
}

std::string kernel_tables(const Ir& ir, std::span<const source::KernelFunction> functions, const KernelSource& source) {
    std::string text;
    for (size_t i = 0; i < functions.size(); ++i) {
        text += tables_of(ir, functions[i], i);
    }
    text += "static const char lw_text_of_kernels[] =";
    std::istringstream lines(source.text);
    for (std::string line; std::getline(lines, line);) {
        text += "\n    " + source::c_string(line + '\n');
    }
    return text + fmt::format(";\n\nstatic inline const lw_source_of_kernels* lw_kernels(void) {{\n"
                              "    static const lw_source_of_kernels all = {{{}, lw_text_of_kernels, {}, {}}};\n"
                              "    return &all;\n}}\n",
                              source::c_string(source.file_name), functions.size(), source.default_group_size);
}

} // namespace lw
