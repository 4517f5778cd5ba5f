#include "engine/analysis/coverage.h"

#include "engine/analysis/figures.h"
#include "engine/ir/evaluate.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw {

namespace {

std::string describe_region(std::vector<Nest::Count> extents) {
    const size_t dimensions = extents.size();
    while (!extents.empty() && extents.back() == 1) {
        extents.pop_back();
    }
    if (extents.empty()) {
        return "1 point";
    }
    if (extents.size() > 1) {
        return extents_text(extents, " × ");
    }
    if (dimensions > 1) {
        return "1 row";
    }
    return extents[0] ? count_text(*extents[0], "point") : "";
}

} // namespace

Nest::Count extent_value(Expr extent, Evaluator& values) {
    const Nest::Count value = extent ? values.integer(extent) : std::nullopt;
    return value ? Nest::Count(std::max<int64_t>(*value, 0)) : std::nullopt;
}

std::vector<Nest::Count> extent_values(const std::vector<Range>& region, Evaluator& values) {
    std::vector<Nest::Count> extents(region.size());
    std::ranges::transform(region, extents.begin(), [&](Range range) { return extent_value(range.extent, values); });
    return extents;
}

Nest::Count times(Nest::Count a, Nest::Count b) {
    int64_t product = 0;
    return a && b && !__builtin_mul_overflow(*a, *b, &product) ? Nest::Count(product) : std::nullopt;
}

Nest::Count storage_bytes(const Ir& ir, std::span<const BufferId> buffers, const std::vector<Nest::Count>& extents) {
    Nest::Count bytes = 0;
    for (const BufferId buffer : buffers) {
        *bytes += ir.buffers[buffer].type.bytes();
    }
    for (const Nest::Count extent : extents) {
        bytes = times(bytes, extent);
    }
    return bytes;
}

std::string describe_production(const Place& production, std::string_view verb, Evaluator& values) {
    const std::vector<Nest::Count> extents = extent_values(production.region, values);
    if (production.slides.empty()) {
        const std::string region = describe_region(extents);
        return region.empty() ? region : fmt::format("{} {}", verb, region);
    }
    std::string text = "slides";
    for (const Slide& slide : production.slides) {
        const std::string_view noun = slice_noun(slide.dimension, extents.size());
        const Nest::Count step = extents[slide.dimension];
        text += &slide == production.slides.data() ? " " : " and ";
        text += step ? count_text(*step, noun) : fmt::format("by {}s", noun);
    }
    if (const Nest::Count window = extent_value(production.slides[0].window, values);
        window && production.slides.size() == 1) {
        text += fmt::format(", keeps {}", *window);
    }
    return text;
}

Coverage::Coverage(const Stage& stage, std::vector<Nest::Count> region, std::vector<Loop> loops, Nest::Count domain)
    : region_(std::move(region)), loops_(std::move(loops)), domain_(domain) {
    for (size_t dimension = 0; dimension < std::min(stage.args.size(), region_.size()); dimension++) {
        if (stage.args[dimension]->op == Op::Var) {
            axes_[stage.args[dimension]->var()] = static_cast<int>(dimension);
        }
    }
    for (const ReductionVar& variable : stage.domain) {
        axes_[variable.var] = reduction;
    }
    for (const LoopOrder::Step& step : stage.order.steps) {
        if (const auto* split = std::get_if<Split>(&step.action)) {
            const int axis = axes_[split->old.var];
            axes_[split->outer.var] = axes_[split->inner.var] = axis;
        } else if (const auto* fuse = std::get_if<Fuse>(&step.action)) {
            const int axis = axes_[fuse->inner.var];
            axes_[fuse->fused.var] = axis == axes_[fuse->outer.var] ? axis : mixed;
        } else if (const auto* rename = std::get_if<Rename>(&step.action)) {
            const int axis = axes_[rename->old.var];
            axes_[rename->name.var] = axis;
        }
    }
}

int Coverage::axis_of(size_t loop) const {
    const auto found = axes_.find(loops_[loop].name);
    return found != axes_.end() ? found->second : mixed;
}

Nest::Count Coverage::extent(int axis, size_t first) const {
    Nest::Count product = 1;
    for (size_t loop = first; loop < loops_.size(); loop++) {
        product = axis_of(loop) == axis ? times(product, loops_[loop].trips) : product;
    }
    // The last turn of a split loop may be guarded or shifted.
    const Nest::Count whole = axis >= 0 ? region_[axis] : axis == reduction ? domain_ : std::nullopt;
    return product && whole ? std::min(product, whole) : product;
}

bool Coverage::is_whole(int axis, size_t first) const {
    return extent(axis, first) && extent(axis, first) == region_[axis];
}

Nest::Count Coverage::points(size_t loop) const {
    Nest::Count product = 1;
    for (int axis = mixed; axis < std::ssize(region_); axis++) {
        product = times(product, extent(axis, loop));
    }
    return product;
}

std::string Coverage::describe_loop(size_t loop) const {
    // A reduction may touch one point or many.
    if (extent(reduction, loop) != 1) {
        return "";
    }
    if (extent(mixed, loop) != 1) {
        return points(loop) ? count_text(*points(loop), "point") : "";
    }
    std::vector<Nest::Count> extents(region_.size());
    for (int axis = 0; axis < std::ssize(region_); axis++) {
        extents[axis] = extent(axis, loop);
    }
    return describe_region(std::move(extents));
}

std::string Coverage::describe_turn(size_t loop) const {
    const size_t inner = loop + 1;
    const int axis = axis_of(loop);
    const Nest::Count each = points(inner);
    if (axis == reduction) {
        return "a reduction";
    }
    if (!each || *each <= 1) {
        return "";
    }
    std::string points_each = fmt::format("{} points each", fmt::group_digits(*each));
    if (region_.size() < 2 || extent(mixed, inner) != 1 || axis >= 2) {
        return points_each;
    }
    const int64_t width = extent(0, inner).value_or(0);
    const int64_t height = extent(1, inner).value_or(0);
    if (axis != 0 && is_whole(0, inner)) {
        return height == 1 ? "one row each" : fmt::format("strips of {} rows", height);
    }
    if (axis != 1 && is_whole(1, inner) && height > 1) {
        return width == 1 ? "one column each" : fmt::format("strips of {} columns", width);
    }
    if (height > 1) {
        return fmt::format("tiles of {} × {}", width, height);
    }
    return axis == 1 && width > 1 ? "one row of the tile" : points_each;
}

} // namespace lw
