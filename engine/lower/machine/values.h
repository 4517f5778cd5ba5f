#pragma once

#include "engine/lower/machine/flatten.h"

namespace lw::machine {

/// Turns expressions into values, and knows what the variables and buffers in scope stand for.
/// A variable that it has not been told of is one that the interpreter knows.
class Values {
public:
    Values(const Ir& ir, Builder& builder, const Options& options);

    Value value(Expr e);
    /// Of a scalar int32.
    Sum index(Expr e);
    void store(const Store& store);

    /// Computes a value that reads memory now, and any other where it is first needed.
    void bind(const Let& let);
    /// For a Let that the interpreter runs.
    void bind_at_root(const Let& let);
    void bind_counter(VarId var, const Sum& counter);
    /// Dense storage with the mins of `shape`, and these extents, which may be larger.
    void place(BufferId buffer, std::span<const Range> shape, std::span<const Sum> extents, Value address);
    Value address_at_root(BufferId buffer);

    /// What a load gives depends on where it stands, so each statement starts afresh.
    void begin_statement(StmtId stmt);

private:
    struct Known {
        std::optional<Value> value;
        std::optional<Sum> sum;
    };

    /// Every `period`th lane from `first` on, and what is known of vectors in those lanes.
    struct Lanes {
        int first = 0;
        int period = 1;
        std::unordered_map<Expr, std::optional<Coordinate>> ramps;
    };

    Value make_value(Expr e);
    Value make_operation(Expr e);
    Value make_variable(Expr e);
    Value make_load(Expr e);
    Sum make_index(Expr e);
    Sum index_of_variable(Expr e);
    Sum widen(Value value);
    std::optional<Value> load_in_phases(Expr e, int period);
    std::optional<Coordinate> as_ramp(Expr e, Lanes& lanes);
    std::optional<Coordinate> make_ramp(Expr e, Lanes& lanes);
    std::optional<Coordinate> combine_ramps(Op op, const Coordinate& a, const Coordinate& b);
    std::vector<Coordinate> point(std::span<const Expr> coordinates);
    const Layout& layout(BufferId buffer);

    const Ir& ir_;
    Builder& builder_;
    Options options_;
    Flattener flattener_;
    std::unordered_map<Expr, Known> known_;
    std::unordered_map<VarId, Expr> definitions_;
    std::unordered_map<VarId, Value> computed_;
    /// Counters, and variables whose definition was opened. One holds for as long as its terms are in scope.
    std::unordered_map<VarId, Sum> sums_;
    std::unordered_map<BufferId, Layout> layouts_;
};

} // namespace lw::machine
