#pragma once

#include "engine/lower/machine/allocations.h"

#include <set>

namespace lw::machine {

/// Turns the Kernels and Transfers inside a nest into calls of the runtime, which is told of all that the interpreter
/// does not know: the buffers that the nest has allocated, and the variables that it has bound.
class DeviceCalls {
public:
    DeviceCalls(const Ir& ir, Program& program, Builder& builder, Values& values, Allocations& allocations);

    /// These take what a nest binds. The counter of a loop has no value.
    void note(VarId var, Expr value = {}) { variables_[var] = value; }
    void note(const Allocate& allocate) { buffers_[allocate.buffer] = &allocate; }

    void launch(StmtId kernel);
    void transfer(StmtId stmt);
    /// Lets go of the buffer's twin, if it can have one.
    void free(StmtId stmt);

private:
    void emit(StmtId stmt, const std::set<BufferId>& buffers, std::span<const Expr> scalars);
    /// Those that the nest has bound, of the variables in these expressions and in their definitions.
    std::vector<Expr> variables_in(std::vector<Expr> roots, std::unordered_set<VarId> left_out) const;

    const Ir& ir_;
    Program& program_;
    Builder& builder_;
    Values& values_;
    Allocations& allocations_;
    std::unordered_map<VarId, Expr> variables_;
    std::unordered_map<BufferId, const Allocate*> buffers_;
    std::set<BufferId> with_twins_;
};

} // namespace lw::machine
