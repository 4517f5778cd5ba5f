#include "engine/live/advice/version.h"

#include "engine/analysis/cost/machine.h"
#include "engine/live/readings/counts_of.h"
#include "engine/runtime/pool.h"
#include "engine/target/target.h"

namespace lw::advising {
namespace {

Processor processor_of(const LoweredResult& lowered, int threads) {
    const Target target = parse_target(lowered.target).target.value();
    Processor processor{.threads = threads > 0 ? threads : thread_count(),
                        .vector_bytes = 4 * target.natural_vector_size(4, true),
                        .has_gpu = target.has_gpu_feature()};
    processor.vector_registers = target.arch != "x86" || processor.vector_bytes >= 64 ? 32 : 16;
    if (const std::vector<CacheLevel>& caches = host_caches(); caches.size() >= 2) {
        processor.first_cache_bytes = static_cast<double>(caches[0].bytes);
        processor.own_cache_bytes = static_cast<double>(caches[1].bytes);
    }
    return processor;
}

} // namespace

Version::Version(const LoweredResult& lowered, const MeasuredResult* measured, const AdviceOptions& options)
    : lowered_(lowered), counts_(counts_of(lowered)), situation_({.pipeline = *lowered.pipeline,
                                                                  .lowered = *lowered.lowered,
                                                                  .nest = lowered.nest,
                                                                  .counts = *counts_,
                                                                  .values = values_of(lowered),
                                                                  .processor = processor_of(lowered, options.threads),
                                                                  .profile = measured ? &measured->profile : nullptr,
                                                                  .code = measured ? measured->code.get() : nullptr}) {}

} // namespace lw::advising
