#pragma once

#include "engine/front/library/interface/host_buffer.h"

namespace lw::front {

struct Call;

/// Fills Buffers with the results of a pipeline, on its inputs as they are now. There is one Buffer for each value of
/// each output. The reference evaluator does the work, and only once something reads them.
void run_when_read(const Call& call, const std::vector<FuncId>& outputs, const std::vector<HostBuffer*>& results);

} // namespace lw::front
