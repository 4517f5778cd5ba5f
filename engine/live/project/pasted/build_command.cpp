#include "engine/live/project/pasted/build_command.h"

#include "engine/front/assist/tokens.h"
#include "engine/live/project/pasted/build_settings.h"

#include <fmt/core.h>

namespace lw {
namespace {

bool is_bare_argument_list(const build::Words& first) {
    const bool is_assignment = first.size() > 1 && first[1].ends_with('=');
    return assist::is_listed(first[0], "PARAMS FROM GENERATOR FEATURES TARGETS GENERATOR_ARGS") && !is_assignment;
}

} // namespace

BuildCommand read_build_command(std::string_view text, const std::string& document) {
    build::Settings settings(document);
    const std::vector<build::Words> commands = build::shell_commands(text);
    if (const std::vector<build::Words> calls = build::cmake_calls(text); !calls.empty()) {
        build::read_cmake(calls, settings);
    } else if (!commands.empty() && is_bare_argument_list(commands.front())) {
        const build::Words call = build::cmake_calls(fmt::format("bare({}\n)", text)).front();
        build::read_library_arguments(build::after(call, 1), settings);
    } else {
        build::read_shell(commands, settings);
    }
    return settings.finish();
}

} // namespace lw
