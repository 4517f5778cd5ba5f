#pragma once

// What the rows for programs share.

#include "engine/front/library/api.h"
#include "engine/front/library/interface/host_buffer.h"

namespace lw::front {

/// Of the Func or Pipeline that a method is called on. Throws unless all are defined.
std::vector<FuncId> defined_outputs(const Call& c);
/// Says that the call writes no file.
void note_unwritten_file(const Call& c);
/// The rows, and after them a copy for Pipeline of each that is Func's.
std::vector<ApiEntry> with_pipeline_twins(ApiRows rows);

} // namespace lw::front
