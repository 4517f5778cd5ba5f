#include "engine/live/preparation.h"

#include "engine/analysis/lowered_listing.h"
#include "engine/base/cancel.h"
#include "engine/live/programs/loaded_files.h"
#include "engine/live/system/files.h"

#include <algorithm>
#include <cstdlib>

namespace lw {
namespace {

bool has_reports(const FrontResult& front) {
    const auto passed = std::span(front.pipelines).first(front.pipelines_passed());
    return !front.nests.empty() || !front.tracings.empty() ||
           std::ranges::any_of(passed, &ReachedPipeline::writes_lines);
}

} // namespace

std::string target_or_default(const std::string& target) {
    const char* preset = std::getenv("HL_TARGET");
    return !target.empty() ? target : preset != nullptr && preset[0] != '\0' ? preset : "host";
}

std::shared_ptr<Program> read_request(const Request& request, Recipe& recipe, const std::stop_token& stop,
                                      const DirectiveFilter& amend) {
    recipe = {
        request.path,     request.text,   {}, request.bindings, target_or_default(request.target), request.generator,
        request.pipeline, request.project};
    const FileReader recording_reader = [&](const std::string& path) -> std::optional<std::string> {
        try {
            const auto given = request.files.find(path);
            return recipe.files[path] = given != request.files.end() ? given->second : read_file(path);
        } catch (const DataError&) {
            return std::nullopt;
        }
    };
    const DataReader recording_loader = [&](const std::string& path) {
        const SharedArray array = loaded_file(path);
        return as_loaded_data(array ? recipe.data[path] = array : array);
    };
    std::shared_ptr<Program> program = read_program(recipe, recording_reader, stop, amend, recording_loader);
    if (program->front.pipeline) {
        recipe.target = to_string(program->target);
        for (const std::string& name : argument_names(program->pipeline())) {
            recipe.bindings.erase(name);
        }
    }
    return program;
}

FrontRequest front_request_of(const Request& request, const std::stop_token& stop) {
    const auto read_known = [files = request.files](const std::string& path) {
        const auto found = files.find(path);
        return found == files.end() ? std::nullopt : std::optional(found->second);
    };
    return {.path = request.path,
            .text = request.text,
            .target = parse_target(request.target).target.value(),
            .bindings = request.bindings,
            .generator = request.generator,
            .pipeline = request.pipeline,
            .read_file = read_known,
            .project = request.project,
            .stop = stop,
            .read_data = [](const std::string& path) { return as_loaded_data(loaded_file(path)); }};
}

LoweredResult describe_lowered(const std::shared_ptr<Program>& program, const Request& request, const Recipe& recipe,
                               const Setup& setup, bool with_listing) {
    const Pipeline& pipeline = program->pipeline();
    Evaluator values = evaluator_for(pipeline, setup.scalars, *setup.sizes);
    LoweredResult result{.sources = {program, &program->front.sources},
                         .diagnostics = program->front.diagnostics.all(),
                         .printed = program->front.printed,
                         .has_reports = has_reports(program->front),
                         .pipeline = {program, &pipeline},
                         .lowered = {program, &*program->lowered},
                         .target = recipe.target,
                         .parameters = setup.parameters,
                         .nest = summarise_nest(pipeline, *program->lowered, values),
                         .request = request};
    result.request.target = recipe.target;
    result.request.files = recipe.files;
    if (with_listing) {
        result.listing = list_lowered(pipeline, *program->lowered, program->front.sources, values);
    }
    return result;
}

FailedResult describe_failure(const std::shared_ptr<Program>& program, const Setup* setup) {
    const FrontResult& front = program->front;
    std::optional<Parameters> parameters = setup != nullptr ? setup->parameters : parameters_to_blame(front);
    return {.phase = parameters ? FailedResult::Phase::Bindings : FailedResult::Phase::Text,
            .sources = {program, &front.sources},
            .diagnostics = front.diagnostics.all(),
            .printed = front.printed,
            .has_reports = has_reports(front),
            .parameters = std::move(parameters)};
}

std::vector<SharedArray> input_arrays(const Setup& setup, InputStore& store, const std::stop_token& stop) {
    std::vector<SharedArray> arrays = setup.inputs;
    for (size_t index = 0; index < arrays.size(); index++) {
        const Parameters::Buffer& input = setup.parameters.inputs[index];
        if (!arrays[index]) {
            arrays[index] = store.generated(input.name, input.type, input.shape);
        }
        throw_if_stopped(stop);
    }
    return arrays;
}

std::vector<SharedArray> output_arrays(const Setup& setup) {
    std::vector<SharedArray> arrays;
    arrays.reserve(setup.parameters.outputs.size());
    for (const Parameters::Buffer& output : setup.parameters.outputs) {
        arrays.push_back(std::make_shared<Array>(output.type, output.shape));
    }
    return arrays;
}

} // namespace lw
