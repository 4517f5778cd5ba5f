#pragma once

#include "engine/lower/machine/flatten.h"
#include "engine/lower/machine/idioms/narrowing.h"
#include "engine/lower/machine/idioms/recurrences.h"
#include "engine/lower/machine/index_names.h"

namespace lw::machine {

/// Turns expressions into values, and knows what the variables and buffers in scope stand for.
/// A variable that it has not been told of is one that the interpreter knows.
class Values {
public:
    Values(const Ir& ir, Builder& builder, const Options& options);

    Value value(Expr e);
    /// Of a scalar int32.
    Sum index(Expr e);
    std::vector<Value> values(std::span<const Expr> list);
    void store(const Store& store);
    /// A Load that is not added, of the element at these scalar coordinates.
    Instruction element(BufferId buffer, std::span<const Expr> coordinates);

    /// Until `put_back`, accesses at the store's coordinates go to a slot on the stack, which LLVM makes a register.
    void keep(const Store& store);
    void put_back();
    bool keeps_any() const { return !kept_.empty(); }
    /// Until `stop_carrying`, its store also fills such a slot, and its load reads that.
    void carry(const Recurrence& recurrence);
    void stop_carrying() { carried_.clear(); }
    /// Whether the buffer is on the stack of the current unit, where LLVM knows its layout. gcc makes little of that.
    bool is_on_own_stack(BufferId buffer);

    /// Computes a value that reads memory now, and any other where it is first needed.
    void bind(const Let& let);
    /// For a Let that the interpreter runs.
    void bind_at_root(const Let& let);
    void bind_counter(VarId var, const Sum& counter);
    void bind_semaphore(VarId var, Value pointer);
    /// Dense storage with these extents, which may be larger than those of the Allocate.
    void place(const Allocate& allocate, std::span<const Sum> extents, Value address);
    IndexNames& names() { return names_; }
    Value address_at_root(BufferId buffer);

    /// While it lives, addresses use the strides that follow from the condition having this value.
    class Assumption {
    public:
        Assumption(Values& values, Expr condition, bool holds);
        Assumption(const Assumption&) = delete;
        Assumption& operator=(const Assumption&) = delete;
        ~Assumption();

    private:
        Values& values_;
        size_t outer_;
    };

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

    struct Kept {
        const Store* store = nullptr;
        /// A Load of its slot.
        Instruction slot;
    };

    struct Carried {
        Recurrence recurrence;
        Instruction slot;
    };

    Instruction make_slot(BufferId buffer, Value first);
    const Kept* find_kept(BufferId buffer, std::span<const Expr> coordinates) const;
    void fill(Instruction slot, Value value);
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
    std::vector<Coordinate> point(BufferId buffer, std::span<const Expr> coordinates);
    std::vector<Expr> rejoined(BufferId buffer, std::span<const Expr> coordinates);
    const Layout& layout(BufferId buffer);
    Sum stride(Expr e);
    void assume(Expr condition, bool holds);

    const Ir& ir_;
    Builder& builder_;
    Options options_;
    Flattener flattener_;
    IndexNames names_;
    Narrowing narrowing_;
    std::unordered_map<Expr, Known> known_;
    std::vector<Kept> kept_;
    std::vector<Carried> carried_;
    std::unordered_map<VarId, Expr> definitions_;
    std::unordered_map<VarId, Value> computed_;
    /// Counters, and variables whose definition was opened. One holds for as long as its terms are in scope.
    std::unordered_map<VarId, Sum> sums_;
    std::unordered_map<BufferId, Layout> layouts_;
    /// Of the buffers that no Allocate makes. They hold for as long as `assumed_` stays the same.
    std::unordered_map<BufferId, Layout> given_layouts_;
    /// Shape variables, with the values that the branches around the current statement give them.
    std::vector<std::pair<VarId, int64_t>> assumed_;
};

} // namespace lw::machine
