#include "app/commands/show/show_cost.h"

#include "engine/live/peaks.h"
#include "engine/live/readings/cost_sheet_of.h"
#include "engine/target/registry.h"

namespace lw {

void show_cost(OneShot& shot, const LoweredResult& lowered, const Target& target, const SessionOptions& options) {
    const auto measured = why_cannot_run(target) ? nullptr : shot.await_settled();
    const std::optional<MachinePeaks> peaks = measured ? machine_peaks(options) : std::nullopt;
    print_result(to_text(cost_sheet_of(lowered, measured.get(), peaks)));
}

} // namespace lw
