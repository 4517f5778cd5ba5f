#include "app/commands/export/exported_code.h"

#include "app/commands/terminal.h"
#include "engine/base/cancel.h"
#include "engine/export/code/words/code_words.h"
#include "engine/live/bindings/bind.h"
#include "engine/live/deadline.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw {
namespace {

ExportedCode export_in_time(const CodeRequest& request, std::chrono::milliseconds limit) {
    const Deadline deadline({}, limit);
    try {
        return export_code(request, deadline.token());
    } catch (const Cancelled&) {
        throw DataError("the code was not made in time; --time-limit SECONDS allows more");
    }
}

/// Only a GeneratorParam changes the code. A buffer's binding passes, since it may tell an open type.
Diagnostics idle_bindings(const Program& program, const Bindings& bindings) {
    const Pipeline& pipeline = program.pipeline();
    std::vector<std::string> names = argument_names(pipeline);
    for (const GeneratorParamInfo& param : program.front.generator_params) {
        names.push_back(param.name);
    }
    for (const Output& output : pipeline.outputs) {
        for (size_t value = 0; value < output.buffers.size(); value++) {
            names.push_back(name_by_func(pipeline, output, value));
        }
    }
    Diagnostics found;
    for (const auto& [name, value] : bindings) {
        const auto is_it = [&, name = name](const ScalarInput& input) {
            return (*pipeline.ir)[input.var].name == name;
        };
        const bool is_layout = name.ends_with(".layout") && std::ranges::count(names, name.substr(0, name.rfind('.')));
        if (is_layout || std::ranges::any_of(pipeline.scalar_inputs, is_it)) {
            found.warning({}, "{}={} is not exported: the function's caller decides it", name, value);
        } else if (std::ranges::count(names, name) + std::ranges::count(names, plain_name(name)) == 0) {
            const std::optional<std::string> nearest = nearest_name(name, names);
            found
                .error({}, "'{}' is not an input, output or parameter of this pipeline{}", name,
                       nearest ? fmt::format("; did you mean '{}'?", *nearest) : "")
                .note({}, "the names are {}", fmt::join(names, ", "));
        }
    }
    return found;
}

} // namespace

ExportedCode exported_code(const Invocation& invocation, CodeFormat format) {
    const ExportOptions& options = invocation.exported;
    const CodeRequest request{.document = settled_request_for(invocation, Goal::Lower),
                              .format = format,
                              .form = code_form_named(options.form.value_or("")).value_or(CodeForm::Library),
                              .name = options.name.value_or("")};
    ExportedCode code = export_in_time(request, invocation.time_limit);
    const FrontResult& front = code.program->front;
    print_messages(front.printed, front.diagnostics.all(), front.sources);
    if (code.files.empty()) {
        throw CommandFailed(exit_bad_input);
    }
    const Diagnostics idle = idle_bindings(*code.program, request.document.bindings);
    print_messages({}, idle.all(), front.sources);
    if (idle.has_errors()) {
        throw CommandFailed(exit_bad_input);
    }
    return code;
}

} // namespace lw
