#pragma once

#include "engine/lower/machine/program.h"

namespace llvm {
class Pass;
}

namespace lw {

/// One turn of a loop whose values did not all fit in registers, without the loops inside it.
struct LoopSpills {
    /// The unit's EndLoop.
    int32_t instruction = 0;
    int32_t stores = 0;
    int32_t loads = 0;
    /// Of the processor.
    int32_t instructions = 0;
};

struct SpillReport {
    /// The unit that is being compiled.
    const machine::Unit* unit = nullptr;
    std::vector<LoopSpills> loops;
};

/// A pass for the end of code generation, which fills in the report. A pass manager takes it over.
llvm::Pass* make_spill_finder(SpillReport& report);

} // namespace lw
