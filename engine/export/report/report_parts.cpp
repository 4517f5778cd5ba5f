#include "engine/export/report/report_parts.h"

#include "engine/target/registry.h"

#include <algorithm>

namespace lw {
namespace {

template <typename Kind>
std::shared_ptr<const Kind> result_as(const Result& result) {
    const auto* found = std::get_if<std::shared_ptr<const Kind>>(&result);
    return found ? *found : nullptr;
}

Target target_of(const LoweredResult& lowered) {
    return parse_target(lowered.target).target.value();
}

} // namespace

bool ReportGatherer::take(const Result& result) {
    if (const auto lowered = result_as<LoweredResult>(result)) {
        parts_.lowered = lowered;
        if (why_cannot_run(target_of(*lowered))) {
            ask_for_listings();
        }
    } else if (const auto measured = result_as<MeasuredResult>(result); measured && measured->settled) {
        parts_.measured = measured;
        awaits_timeline_ = true;
        request_probe_({Probe::Kind::Timeline});
        ask_for_listings();
    } else if (const auto listing = result_as<ListingResult>(result);
               listing && parts_.listings.contains(listing->kind)) {
        parts_.listings[listing->kind] = listing;
    } else if (const auto recorded = result_as<TimelineResult>(result)) {
        parts_.timeline = recorded->timeline;
        awaits_timeline_ = false;
    }
    return has_asked_ && !awaits_timeline_ &&
           std::ranges::all_of(parts_.listings, [](const auto& entry) { return entry.second != nullptr; });
}

void ReportGatherer::ask_for_listings() {
    const bool has_cpu_code = !why_cannot_list(target_of(*parts_.lowered));
    for (const ListingKind kind : {ListingKind::Llvm, ListingKind::Assembly, ListingKind::Glsl, ListingKind::Spirv}) {
        if (kind >= ListingKind::Glsl ? parts_.lowered->nest.has_kernels : has_cpu_code) {
            parts_.listings[kind] = nullptr;
            request_listing_(kind);
        }
    }
    has_asked_ = true;
}

} // namespace lw
