#pragma once

#include "engine/lower/machine/values.h"

#include <functional>

namespace lw::machine {

/// Translates Atomic statements. What does not depend on the stored elements is done first, outside the step. The rest
/// becomes one Update if it can, else a compare-and-swap loop if it has one Store, and else holds a lock.
class AtomicSteps {
public:
    AtomicSteps(const Ir& ir, Builder& builder, Values& values, std::function<void(StmtId)> translate)
        : ir_(ir), builder_(builder), values_(values), translate_(std::move(translate)) {}

    void emit(StmtId atomic);
    /// Translates the Store if it ends a compare-and-swap loop, and says whether it does.
    bool commit(const Store& store);

private:
    /// `waiting` are lets that come before `body`, and must be inside the step.
    void narrow(std::vector<StmtId> waiting, StmtId body);
    void branch(const std::vector<StmtId>& waiting, StmtId id);
    void emit_step(const std::vector<StmtId>& step);
    bool emit_update(StmtId id);
    /// Whether it needs a stored buffer, or a variable that is bound inside the step.
    bool is_inside(std::span<const Expr> list) const;

    const Ir& ir_;
    Builder& builder_;
    Values& values_;
    std::function<void(StmtId)> translate_;
    StmtId atomic_;
    std::unordered_set<BufferId> stored_;
    std::unordered_set<VarId> inside_;
    /// The element of the compare-and-swap loop that is open.
    std::optional<Instruction> attempted_;
};

} // namespace lw::machine
