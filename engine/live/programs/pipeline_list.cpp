#include "engine/live/programs/pipeline_list.h"

#include "engine/live/preparation.h"

#include <algorithm>

namespace lw {

Request request_for_all(Request request) {
    request.generator.clear();
    request.pipeline = past_all_pipelines;
    return request;
}

PipelineList list_pipelines(const Request& request, const std::stop_token& stop) {
    Recipe recipe;
    const std::shared_ptr<Program> program = read_request(request_for_all(request), recipe, stop);
    const FrontResult& front = program->front;
    PipelineList list;
    for (const std::string& name : front.generators) {
        list.entries.push_back({.name = name, .is_generator = true});
    }
    for (const ReachedPipeline& pipeline : front.pipelines) {
        PipelineList::Entry& entry = list.entries.emplace_back(PipelineList::Entry{pipeline.name, pipeline.call});
        for (const auto& [min, extent] : pipeline.size) {
            entry.size.push_back({min, extent});
        }
        if (pipeline.span) {
            entry.path = front.sources[pipeline.span.file].path();
            entry.line = front.sources[pipeline.span.file].position(pipeline.span.begin).line;
        }
    }
    if (!front.has_ended) {
        const Diagnostic& error = *std::ranges::find(front.diagnostics.all(), Severity::Error, &Diagnostic::severity);
        list.problem = error.message;
        list.message = render(error, front.sources);
    }
    return list;
}

} // namespace lw
