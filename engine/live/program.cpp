#include "engine/live/program.h"

#include "engine/live/fingerprint.h"
#include "engine/live/programs/loaded_files.h"

#include <mutex>

namespace lw {

FrontRequest front_request_of(const Recipe& recipe, const Target& target, const std::stop_token& stop) {
    const auto read_file = [&recipe](const std::string& path) {
        const auto found = recipe.files.find(path);
        return found == recipe.files.end() ? std::nullopt : std::optional(found->second);
    };
    const auto read_data = [&recipe](const std::string& path) {
        const auto found = recipe.data.find(path);
        return as_loaded_data(found == recipe.data.end() ? nullptr : found->second);
    };
    return {.path = recipe.path,
            .text = recipe.text,
            .target = target,
            .bindings = recipe.bindings,
            .generator = recipe.generator,
            .pipeline = recipe.pipeline,
            .read_file = read_file,
            .project = recipe.project,
            .stop = stop,
            .read_data = read_data};
}

std::shared_ptr<Program> read_program(const Recipe& recipe, const FileReader& read_file, const std::stop_token& stop,
                                      const DirectiveFilter& amend, const DataReader& read_data) {
    auto program = std::make_shared<Program>();
    const ParsedTarget parsed = parse_target(recipe.target);
    if (!parsed.target) {
        program->front.sources.add(SourceFile(recipe.path, recipe.text));
        program->front.diagnostics.error({}, "{}", parsed.error);
        return program;
    }
    program->target = *parsed.target;
    FrontRequest request = front_request_of(recipe, program->target, stop);
    request.read_file = read_file ? read_file : request.read_file;
    request.read_data = read_data ? read_data : request.read_data;
    request.amend = amend;
    program->front = read_document(request);
    return program;
}

bool lower_program(Program& program, const std::stop_token& stop) {
    const LowerOptions options{.stop = stop,
                               .asserts = !program.target.has("no_asserts"),
                               .group_size = static_cast<int>(program.target.number("default-group-size")),
                               .witnesses = program.is_for_trace};
    program.lowered = lower(*program.front.pipeline, program.front.diagnostics, options);
    program.fingerprint = fingerprint_of(*program.pipeline().ir);
    return program.lowered.has_value();
}

void warm_up_lowering() {
    static std::once_flag once;
    std::call_once(once, [] {
        const auto program = read_program({.text = "Var x; Func f; f(x) = x;", .target = "host"}, {}, {});
        if (program->front.pipeline) {
            lower_program(*program, {});
        }
    });
}

} // namespace lw
