#include "engine/export/code/code_export.h"

#include "engine/base/cancel.h"
#include "engine/export/code/build_file.h"
#include "engine/export/code/driver/driver.h"
#include "engine/export/code/gpu/gpu_export.h"
#include "engine/export/code/library/header.h"
#include "engine/export/code/library/identifiers.h"
#include "engine/export/code/library/source_library.h"
#include "engine/export/code/object/object_code.h"
#include "engine/export/code/spirv/spirv_export.h"
#include "engine/export/code/words/code_words.h"
#include "engine/live/preparation.h"
#include "engine/target/registry.h"

#include <algorithm>

namespace lw {
namespace {

/// The kind of device that a format's code runs on, or none.
std::string_view device_kind_of(CodeFormat format) {
    const bool is_for_cpu = format == CodeFormat::C || format == CodeFormat::Cpp || format == CodeFormat::Object;
    return is_for_cpu ? "" : words_for(format).word;
}

/// Gives the document its target in full, with that device and no other. A target that is at fault is left for the
/// reader to report.
void suit_target(Request& document, CodeFormat format, Diagnostics& diagnostics) {
    std::optional<Target> target = parse_target(target_or_default(document.target)).target;
    if (!target) {
        return;
    }
    const std::vector<DeviceApi> asked = target->device_apis();
    if (const std::optional<std::string> refusal = set_kind(*target, device_kind_of(format))) {
        throw DataError(*refusal);
    }
    if (!asked.empty() && std::ranges::count(target->device_apis(), asked.front()) == 0) {
        diagnostics.notice({}, "{} is exported without the target's {}, so for {}", words_for(format).title,
                           to_string(asked.front()), short_string(*target));
    }
    if (const std::optional<std::string> feature = unsupported_feature(*target)) {
        diagnostics.warning({}, "{}; the code is exported without it", *feature);
    }
    document.target = to_string(*target);
}

/// CMake keeps some names for itself, and takes others for the system's libraries.
bool is_free_in_cmake(std::string_view name) {
    constexpr std::string_view taken[] = {"all",
                                          "clean",
                                          "help",
                                          "install",
                                          "test",
                                          "package",
                                          "package_source",
                                          "depend",
                                          "preinstall",
                                          "edit_cache",
                                          "rebuild_cache",
                                          "ALL_BUILD",
                                          "ZERO_CHECK",
                                          "debug",
                                          "optimized",
                                          "general",
                                          "c",
                                          "m",
                                          "dl",
                                          "rt",
                                          "gomp",
                                          "OpenCL"};
    return std::ranges::count(taken, name) == 0;
}

void name_subject(Subject& subject, const std::string& wish) {
    FunctionName name = function_name_for(wish.empty() ? subject.program.pipeline().name : wish);
    subject.name = std::move(name.symbol);
    subject.namespaces = std::move(name.namespaces);
    subject.inner_name = std::move(name.inner);
    const bool has_program = subject.form != CodeForm::Library;
    const bool is_free = is_free_in_cmake(subject.name);
    subject.library_target = subject.name + (has_program || !is_free ? "_library" : "");
    subject.program_target = !has_program ? "" : subject.name + (is_free ? "" : "_program");
    if (!name.reason.empty()) {
        subject.program.front.diagnostics.notice({}, "the function is called '{}', since {}", subject.name, name.reason)
            .note({}, "--name gives it another name");
    }
}

void add_library(const Subject& subject, Package& package, const std::stop_token& stop) {
    switch (subject.format) {
    case CodeFormat::C:
    case CodeFormat::Cpp:
        add_source_library(subject, package);
        break;

    case CodeFormat::Object:
        add_object_code(subject, package, stop);
        break;

    case CodeFormat::Cuda:
    case CodeFormat::Hip:
    case CodeFormat::OpenCl:
        add_gpu_library(subject, package);
        break;

    case CodeFormat::Spirv:
        add_spirv(subject, package);
        break;
    }
}

std::vector<ExportedFile> files_of(const Subject& subject, const std::stop_token& stop) {
    const Diagnostics& diagnostics = subject.program.front.diagnostics;
    Package package;
    add_library(subject, package, stop);
    throw_if_stopped(stop);
    if (diagnostics.has_errors()) {
        return {};
    }
    if (subject.format != CodeFormat::Spirv) {
        add_header(subject, package);
        add_driver(subject, package);
    }

    package.files.push_back(build_file_of(subject, package));
    return diagnostics.has_errors() ? std::vector<ExportedFile>() : std::move(package.files);
}

} // namespace

ExportedCode export_code(const CodeRequest& request, const std::stop_token& stop) {
    Request document = request.document;
    Diagnostics of_target;
    suit_target(document, request.format, of_target);
    Recipe recipe;
    const std::shared_ptr<Program> program = read_request(document, recipe, stop);
    for (const Diagnostic& diagnostic : of_target.all()) {
        program->front.diagnostics.add(diagnostic);
    }
    if (!program->front.pipeline || !lower_for_export(*program, request.format, stop)) {
        return {program};
    }
    document.files = recipe.files;
    Pipeline& pipeline = *program->front.pipeline;
    Subject subject{.program = *program,
                    .format = request.format,
                    .form = request.form,
                    .parameters = parameters_of(pipeline, program->target.has("user_context")),
                    .document = std::move(document)};
    name_subject(subject, request.name);
    settle_uses(pipeline, *program->lowered, subject.parameters);
    subject.query = make_bounds_query(pipeline, *program->lowered, subject.parameters);
    return {program, files_of(subject, stop), subject.name};
}

} // namespace lw
