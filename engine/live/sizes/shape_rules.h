#pragma once

#include "engine/live/bindings/layout.h"

#include <map>

namespace lw {

struct SizeProblem;

/// The constraints that are in force, and each `bound` of an output, which fixes its shape as they do.
std::vector<Constraint> shape_constraints(const Pipeline& pipeline);

/// The pipeline's constraints on mins and extents, as rules for the sizes that are ours to choose.
class ShapeRules {
public:
    explicit ShapeRules(const SizeProblem& problem);

    /// Changes what may be changed so that the rules hold, as far as it finds a way. The pipeline's checks judge the
    /// result. A rule is also read backwards: if `out.width == in.width - 2` and `out` is given, `in` follows.
    void obey(Sizes& sizes);
    bool restricts_input(size_t input) const;

private:
    /// A min or an extent.
    struct Slot {
        bool is_input = false;
        size_t index = 0;
        size_t dimension = 0;
        bool is_extent = false;

        auto operator<=>(const Slot&) const = default;
    };
    struct Rule {
        Slot slot;
        Expr value;
        /// The others that the value uses.
        std::vector<Slot> operands;
        bool uses_itself = false;
    };

    bool is_generated(Slot slot) const;
    bool is_free(Slot slot) const;
    Axis& axis_of(Slot slot);
    int64_t get(Slot slot);
    void set(Slot slot, int64_t value);
    int64_t required_by(const Rule& rule);
    void apply(const Rule& rule);
    void move_to_fixed_point(const Rule& rule);
    bool move_operand(const Rule& rule, const std::function<bool(Slot)>& may_move, bool exactly);
    std::optional<int64_t> crossing(const Rule& rule, Slot operand, int64_t target);

    const SizeProblem& problem_;
    std::vector<Rule> rules_;
    /// Those that were set to meet a rule on another, and so must stay.
    std::map<Slot, int64_t> pinned_;
    /// While `obey` runs.
    Sizes* sizes_ = nullptr;
    std::optional<Evaluator> values_;
};

} // namespace lw
