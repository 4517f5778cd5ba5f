#pragma once

#include "engine/live/preparation.h"

namespace lw {

/// What a session would publish for a request, made on this thread. Null, with the messages, if that would fail.
inline std::shared_ptr<const LoweredResult> lowered_version(const Request& request, std::string& error) {
    Recipe recipe;
    InputStore store({}, {});
    const std::shared_ptr<Program> program = read_request(request, recipe, {});
    if (program->front.pipeline && lower_program(*program, {})) {
        if (const Setup setup = bind_request(*program, request, store, Severity::Error); setup.sizes) {
            return std::make_shared<const LoweredResult>(describe_lowered(program, request, recipe, setup, false));
        }
    }
    for (const Diagnostic& diagnostic : program->front.diagnostics.all()) {
        error += render(diagnostic, program->front.sources);
    }
    return nullptr;
}

} // namespace lw
