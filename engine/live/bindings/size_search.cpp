#include "engine/live/bindings/size_search.h"

#include "engine/ir/rewrite.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace lw {
namespace {

/// Moving one end can make room at another, for instance where a loop is rounded up from its start.
constexpr int search_rounds = 2;
/// Extents this near are all tried. Further away, only round numbers and the pipeline's own are.
constexpr int64_t near_extents = 32;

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

/// The numbers that the failed checks would report, among which are the factors and sizes that they ask for.
std::set<int64_t> numbers_in_checks(const Ir& ir, SizeTrial& trial) {
    std::set<int64_t> numbers;
    for (const StmtId stmt : trial.failed_checks()) {
        const Check& check = *ir[stmt].as<Check>();
        for (const Expr value : check.values) {
            numbers.insert(trial.values().integer(value).value_or(0));
        }
        for_each_node(check.condition, [&](Expr node) { numbers.insert(std::abs(as_int(node).value_or(0))); });
    }
    return numbers;
}

std::vector<int64_t> extents_near(int64_t extent, std::set<int64_t> factors, bool prefer_smaller) {
    constexpr int64_t largest_factor = 1 << 16;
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

/// Gives whether the outputs now pass every check.
bool move_axis(const SizeProblem& problem, OutputAxis place, std::vector<Shape>& outputs, bool prefer_smaller) {
    const auto failures_at = [&](int64_t extent) {
        std::vector<Shape> tried = outputs;
        tried[place.output][place.dimension].extent = extent;
        return SizeTrial(problem, std::move(tried)).fault_count();
    };
    SizeTrial start(problem, outputs);
    size_t fewest = start.fault_count();
    int64_t worse = outputs[place.output][place.dimension].extent;
    int64_t best = worse;
    for (const int64_t extent : extents_near(best, numbers_in_checks(*problem.pipeline.ir, start), prefer_smaller)) {
        if (const size_t failures = fewest > 0 ? failures_at(extent) : 0; failures < fewest) {
            fewest = failures;
            best = extent;
        }
    }
    // A round number may lie well beyond the least or greatest extent that is allowed.
    while (std::abs(best - worse) > 1) {
        const int64_t middle = std::midpoint(best, worse);
        (failures_at(middle) <= fewest ? best : worse) = middle;
    }
    outputs[place.output][place.dimension].extent = best;
    return fewest == 0;
}

} // namespace

void shrink_to_inputs(const SizeProblem& problem, std::span<const OutputAxis> movable, std::vector<Shape>& outputs) {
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
}

void move_to_runnable(const SizeProblem& problem, std::span<const OutputAxis> movable, std::vector<Shape>& outputs,
                      bool prefer_smaller) {
    for (int round = 0; round < search_rounds; round++) {
        for (const OutputAxis& axis : movable) {
            if (move_axis(problem, axis, outputs, prefer_smaller)) {
                return;
            }
        }
    }
}

} // namespace lw
