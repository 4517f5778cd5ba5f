#include "engine/live/readings/stage_graph_of.h"

#include "engine/base/cancel.h"
#include "engine/live/preparation.h"
#include "engine/live/readings/counts_of.h"

namespace lw {

StageGraph stage_graph_of(const LoweredResult& result, const std::stop_token& stop) {
    // Footprints take new expressions, and the result's own Ir is shared between threads.
    Recipe recipe;
    const std::shared_ptr<Program> own = read_request(result.request, recipe, stop);
    if (!own->front.pipeline) {
        throw InternalError("the same text gave a pipeline only the first time");
    }
    Evaluator values = values_of({.pipeline = {own, &own->pipeline()}, .parameters = result.parameters});
    StageGraph graph = connect_stages(*own->front.pipeline, *result.lowered, values);
    throw_if_stopped(stop);
    lay_out(graph);
    return graph;
}

} // namespace lw
