#pragma once

// Values for many turns of a nest at once. Counting with them takes as long at any size: a bound is a sum of loop
// counters, and the turns need parting only where a `min`, a guard or a division tells them apart.

#include "engine/ir/evaluate.h"

#include <array>
#include <unordered_map>

namespace lw {

/// Some turns of a loop, numbered from 0: `first`, `first + step` and so on.
struct TurnSet {
    int64_t first = 0;
    int64_t step = 1;
    int64_t count = 1;
};

/// How to part the turns of one loop so that a value gets simpler.
struct TurnCut {
    /// Counts the open loops from the outermost.
    size_t loop = 0;
    /// The first so many, and the rest. If it is 0, those with equal remainders by `period` stay together.
    int64_t at = 0;
    int64_t period = 0;
};

struct TurnValue {
    /// It is a linear function of the turns; or it would be after `cut`; or it depends on the data.
    enum class State : uint8_t { Linear, Uneven, Unknown };

    State state = State::Linear;
    /// In the first turn of each set.
    Scalar base;
    /// What it grows by from one turn of a set to the next, for each open loop. Empty if it never changes.
    std::vector<int64_t> slopes;
    TurnCut cut;

    bool is_constant() const { return state == State::Linear && slopes.empty(); }
};

class TurnEvaluator {
public:
    /// `given` knows the scalars and shapes.
    TurnEvaluator(const Ir& ir, Evaluator& given) : ir_(ir), given_(given) {}

    void open(const For& loop, int64_t turns);
    void close();
    const TurnSet& turns(size_t loop) const { return loops_[loop].turns; }
    void set_turns(size_t loop, const TurnSet& turns);

    /// Each is constant, or else not Linear. A vector gives one lane, and an extent below zero is zero.
    TurnValue constant(Expr e, int lane = 0);
    TurnValue extent(Expr e);

    /// How many nodes it has worked out.
    int64_t effort() const { return clock_; }

private:
    /// A bit for each open loop, and the last for the lane. Very deep loops share one.
    using Uses = uint64_t;
    static constexpr size_t lane_bit = 63;

    struct OpenLoop {
        const For* loop = nullptr;
        TurnSet turns;
    };
    struct Known {
        TurnValue value;
        Uses uses = 0;
        int64_t made = 0;
    };
    struct Ends {
        int64_t low = 0;
        int64_t high = 0;
    };

    static size_t bit_of(size_t loop) { return std::min(loop, lane_bit - 1); }
    void set_lane(int lane);
    bool still_holds(const Known& known) const;

    /// These add to `uses_`.
    TurnValue value(Expr e);
    TurnValue work_out(Expr e);
    TurnValue of_variable(Expr e);
    TurnValue of_sum(Expr e);
    TurnValue of_choice(Expr e);
    TurnValue of_logic(Expr e);
    TurnValue of_lanes(Expr e);
    TurnValue of_operation(Expr e);

    TurnValue of_changing(Op op, Type type, const TurnValue& a, const TurnValue& b) const;
    TurnValue extreme(Op op, const TurnValue& a, const TurnValue& b) const;
    TurnValue is_negative(const TurnValue& value) const;
    TurnValue is_zero(const TurnValue& value) const;
    TurnValue quotient(const TurnValue& value, int64_t divisor) const;
    Ends ends_of(const TurnValue& value) const;
    /// A cut towards turns in which the value has one sign, and one towards single turns.
    TurnValue cut_at_zero(const TurnValue& value) const;
    TurnValue cut_apart(const TurnValue& value) const;

    const Ir& ir_;
    Evaluator& given_;
    std::vector<OpenLoop> loops_;
    int lane_ = 0;
    std::unordered_map<Expr, Known> known_;
    Uses uses_ = 0;
    int64_t clock_ = 0;
    /// When each bit of Uses last changed its meaning.
    std::array<int64_t, lane_bit + 1> changed_{};
};

} // namespace lw
