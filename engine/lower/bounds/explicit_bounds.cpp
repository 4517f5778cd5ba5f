#include "engine/lower/bounds/explicit_bounds.h"

#include "engine/ir/operators.h"

#include <algorithm>

namespace lw {
namespace {

/// Whether it fixes or aligns the extent, and leaves the min where it is.
bool floats(const Func::FixedBound& bound) {
    return !bound.range.min && !bound.remainder;
}

Interval widened(const Lowering& cx, const Func::FixedBound& bound, const Interval& needed) {
    if (!bound.modulus) {
        return to_interval({bound.range.min ? cx.known(bound.range.min) : needed.min, cx.known(bound.range.extent)});
    }
    const Expr modulus = max(cx.known(bound.modulus), cx.ir.index(1));
    if (!bound.remainder) {
        return to_interval({needed.min, (needed.max - needed.min + modulus) / modulus * modulus});
    }
    const Expr remainder = cx.known(bound.remainder);
    return {(needed.min - remainder) / modulus * modulus + remainder,
            (needed.max - remainder) / modulus * modulus + remainder + modulus - 1};
}

StmtId bound_check(Lowering& cx, PlaceId production, const Func::FixedBound& bound, const Interval& needed,
                   const Interval& fixed) {
    Site site = cx.site(production);
    site.origin = cx.pipeline.directives[bound.directive].origin;
    const std::string message =
        fmt::format("'{}' is needed from {{}} to {{}} in '{}', but is bound to {{}} to {{}}",
                    cx.func_at(production).name, cx.dimension_name(cx.place(production).func, bound.dimension));
    const Expr holds = both(less_equal(fixed.min, needed.min), less_equal(needed.max, fixed.max));
    return cx.ir.add(site,
                     Check{holds, message, {needed.min, needed.max, fixed.min, fixed.max}, Fault::BoundsTooSmall});
}

/// Whether something that is computed at or inside `place` is stored outside `level`.
bool has_window_across(const Lowering& cx, PlaceId place, PlaceId level) {
    const Place& here = cx.place(place);
    if (here.kind == PlaceKind::Production && !cx.is_inside(here.storage, level)) {
        return true;
    }
    return std::ranges::any_of(here.children, [&](PlaceId child) { return has_window_across(cx, child, level); });
}

} // namespace

Box apply_bounds(Lowering& cx, PlaceId production, Box needed, std::vector<StmtId>& checks) {
    for (const Func::FixedBound& bound : cx.func_at(production).bounds) {
        Interval& ends = needed[bound.dimension];
        const Interval fixed = widened(cx, bound, ends);
        if (!bound.modulus) {
            checks.push_back(bound_check(cx, production, bound, ends, fixed));
        }
        cx.result.widenings.push_back({bound.directive, production, fixed, ends});
        ends = fixed;
    }
    return needed;
}

Box over_all_turns(Lowering& cx, PlaceId production, PlaceId level, Box needed) {
    for (const Func::FixedBound& bound : cx.func_at(production).bounds) {
        Interval& ends = needed[bound.dimension];
        if (!floats(bound)) {
            ends = widened(cx, bound, ends);
        } else if (has_window_across(cx, cx.place(production).level, level)) {
            // What only fills up an extent may be wrong, like a tail, unless it is kept for a later turn.
            ends.max = widened(cx, bound, {ends.max, ends.max}).max;
        }
    }
    return needed;
}

} // namespace lw
