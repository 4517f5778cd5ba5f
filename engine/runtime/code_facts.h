#pragma once

#include "engine/base/id.h"

#include <vector>

namespace lw {

/// What the back ends made of a program.
struct CodeFacts {
    /// A stage that has specializations has one record for each that has code.
    struct Stage {
        StageId stage;
        /// Of machine code. Stages that are alike share their code, and each counts it in full.
        int64_t bytes = 0;
        int64_t spirv_bytes = 0;
        /// Its share, by bytes, of the time that its units took when they were compiled, cached since or not.
        double compile_ms = 0;
    };

    /// A loop for which the registers did not suffice.
    struct Spill {
        /// A For, whose site gives the stage and the place.
        StmtId loop;
        /// The instructions of one turn, inner loops aside, that write a register to the stack and that read one back.
        int stores = 0;
        int loads = 0;
        /// All instructions of that turn.
        int instructions = 0;
    };

    std::vector<Stage> stages;
    std::vector<Spill> spills;
};

} // namespace lw
