#include "engine/analysis/cost/patterns.h"

#include <algorithm>

namespace lw {
namespace {

/// `f(x / 4)` is still loaded densely, a quarter of its lanes at a time.
constexpr int most_phases = 4;

using LaneStep = std::optional<int64_t>;

LaneStep step_of_product(Expr a, LaneStep of_a, Expr b, LaneStep of_b) {
    if (of_a == 0 && of_b == 0) {
        return 0;
    }
    const std::optional<int64_t> factor = as_int(of_a == 0 ? a : b);
    return factor ? LaneStep(*factor * (of_a == 0 ? *of_b : *of_a)) : std::nullopt;
}

/// What a coordinate grows by over `period` lanes.
LaneStep lane_step(Expr e, int period) {
    if (!e->type.is_vector() || e->op == Op::Broadcast) {
        return 0;
    }
    if (e->op == Op::Ramp) {
        const LaneStep step = as_int(e->args[1]);
        return step ? LaneStep(*step * period) : std::nullopt;
    }
    if (e->op == Op::Var) {
        const Expr definition = (*e->ir)[e->var()].definition;
        return definition && !definition->reads_memory ? lane_step(definition, period) : std::nullopt;
    }
    const LaneStep a = e->op >= Op::Add && e->op <= Op::Mod ? lane_step(e->args[0], period) : std::nullopt;
    const LaneStep b = a ? lane_step(e->args[1], period) : std::nullopt;
    if (!b) {
        return std::nullopt;
    }
    if (e->op == Op::Add || e->op == Op::Sub) {
        return e->op == Op::Add ? *a + *b : *a - *b;
    }
    if (e->op == Op::Mul) {
        return step_of_product(e->args[0], a, e->args[1], b);
    }
    const int64_t divisor = as_int(e->args[1]).value_or(0);
    return divisor > 0 && *a % divisor == 0 ? LaneStep(e->op == Op::Div ? *a / divisor : 0) : std::nullopt;
}

} // namespace

size_t PatternFinder::assume(Expr condition, bool holds) {
    const size_t outer = assumed_.size();
    if (condition->op == Op::Not) {
        assume(condition->args[0], !holds);
    } else if (condition->op == (holds ? Op::And : Op::Or)) {
        std::ranges::for_each(condition->args, [&](Expr side) { assume(side, holds); });
    } else if (condition->op == Op::Var && ir_[condition->var()].definition) {
        assume(ir_[condition->var()].definition, holds);
    } else if (condition->op == (holds ? Op::Equal : Op::NotEqual)) {
        for (size_t side = 0; side < 2; side++) {
            if (const std::optional<int64_t> constant = as_int(condition->args[1 - side])) {
                assumed_.emplace_back(condition->args[side], *constant);
            }
        }
    }
    return outer;
}

Counts::Access PatternFinder::access(BufferId buffer, std::span<const Expr> coordinates, int lanes,
                                     bool is_plain_load) const {
    using Pattern = Counts::Pattern;
    Counts::Access access{.buffer = buffer, .lanes = lanes};
    std::optional<int64_t> apart = distance(buffer, coordinates, 1);
    for (int period = 2; !apart && is_plain_load && period <= most_phases; period++) {
        apart = lanes % period == 0 && lanes > period ? distance(buffer, coordinates, period) : std::nullopt;
    }
    if (!apart) {
        access.pattern = Pattern::Scattered;
        access.depends_on_data =
            std::ranges::any_of(coordinates, [](Expr each) { return each->reads_memory && each->type.is_vector(); });
    } else if (*apart != 0) {
        access.pattern = std::abs(*apart) == 1 ? Pattern::Dense : Pattern::Strided;
        access.stride = *apart;
    }
    return access;
}

std::optional<int64_t> PatternFinder::distance(BufferId buffer, std::span<const Expr> coordinates, int period) const {
    int64_t elements = 0;
    for (int dimension = 0; dimension < std::ssize(coordinates); dimension++) {
        const LaneStep step = lane_step(coordinates[dimension], period);
        const std::optional<int64_t> stride = step == 0 ? 0 : stride_of(buffer, dimension);
        if (!step || !stride) {
            return std::nullopt;
        }
        elements += *step * *stride;
    }
    return elements;
}

std::optional<int64_t> PatternFinder::stride_of(BufferId buffer, int dimension) const {
    const auto allocation = allocations_.find(buffer);
    if (allocation == allocations_.end()) {
        const BufferInfo& info = ir_.buffers[buffer];
        const Expr stride = (info.layout.empty() ? info.dimensions : info.layout).at(dimension).stride;
        const auto assumed = std::ranges::find(assumed_, stride, &std::pair<Expr, int64_t>::first);
        return assumed != assumed_.end() ? assumed->second : as_int(stride);
    }
    const Allocate& storage = *allocation->second;
    int64_t stride = 1;
    for (int i = 0; (storage.order.empty() ? i : storage.order[i]) != dimension; i++) {
        const std::optional<int64_t> extent =
            as_int(storage.shape[storage.order.empty() ? i : storage.order[i]].extent);
        if (!extent) {
            return std::nullopt;
        }
        stride *= *extent;
    }
    return stride;
}

} // namespace lw
