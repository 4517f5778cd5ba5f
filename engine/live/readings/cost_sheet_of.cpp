#include "engine/live/readings/cost_sheet_of.h"

#include "engine/live/readings/counts_of.h"
#include "engine/target/registry.h"

namespace lw {

CostSheet cost_sheet_of(const LoweredResult& lowered, const MeasuredResult* measured,
                        const std::optional<MachinePeaks>& peaks) {
    const Target target = parse_target(lowered.target).target.value();
    CostContext context;
    if (!why_cannot_run(target)) {
        context.caches = host_caches();
    }
    if (measured) {
        context.profile = &measured->profile;
        context.code = measured->code.get();
        // A target may ask for fewer threads than the peaks were measured on.
        context.peaks = peaks && peaks->threads == measured->threads ? peaks : std::nullopt;
    }
    return make_cost_sheet(*lowered.pipeline, target, *counts_of(lowered), context);
}

} // namespace lw
