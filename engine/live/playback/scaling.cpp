#include "engine/live/playback/scaling.h"

#include "engine/ir/rewrite.h"
#include "engine/live/playback/small_size.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace lw {
namespace {

/// A factor up to the first is always easy to see. One above the second is too large for a size that we choose.
constexpr int64_t plain_factor = 4;
constexpr int64_t largest_unscaled = 8;

std::optional<int64_t> constant_in(Expr e) {
    return e ? as_int(simplify(e)) : std::nullopt;
}

/// A split by a constant.
struct Cut {
    DirectiveId directive;
    /// The Var that it comes from, through other splits.
    VarId source;
    int64_t factor = 1;
    /// How many points of the source one turn of the loop that is split covers.
    int64_t step = 1;
};

std::vector<Cut> cuts_in(const Pipeline& pipeline) {
    std::map<std::pair<StageId, VarId>, Cut> loops;
    const auto lineage = [&](StageId stage, VarId var) {
        for (; stage; stage = pipeline.stages[stage].general) {
            if (const auto found = loops.find({stage, var}); found != loops.end()) {
                return found->second;
            }
        }
        return Cut{.source = var};
    };
    std::vector<Cut> cuts;
    for (DirectiveId id{0}; id.index < pipeline.directives.size(); id.index++) {
        const StageId stage = pipeline.directives[id].stage;
        const auto& action = pipeline.directives[id].action;
        if (const auto* rename = std::get_if<Rename>(&action)) {
            loops[{stage, rename->name.var}] = lineage(stage, rename->old.var);
        } else if (const auto* fuse = std::get_if<Fuse>(&action)) {
            loops[{stage, fuse->fused.var}] = {.source = fuse->fused.var};
        } else if (const auto* split = std::get_if<Split>(&action)) {
            Cut cut = lineage(stage, split->old.var);
            cut.directive = id;
            cut.factor = std::max<int64_t>(constant_in(split->factor).value_or(1), 1);
            cuts.push_back(cut);
            loops[{stage, split->inner.var}] = cut;
            cut.step = std::min<int64_t>(cut.step * cut.factor, INT32_MAX);
            loops[{stage, split->outer.var}] = cut;
        }
    }
    return cuts;
}

/// At most `most`. If it can, it divides both what was written and the next larger factor as that is played.
int64_t reduced_factor(int64_t written, int64_t most, int64_t larger) {
    if (written <= most) {
        return written;
    }
    for (const int64_t multiple : {written, int64_t{0}}) {
        for (int64_t factor = most; factor >= 2; factor--) {
            if (multiple % factor == 0 && larger % factor == 0) {
                return factor;
            }
        }
    }
    return most;
}

/// How many directives before `end` have this origin.
int ordinal_of(const Pipeline& pipeline, OriginId origin, DirectiveId end) {
    const auto first = pipeline.directives.begin();
    return static_cast<int>(std::ranges::count(first, first + end.index, origin, &Directive::origin));
}

class ScalingPlanner {
public:
    ScalingPlanner(const Pipeline& pipeline, const Shape& size)
        : pipeline_(pipeline), cuts_(cuts_in(pipeline)), tiles_(tile_extents(pipeline)) {
        for (const Output& output : pipeline.outputs) {
            const std::vector<VarId>& args = pipeline.funcs[output.func].args;
            for (size_t d = 0; d < args.size(); d++) {
                extents_.emplace(args[d], size.size() == args.size() ? size[d].extent : 0);
            }
            const std::vector<size_t> long_ones = long_dimensions(pipeline, output);
            is_crowded_ |= long_ones.size() > 2;
            if (!widest_ && !long_ones.empty() && long_ones.size() <= 2) {
                widest_ = args[long_ones.front()];
            }
        }
    }

    ScalingPlan plan() {
        const bool some_are_large =
            std::ranges::any_of(std::views::keys(tiles_), [&](VarId var) { return is_large(var); });
        for (const auto& [var, tile] : tiles_) {
            // The others shrink along with them, so that a square tile stays square and a transpose still fits.
            if (some_are_large && tile > (is_crowded_ ? 2 : plain_factor)) {
                scale_splits(var);
            }
        }
        for (const bool of_outputs : {true, false}) {
            for (DirectiveId id{0}; id.index < pipeline_.directives.size(); id.index++) {
                if (is_of_output(id) == of_outputs) {
                    scale_setting(id);
                }
            }
        }
        return std::move(plan_);
    }

private:
    /// Zero unless the user has given it.
    int64_t extent_of(VarId var) const { return extents_.contains(var) ? extents_.at(var) : 0; }

    bool is_large(VarId var) const {
        const int64_t tile = tiles_.at(var);
        return extent_of(var) > 0 ? tile > plain_factor && tile >= extent_of(var) : tile > largest_unscaled;
    }

    bool is_of_output(DirectiveId id) const {
        return pipeline_.output_of(pipeline_.stages[pipeline_.directives[id].stage].func) != nullptr;
    }

    /// Equal factors stay equal in all stages, and each is at most half the next larger, down to 2.
    void scale_splits(VarId var) {
        std::map<int64_t, int64_t>& played = factors_[var];
        for (const Cut& cut : cuts_) {
            if (cut.source == var && cut.step == 1 && cut.factor > 1) {
                played[cut.factor] = cut.factor;
            }
        }
        const auto half = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(extent_of(var) / 2)));
        const int64_t usual = is_crowded_ ? 2 : var == widest_ ? 2 * plain_factor : plain_factor;
        const int64_t room = extent_of(var) > 0 ? std::clamp<int64_t>(half, 2, 16) : usual;
        int64_t most = played.size() > 1 ? room : std::min(room, std::max(plain_factor, room / 2));
        int64_t larger = 0;
        for (auto& [written, factor] : std::views::reverse(played)) {
            larger = factor = reduced_factor(written, most, larger);
            most = std::max<int64_t>(factor / 2, 2);
        }
        for (const Cut& cut : cuts_) {
            if (cut.source == var && cut.factor > 1) {
                const VarId old = std::get<Split>(pipeline_.directives[cut.directive].action).old.var;
                change(cut.directive, ScalingPlan::Kind::Split, old, cut.factor, cut.step > 1 ? 2 : played[cut.factor]);
            }
        }
    }

    void scale_setting(DirectiveId id) {
        const auto& action = pipeline_.directives[id].action;
        if (const auto* align = std::get_if<AlignBounds>(&action)) {
            scale_alignment(id, align->var.var, align->modulus);
        } else if (const auto* shape = std::get_if<ShapeStorage>(&action)) {
            shape->kind == ShapeStorage::Kind::Align ? scale_alignment(id, shape->var.var, shape->value)
                                                     : scale_extent(id, shape->var.var, shape->value);
        } else if (const auto* bound = std::get_if<Bound>(&action)) {
            bound->range.min || is_of_output(id) ? scale_bound(id, bound->var.var, bound->range.extent)
                                                 : scale_extent(id, bound->var.var, bound->range.extent);
        }
    }

    /// The largest factor of the Var that is no more than `value`, as it is written and as it is played.
    std::optional<std::pair<int64_t, int64_t>> factor_within(VarId var, std::optional<int64_t> value) const {
        const auto found = factors_.find(var);
        if (!value || found == factors_.end() || found->second.upper_bound(*value) == found->second.begin()) {
            return {};
        }
        return *std::prev(found->second.upper_bound(*value));
    }

    void scale_alignment(DirectiveId id, VarId var, Expr modulus) {
        if (const auto factor = factor_within(var, constant_in(modulus))) {
            change(id, ScalingPlan::Kind::Storage, var, *constant_in(modulus), factor->second);
        }
    }

    /// It is taken to be a tile and a border, and the border stays.
    void scale_extent(DirectiveId id, VarId var, Expr extent) {
        if (const auto factor = factor_within(var, constant_in(extent))) {
            const int64_t written = *constant_in(extent);
            change(id, ScalingPlan::Kind::Storage, var, written, written - factor->first + factor->second);
        }
    }

    /// A bound that fixes an output's size gives way, and so do those of other Funcs that repeat it.
    void scale_bound(DirectiveId id, VarId var, Expr extent) {
        const int64_t written = constant_in(extent).value_or(0);
        if (is_of_output(id) && written > longest_small_extent && is_pure_everywhere(id, var)) {
            const int64_t usual = var == widest_ ? 16 : 8;
            bounds_[{var, written}] = std::min(written, extent_of(var) > 0 ? extent_of(var) : usual);
        }
        if (const auto found = bounds_.find({var, written}); found != bounds_.end()) {
            change(id, ScalingPlan::Kind::OutputBound, var, written, found->second);
        }
    }

    /// The bins of a histogram cannot be fewer.
    bool is_pure_everywhere(DirectiveId id, VarId var) const {
        const Func& func = pipeline_.funcs[pipeline_.stages[pipeline_.directives[id].stage].func];
        return std::ranges::all_of(func.stages, [&](StageId stage) {
            return std::ranges::any_of(pipeline_.stages[stage].args, [&](Expr arg) { return is_bare(arg, var); });
        });
    }

    void change(DirectiveId id, ScalingPlan::Kind kind, VarId var, int64_t written, int64_t played) {
        if (played < written) {
            const std::string stage = pipeline_.name_of(pipeline_.directives[id].stage);
            const OriginId origin = pipeline_.directives[id].origin;
            plan_.changes[id] = {kind,
                                 {pipeline_.span_of(id), stage, (*pipeline_.ir)[var].name, written, played},
                                 origin,
                                 ordinal_of(pipeline_, origin, id)};
        }
    }

    const Pipeline& pipeline_;
    std::vector<Cut> cuts_;
    std::map<VarId, int64_t> tiles_;
    /// Of the outputs' Vars.
    std::map<VarId, int64_t> extents_;
    /// The Var that runs across the screen, where there is more room.
    VarId widest_;
    /// An output has so many long dimensions that each must be very short.
    bool is_crowded_ = false;
    /// Each as it is written, and as it is played.
    std::map<VarId, std::map<int64_t, int64_t>> factors_;
    std::map<std::pair<VarId, int64_t>, int64_t> bounds_;
    ScalingPlan plan_;
};

void put_number(Directive& directive, Expr number) {
    if (auto* split = std::get_if<Split>(&directive.action)) {
        split->factor = number;
    } else if (auto* align = std::get_if<AlignBounds>(&directive.action)) {
        align->modulus = number;
    } else if (auto* shape = std::get_if<ShapeStorage>(&directive.action)) {
        shape->value = number;
    } else if (auto* bound = std::get_if<Bound>(&directive.action)) {
        bound->range.extent = number;
    }
}

} // namespace

std::map<VarId, int64_t> tile_extents(const Pipeline& pipeline) {
    std::map<VarId, int64_t> tiles;
    for (const Cut& cut : cuts_in(pipeline)) {
        tiles[cut.source] = std::max(tiles[cut.source], cut.factor * cut.step);
    }
    return tiles;
}

DirectiveFilter ScalingPlan::after(DirectiveFilter first) const {
    return [changes = changes, first = std::move(first)](Pipeline& pipeline, const Directive& written) {
        std::optional<Directive> directive = first ? first(pipeline, written) : written;
        for (const Change& change : std::views::values(changes)) {
            if (directive && change.origin == directive->origin &&
                change.ordinal == ordinal_of(pipeline, change.origin, {pipeline.directives.size()})) {
                put_number(*directive, pipeline.ir->index(change.factor.played));
            }
        }
        return directive;
    };
}

bool ScalingPlan::give_up(Kind kind) {
    return std::erase_if(changes, [&](const auto& entry) { return entry.second.kind == kind; }) > 0;
}

ScalingPlan plan_scaling(const Pipeline& pipeline, const Shape& size) {
    return ScalingPlanner(pipeline, size).plan();
}

} // namespace lw
