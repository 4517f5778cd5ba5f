#include "app/commands/terminal.h"
#include "app/files/data_files.h"

#include <filesystem>
#include <set>

namespace lw {
namespace {

/// Before the run, so that a slip in a name costs no wait and leaves no output half done.
void check_output_files(const Request& request, const std::vector<Parameters::Buffer>& outputs) {
    std::set<std::filesystem::path> paths;
    for (const Parameters::Buffer& output : outputs) {
        if (output.binding.empty() && !request.bindings.contains(output.name)) {
            continue;
        }
        check_writable(output.binding, output.shape);
        std::error_code ignored;
        if (!paths.insert(std::filesystem::absolute(output.binding, ignored).lexically_normal()).second) {
            throw UsageError(fmt::format("two outputs would be written to '{}'", output.binding));
        }
    }
}

} // namespace

int run_command(const Invocation& invocation) {
    OneShot shot(options_for(invocation), request_for(invocation, Goal::RunOnce));
    const auto lowered = shot.await<LoweredResult>();
    const std::vector<Parameters::Buffer>& outputs = lowered->parameters.outputs;
    check_output_files(invocation.request, outputs);

    const auto result = shot.await<MeasuredResult>();
    Diagnostics notices;
    bool wrote = false;
    for (size_t index = 0; index < outputs.size(); index++) {
        const Parameters::Buffer& output = outputs[index];
        if (output.binding.empty()) {
            continue;
        }
        const std::string conversion = write_data_file(output.binding, *result->outputs[index].array);
        if (!conversion.empty()) {
            notices.notice({}, "to suit '{}', '{}' is converted {}", output.binding, output.name, conversion);
        }
        wrote = true;
    }
    if (!wrote) {
        notices.notice({}, "the pipeline ran, but no file is named for an output: add {}=FILE to keep it",
                       outputs.front().name);
    }
    print_messages({}, notices.all(), *lowered->sources);
    return exit_done;
}

} // namespace lw
