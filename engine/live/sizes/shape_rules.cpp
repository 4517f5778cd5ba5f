#include "engine/live/sizes/shape_rules.h"

#include "engine/ir/rewrite.h"
#include "engine/live/sizes/size_trial.h"

#include <algorithm>
#include <numeric>

namespace lw {
namespace {

/// Rules may use each other in any order, and in a cycle need never settle.
constexpr int most_rule_rounds = 8;
/// The largest multiple that a rule such as `extent == extent / 64 * 64` is met for.
constexpr int64_t farthest_fixed_point = 4096;
constexpr int64_t farthest_operand = 1 << 24;

} // namespace

std::vector<Constraint> shape_constraints(const Pipeline& pipeline) {
    std::vector<Constraint> all = pipeline.constraints.empty() ? std::vector<Constraint>() : constraints_of(pipeline);
    for (const Output& output : pipeline.outputs) {
        for (const Func::FixedBound& bound : pipeline.funcs[output.func].bounds) {
            const BufferInfo::Dimension& shape = pipeline.ir->buffers[output.buffers[0]].dimensions[bound.dimension];
            for (const auto& [own, value] :
                 {std::pair(shape.min, bound.range.min), {shape.extent, bound.range.extent}}) {
                if (value) {
                    all.push_back({own->var(), value});
                }
            }
        }
    }
    return all;
}

ShapeRules::ShapeRules(const SizeProblem& problem) : problem_(problem) {
    const Pipeline& pipeline = problem.pipeline;
    const std::vector<Constraint> constraints = shape_constraints(pipeline);
    if (constraints.empty()) {
        return;
    }
    std::unordered_map<VarId, Slot> slots;
    const auto add_slots = [&](BufferId buffer, bool is_input, size_t index) {
        for (size_t d = 0; const BufferInfo::Dimension& dimension : pipeline.ir->buffers[buffer].dimensions) {
            slots[dimension.min->var()] = {is_input, index, d, false};
            slots[dimension.extent->var()] = {is_input, index, d++, true};
        }
    };
    for (size_t input = 0; input < pipeline.buffer_inputs.size(); input++) {
        add_slots(pipeline.buffer_inputs[input].buffer, true, input);
    }
    for (size_t output = 0; output < pipeline.outputs.size(); output++) {
        for (const BufferId buffer : pipeline.outputs[output].buffers) {
            add_slots(buffer, false, output);
        }
    }
    for (const Constraint& constraint : constraints) {
        if (!slots.contains(constraint.var)) {
            continue;
        }
        Rule& rule = rules_.emplace_back(Rule{slots[constraint.var], constraint.value});
        for_each_node(constraint.value, [&](Expr e) {
            const auto used = e->op == Op::Var ? slots.find(e->var()) : slots.end();
            if (used != slots.end() && used->second == rule.slot) {
                rule.uses_itself = true;
            } else if (used != slots.end()) {
                rule.operands.push_back(used->second);
            }
        });
    }
}

bool ShapeRules::restricts_input(size_t input) const {
    const auto is_its_own = [&](Slot slot) { return slot.is_input && slot.index == input; };
    return std::ranges::any_of(rules_, [&](const Rule& rule) {
        return is_its_own(rule.slot) || std::ranges::any_of(rule.operands, is_its_own);
    });
}

bool ShapeRules::is_generated(Slot slot) const {
    return slot.is_input && !problem_.inputs[slot.index];
}

bool ShapeRules::is_free(Slot slot) const {
    if (pinned_.contains(slot)) {
        return false;
    }
    if (!slot.is_input) {
        return slot.index < problem_.chosen_outputs.size() && problem_.chosen_outputs[slot.index];
    }
    return is_generated(slot) || (!slot.is_extent && problem_.inputs[slot.index]->may_shift);
}

Axis& ShapeRules::axis_of(Slot slot) {
    return (slot.is_input ? sizes_->inputs : sizes_->outputs)[slot.index][slot.dimension];
}

int64_t ShapeRules::get(Slot slot) {
    return slot.is_extent ? axis_of(slot).extent : axis_of(slot).min;
}

void ShapeRules::set(Slot slot, int64_t value) {
    value = slot.is_extent ? std::max<int64_t>(value, 1) : value;
    (slot.is_extent ? axis_of(slot).extent : axis_of(slot).min) = value;
    const Pipeline& pipeline = problem_.pipeline;
    const std::span<const BufferId> buffers = slot.is_input ? std::span(&pipeline.buffer_inputs[slot.index].buffer, 1)
                                                            : std::span(pipeline.outputs[slot.index].buffers);
    for (const BufferId buffer : buffers) {
        const BufferInfo::Dimension& dimension = pipeline.ir->buffers[buffer].dimensions[slot.dimension];
        values_->set((slot.is_extent ? dimension.extent : dimension.min)->var(),
                     Scalar::from_int(Type::index(), value));
    }
}

int64_t ShapeRules::required_by(const Rule& rule) {
    return values_->integer(rule.value).value_or(get(rule.slot));
}

/// An input grows to the next value that meets its rule, and an output shrinks if it can.
void ShapeRules::move_to_fixed_point(const Rule& rule) {
    const int64_t start = get(rule.slot);
    const int64_t preferred = rule.slot.is_input == rule.slot.is_extent ? 1 : -1;
    for (const int64_t direction : {preferred, -preferred}) {
        for (int64_t distance = 1; distance <= farthest_fixed_point; distance++) {
            set(rule.slot, start + direction * distance);
            if (required_by(rule) == get(rule.slot)) {
                return;
            }
        }
    }
    // It may lie far away, as with `min(extent, 100)`.
    set(rule.slot, start);
    set(rule.slot, required_by(rule));
}

/// The value of the operand, nearest to its present one, at which the rule's value reaches or passes the target.
std::optional<int64_t> ShapeRules::crossing(const Rule& rule, Slot operand, int64_t target) {
    const int64_t start = get(operand);
    const bool is_below = required_by(rule) < target;
    const auto crosses = [&](int64_t value) {
        set(operand, value);
        const int64_t reached = required_by(rule);
        set(operand, start);
        return is_below ? reached >= target : reached <= target;
    };
    for (int64_t step = 1; step <= farthest_operand; step *= 2) {
        for (int64_t beyond : {start + step, start - step}) {
            if (!crosses(beyond)) {
                continue;
            }
            for (int64_t short_of = start; std::abs(beyond - short_of) > 1;) {
                const int64_t middle = std::midpoint(beyond, short_of);
                (crosses(middle) ? beyond : short_of) = middle;
            }
            return beyond;
        }
    }
    return std::nullopt;
}

/// Moves an operand until the rule asks for what its slot has, or unless `exactly`, for at least that.
bool ShapeRules::move_operand(const Rule& rule, const std::function<bool(Slot)>& may_move, bool exactly) {
    for (const Slot operand : rule.operands) {
        const std::optional<int64_t> value =
            is_free(operand) && may_move(operand) ? crossing(rule, operand, get(rule.slot)) : std::nullopt;
        if (value) {
            set(operand, *value);
            if (exactly && required_by(rule) == get(rule.slot)) {
                pinned_[operand] = get(operand);
            }
            return true;
        }
    }
    return false;
}

void ShapeRules::apply(const Rule& rule) {
    const Slot slot = rule.slot;
    if (required_by(rule) == get(slot)) {
        return;
    }
    if (!is_free(slot)) {
        move_operand(rule, [](Slot) { return true; }, true);
        return;
    }
    const Axis before = axis_of(slot);
    if (rule.uses_itself) {
        move_to_fixed_point(rule);
    } else {
        const auto is_guessed = [&](Slot other) {
            return is_generated(other) && !estimate_of(problem_.pipeline, {other.index, other.dimension}) &&
                   !problem_.demanded.contains({other.index, other.dimension});
        };
        if (!slot.is_input) {
            move_operand(rule, is_guessed, true);
        } else if (slot.is_extent && required_by(rule) < get(slot)) {
            // It must still cover what is read, so the input whose size it shares has to grow.
            move_operand(rule, [&](Slot other) { return is_generated(other) && other.is_extent; }, false);
        }
        set(slot, required_by(rule));
    }
    // Where a min moves a little, or an input's moves at all, the far end stays.
    const Slot extent{slot.is_input, slot.index, slot.dimension, true};
    const int64_t rest = before.min + before.extent - get(slot);
    if (!slot.is_extent && is_free(extent) && (slot.is_input || rule.uses_itself) && rest > 0) {
        set(extent, rest);
    }
}

void ShapeRules::obey(Sizes& sizes) {
    if (rules_.empty()) {
        return;
    }
    sizes_ = &sizes;
    values_.emplace(evaluator_for(problem_.pipeline, problem_.scalars, sizes));
    for (const auto& [slot, value] : pinned_) {
        set(slot, value);
    }
    for (int round = 0; round < most_rule_rounds; round++) {
        const Sizes before = *sizes_;
        for (const Rule& rule : rules_) {
            apply(rule);
        }
        if (*sizes_ == before) {
            return;
        }
    }
}

} // namespace lw
