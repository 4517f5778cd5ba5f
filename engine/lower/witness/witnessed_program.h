#pragma once

#include "engine/lower/lower.h"

namespace lw {

/// Of a lowering with witnesses: the program just before the last pass took them out. It does all that
/// `Lowered::program` does, in the same order, and beside that only works out what the witnesses need.
StmtId witnessed_program(const Lowered& lowered);

} // namespace lw
