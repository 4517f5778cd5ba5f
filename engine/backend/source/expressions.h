#pragma once

#include "engine/backend/source/memory.h"

#include <unordered_set>

namespace lw::source {

/// Writes expressions one lane at a time, as a GPU runs them. What is the same in all threads becomes an argument.
class Expressions {
public:
    /// An element whose loads give a value that is at hand.
    struct Held {
        BufferId buffer;
        std::span<const Expr> coordinates;
        Value value;
    };

    Expressions(const Ir& ir, StmtId kernel, Draft& draft, Operations& operations, Indices& indices, Memory& memory);

    /// Memory may have changed, or variables been bound again.
    void begin_statement(StmtId stmt);
    void bind(const Let& let);
    void bind(VarId var, const Index& index) { bound_indices_[{var, 0}] = index; }

    /// A scalar is the same in every lane.
    Value value(Expr e, int lane = 0);
    /// Of an int32.
    Index index(Expr e, int lane = 0);
    std::vector<Index> point(std::span<const Expr> coordinates, int lane = 0);

    std::optional<Held> held;

private:
    bool is_known_to_host(Expr e);
    Value compute_value(Expr e, int lane);
    Value operation(Expr e, int lane);
    Value reduction(Expr e);
    /// Nothing if it is no sum.
    std::optional<Index> sum(Expr e, int lane);

    const Ir& ir_;
    Draft& draft_;
    Operations& operations_;
    Indices& indices_;
    Memory& memory_;
    std::unordered_set<VarId> inner_;
    std::unordered_map<Expr, bool> known_to_host_;
    /// By lane.
    std::map<std::pair<VarId, int>, Value> bound_values_;
    std::map<std::pair<VarId, int>, Index> bound_indices_;
    std::map<std::pair<ExprId, int>, Value> values_;
    std::map<std::pair<ExprId, int>, Index> sums_;
};

} // namespace lw::source
