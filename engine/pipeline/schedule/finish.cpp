// What can be settled only once the whole schedule is known.

#include "engine/pipeline/schedule/wrappers.h"

namespace lw {

bool finish_schedule(Pipeline& pipeline, Diagnostics& diagnostics) {
    return redirect_to_wrappers(pipeline, diagnostics);
}

} // namespace lw
