#include "engine/live/readings/counts_of.h"

#include "engine/live/bindings/bind.h"
#include "engine/runtime/pool.h"

#include <mutex>

namespace lw {

Evaluator values_of(const LoweredResult& result) {
    const Pipeline& pipeline = *result.pipeline;
    const Parameters& parameters = result.parameters;
    Sizes sizes;
    for (const Parameters::Buffer& input : parameters.inputs) {
        sizes.inputs.push_back(input.shape);
    }
    // The parameters list each value of a Tuple, and the sizes only each output.
    size_t first = 0;
    for (const Output& output : pipeline.outputs) {
        if (first < parameters.outputs.size()) {
            sizes.outputs.push_back(parameters.outputs[first].shape);
        }
        first += output.buffers.size();
    }
    return evaluator_for(pipeline, scalars_of(parameters), sizes);
}

std::shared_ptr<const Counts> counts_of(const LoweredResult& result) {
    static std::mutex mutex;
    if (const std::scoped_lock lock(mutex); result.counted) {
        return result.counted;
    }
    Evaluator values = values_of(result);
    auto counts = std::make_shared<const Counts>(
        count_work(*result.pipeline, *result.lowered, values, {.threads = thread_count()}));
    const std::scoped_lock lock(mutex);
    result.counted = result.counted ? result.counted : std::move(counts);
    return result.counted;
}

} // namespace lw
