#pragma once

#include "engine/ir/print.h"
#include "engine/pipeline/pipeline.h"
#include "engine/pipeline/schedule/spelling.h"

namespace lw {

/// As the views name things, which need not be C++.
class PlainSpelling : public Spelling {
public:
    explicit PlainSpelling(const Pipeline& pipeline) : pipeline_(pipeline) {}

    std::string var(VarId var) override { return (*pipeline_.ir)[var].name; }
    std::string func(FuncId func) override { return pipeline_.funcs[func].name; }
    std::string input(BufferId buffer) override { return pipeline_.ir->buffers[buffer].name; }
    std::string expr(Expr e) override { return to_string(e); }

private:
    const Pipeline& pipeline_;
};

} // namespace lw
