#include "engine/live/sizes/size_search.h"

#include "engine/ir/rewrite.h"
#include "engine/live/sizes/couplings.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace lw {
namespace {

/// Moving one end can make room at another, for instance where a loop is rounded up from its start.
constexpr int search_rounds = 2;
/// Extents this near are all tried. Further away, only round numbers and the pipeline's own are.
constexpr int64_t near_extents = 32;
constexpr int64_t near_mins = 8;
constexpr int64_t largest_factor = 1 << 16;

/// One end of one dimension of all movable outputs. They move together, since any one alone may need the whole input.
class Edge {
public:
    Edge(const SizeProblem& problem, std::span<const OutputAxis> movable, const std::vector<Shape>& outputs,
         size_t dimension, bool low)
        : problem_(problem), outputs_(outputs), low_(low) {
        for (const OutputAxis& axis : movable) {
            if (axis.dimension == dimension) {
                axes_.push_back(axis);
                extent_ = std::max(extent_, outputs[axis.output][dimension].extent);
            }
        }
    }

    std::vector<Shape> cut_by(int64_t cut) const {
        std::vector<Shape> outputs = outputs_;
        for (const OutputAxis& place : axes_) {
            Axis& axis = outputs[place.output][place.dimension];
            const int64_t extent = std::min(axis.extent, extent_ - cut);
            axis = {low_ ? axis.min + axis.extent - extent : axis.min, extent};
        }
        return outputs;
    }

    /// The least cut that does as much good as any. An output narrower than a tile reads more again, so the
    /// shortfall is not monotonic: bracket its lowest value first, and bisect only there.
    int64_t best_cut() const {
        std::set<int64_t> cuts;
        for (int64_t step = 1; step < extent_; step *= 2) {
            cuts.insert({step, extent_ - step});
        }
        int64_t least = shortfall_after(0);
        int64_t enough = 0;
        int64_t too_little = 0;
        for (int64_t previous = 0; const int64_t cut : cuts) {
            if (const int64_t shortfall = least > 0 ? shortfall_after(cut) : 0; shortfall < least) {
                least = shortfall;
                enough = cut;
                too_little = previous;
            }
            previous = cut;
        }
        while (enough - too_little > 1) {
            const int64_t middle = too_little + (enough - too_little) / 2;
            (shortfall_after(middle) <= least ? enough : too_little) = middle;
        }
        return enough;
    }

private:
    int64_t shortfall_after(int64_t cut) const { return SizeTrial(problem_, cut_by(cut)).shortfall(); }

    const SizeProblem& problem_;
    const std::vector<Shape>& outputs_;
    bool low_;
    std::vector<OutputAxis> axes_;
    int64_t extent_ = 0;
};

/// Gives an axis back as much of its far end as it lost only because another output needed the cut.
void regrow(const SizeProblem& problem, OutputAxis place, Axis whole, std::vector<Shape>& outputs) {
    const int64_t shortfall = SizeTrial(problem, outputs).shortfall();
    Axis& axis = outputs[place.output][place.dimension];
    const auto suits = [&](Axis tried) {
        const Axis before = std::exchange(axis, tried);
        const bool is_covered = SizeTrial(problem, outputs).shortfall() <= shortfall;
        axis = is_covered ? tried : before;
        return is_covered;
    };
    if (axis == whole || suits(whole)) {
        return;
    }
    for (int64_t too_much = whole.min + whole.extent - axis.min + 1; too_much - axis.extent > 1;) {
        const int64_t middle = std::midpoint(axis.extent, too_much);
        too_much = suits({axis.min, middle}) ? too_much : middle;
    }
}

/// The numbers that the failed checks would report, among which are the factors and sizes that they ask for.
std::set<int64_t> numbers_in_checks(const Ir& ir, SizeTrial& trial) {
    std::set<int64_t> numbers;
    for (const StmtId stmt : trial.foreseen_failures()) {
        const Check& check = *ir[stmt].as<Check>();
        for (const Expr value : check.values) {
            numbers.insert(trial.values().integer(value).value_or(0));
        }
        for_each_node(check.condition, [&](Expr node) {
            if (node->op == Op::Constant || node->op == Op::Var) {
                numbers.insert(std::abs(trial.values().integer(node).value_or(0)));
            }
        });
    }
    return numbers;
}

std::vector<int64_t> extents_near(int64_t extent, std::set<int64_t> factors, bool prefer_smaller) {
    for (int64_t power = 2; power <= largest_factor; power *= 2) {
        factors.insert(power);
    }
    std::set<int64_t> found;
    for (int64_t distance = 1; distance <= near_extents; distance++) {
        found.insert({extent - distance, extent + distance});
    }
    for (const int64_t factor : factors) {
        if (factor > 0 && factor <= largest_factor) {
            found.insert({factor, factor + 1, extent / factor * factor, (extent / factor + 1) * factor});
        }
    }
    std::vector<int64_t> extents(found.upper_bound(0), found.end());
    std::ranges::stable_sort(extents, {}, [&](int64_t other) {
        return std::pair(prefer_smaller && other > extent, std::abs(other - extent));
    });
    return extents;
}

/// The extent with the fewest faults that is nearest to the one at `start`, and how many faults it has.
std::pair<int64_t, size_t> best_extent(const Ir& ir, SizeTrial& start, int64_t extent, bool prefer_smaller,
                                       const std::function<size_t(int64_t)>& faults_at) {
    size_t fewest = start.fault_count();
    int64_t worse = extent;
    int64_t best = extent;
    for (const int64_t other : extents_near(extent, numbers_in_checks(ir, start), prefer_smaller)) {
        if (const size_t faults = fewest > 0 ? faults_at(other) : 0; faults < fewest) {
            fewest = faults;
            best = other;
        }
    }
    // A round number may lie well beyond the least or greatest extent that is allowed.
    while (std::abs(best - worse) > 1) {
        const int64_t middle = std::midpoint(best, worse);
        (faults_at(middle) <= fewest ? best : worse) = middle;
    }
    return {best, fewest};
}

size_t faults_with(const SizeProblem& problem, std::vector<Shape> outputs, OutputAxis place, Axis axis) {
    outputs[place.output][place.dimension] = axis;
    return SizeTrial(problem, std::move(outputs)).fault_count();
}

/// Gives whether the outputs now pass every check.
bool move_extent(const SizeProblem& problem, OutputAxis place, std::vector<Shape>& outputs, bool prefer_smaller) {
    Axis& axis = outputs[place.output][place.dimension];
    SizeTrial start(problem, outputs);
    const auto [extent, faults] =
        best_extent(*problem.pipeline.ir, start, axis.extent, prefer_smaller,
                    [&](int64_t tried) { return faults_with(problem, outputs, place, {axis.min, tried}); });
    axis.extent = extent;
    return faults == 0;
}

/// The same for where the axis starts, with its end or else its extent kept.
bool move_min(const SizeProblem& problem, OutputAxis place, std::vector<Shape>& outputs) {
    SizeTrial start(problem, outputs);
    size_t fewest = start.fault_count();
    const Axis old = outputs[place.output][place.dimension];
    std::set<int64_t> distances;
    for (const int64_t number : numbers_in_checks(*problem.pipeline.ir, start)) {
        distances.insert({std::abs(number - old.min), std::abs(number + old.min), std::abs(number - old.min) + 1});
    }
    for (int64_t distance = 1; distance <= near_mins; distance++) {
        distances.insert(distance);
    }
    for (const int64_t distance : distances) {
        for (const Axis axis : {Axis{old.min + distance, old.extent - distance}, Axis{old.min + distance, old.extent},
                                Axis{old.min - distance, old.extent}}) {
            const bool is_worth_trying = fewest > 0 && axis.extent > 0 && distance <= largest_factor;
            if (const size_t faults = is_worth_trying ? faults_with(problem, outputs, place, axis) : fewest;
                faults < fewest) {
                fewest = faults;
                outputs[place.output][place.dimension] = axis;
            }
        }
    }
    return fewest == 0;
}

bool is_depth(const SizeProblem& problem, InputAxis axis) {
    const Couplings& couplings = couplings_of(problem);
    return couplings.uses.at(axis) >= Couplings::Use::Reduced && !estimate_of(problem.pipeline, axis) &&
           std::ranges::count(couplings.links, axis, &Couplings::Link::input) == 0;
}

/// The extents of generated inputs on which some failed check depends.
std::vector<InputAxis> suspect_extents(const SizeProblem& problem, SizeTrial& trial) {
    const Ir& ir = *problem.pipeline.ir;
    std::vector<Expr> conditions;
    for (const StmtId stmt : trial.foreseen_failures()) {
        conditions.push_back(ir[stmt].as<Check>()->condition);
    }
    const std::vector<Expr> nodes = nodes_behind(ir, std::move(conditions));
    std::vector<InputAxis> suspects;
    for (size_t input = 0; input < problem.inputs.size(); input++) {
        const BufferInfo& buffer = ir.buffers[problem.pipeline.buffer_inputs[input].buffer];
        for (size_t d = 0; !problem.inputs[input] && d < buffer.dimensions.size(); d++) {
            if (std::ranges::any_of(nodes, [&](Expr e) { return is_bare(e, buffer.dimensions[d].extent->var()); })) {
                suspects.push_back({input, d});
            }
        }
    }
    return suspects;
}

} // namespace

void shrink_to_inputs(const SizeProblem& problem, std::span<const OutputAxis> movable, std::vector<Shape>& outputs) {
    const std::vector<Shape> whole = outputs;
    std::set<size_t> dimensions;
    for (const OutputAxis& axis : movable) {
        dimensions.insert(axis.dimension);
    }
    for (int round = 0; round < search_rounds; round++) {
        for (const size_t dimension : dimensions) {
            for (const bool low : {false, true}) {
                const Edge edge(problem, movable, outputs, dimension, low);
                outputs = edge.cut_by(edge.best_cut());
            }
        }
    }
    if (outputs.size() > 1 && outputs != whole) {
        for (const OutputAxis& axis : movable) {
            regrow(problem, axis, whole[axis.output][axis.dimension], outputs);
        }
    }
}

void move_to_runnable(const SizeProblem& problem, std::span<const OutputAxis> movable, std::vector<Shape>& outputs,
                      bool prefer_smaller) {
    const auto by_extent = [&](OutputAxis axis) { return move_extent(problem, axis, outputs, prefer_smaller); };
    const auto by_min = [&](OutputAxis axis) { return move_min(problem, axis, outputs); };
    std::vector<Shape> before;
    for (int round = 0; round < search_rounds; round++) {
        before = outputs;
        if (std::ranges::any_of(movable, by_extent) || std::ranges::any_of(movable, by_min) || outputs == before) {
            return;
        }
    }
}

void demand_runnable_inputs(SizeProblem& problem, const std::vector<Shape>& outputs, Demands demands) {
    SizeTrial first(problem, outputs);
    for (const InputAxis axis : suspect_extents(problem, first)) {
        if (demands == Demands::OnDepths && !is_depth(problem, axis)) {
            continue;
        }
        SizeTrial start(problem, outputs);
        const size_t before = start.fault_count();
        SizeProblem tried = problem;
        const auto [extent, faults] =
            best_extent(*problem.pipeline.ir, start, start.sizes().inputs[axis.input][axis.dimension].extent, false,
                        [&](int64_t other) {
                            tried.demanded[axis] = other;
                            return SizeTrial(tried, outputs).fault_count();
                        });
        if (faults < before) {
            problem.demanded[axis] = extent;
        }
    }
}

} // namespace lw
