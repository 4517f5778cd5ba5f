#pragma once

#include "engine/pipeline/pipeline.h"

namespace lw {

/// Makes each consumer call the wrapper or clone that is meant for it. Returns false if it reports an error.
bool redirect_to_wrappers(Pipeline& pipeline, Diagnostics& diagnostics);

} // namespace lw
