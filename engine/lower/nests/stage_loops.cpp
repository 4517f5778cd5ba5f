#include "engine/lower/nests/stage_loops.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/lower/nests/axes.h"
#include "engine/lower/nests/fixed_extent.h"
#include "engine/lower/tree/gpu_checks.h"

#include <algorithm>

namespace lw {
namespace {

/// Gives each loop of a nest a range that covers all the stages in it.
class NestMaker {
public:
    NestMaker(Lowering& cx, PlaceId root, const std::function<Box(StageId)>& region_of)
        : cx_(cx), ir_(cx.ir), root_(root), region_of_(region_of) {}

    NestLoops make() {
        add_members(root_);
        for (StageAxes& member : members_) {
            member.set_first_own(first_own(member));
        }
        add_loops(root_);
        std::ranges::for_each(members_, &StageAxes::work_back);
        return std::move(loops_);
    }

private:
    static bool is_level(const Place& place) { return place.kind == PlaceKind::Stage || place.kind == PlaceKind::Loop; }

    void add_members(PlaceId id) {
        const Place& place = cx_.place(id);
        if (place.kind == PlaceKind::Stage) {
            const OriginScope scope(ir_, place.origin);
            members_.emplace_back(cx_, loops_, root_, id, domain_of(cx_, place.stage, region_of_(place.stage)));
        }
        for (const PlaceId child : place.children) {
            if (is_level(cx_.place(child))) {
                add_members(child);
            }
        }
    }

    std::vector<StageAxes*> members_in(PlaceId place) {
        std::vector<StageAxes*> inside;
        for (StageAxes& member : members_) {
            if (cx_.is_inside(member.point(), place)) {
                inside.push_back(&member);
            }
        }
        return inside;
    }

    PlaceId first_own(const StageAxes& member) {
        PlaceId own = member.point();
        while (own != root_ && members_in(cx_.place(own).parent).size() == 1) {
            own = cx_.place(own).parent;
        }
        return own;
    }

    /// What is added to a stage's own value of a loop to give the turn of the shared loop.
    Expr shift_of(const StageAxes& member, PlaceId loop) {
        if (cx_.place(loop).stage == cx_.place(member.place()).stage) {
            return ir_.index(0);
        }
        const ComputeWith& with = member.stage().sharing->with;
        const StageAxes& host = *std::ranges::find_if(members_, [&](const StageAxes& other) {
            return other.stage().func == with.level.func && other.stage().number == with.level.stage;
        });
        const Interval ours = to_interval(member.axis_of(loop).range);
        const Interval theirs = to_interval(host.axis_of(loop).range);
        Expr shift = shift_of(host, loop);
        for (const auto& [var, alignment] : with.alignments) {
            if (var.var == cx_.place(loop).name && alignment == LoopAlignment::Start) {
                return shift + theirs.min - ours.min;
            }
            if (var.var == cx_.place(loop).name && alignment == LoopAlignment::End) {
                return shift + theirs.max - ours.max;
            }
        }
        return shift;
    }

    Range covering(const std::vector<StageAxes*>& members, PlaceId loop) {
        if (members.size() == 1) {
            return members.front()->axis_of(loop).range;
        }
        Box all;
        for (const StageAxes* member : members) {
            const Interval own = to_interval(member->axis_of(loop).range);
            const Expr shift = shift_of(*member, loop);
            include(all, {{expand_sums(own.min + shift), expand_sums(own.max + shift)}});
        }
        return {all[0].min, all[0].max - all[0].min + 1};
    }

    void add_loops(PlaceId id) {
        if (cx_.place(id).kind == PlaceKind::Loop) {
            add_loop(id);
        }
        for (const PlaceId child : cx_.place(id).children) {
            if (is_level(cx_.place(child))) {
                add_loops(child);
            }
        }
    }

    void add_loop(PlaceId id) {
        Place& place = cx_.place(id);
        const OriginScope scope(ir_, place.origin);
        const std::vector<StageAxes*> members = members_in(id);
        const LoopAxis& axis = members.front()->axis_of(id);
        const Range range = covering(members, id);
        const bool is_fixed = place.loop_kind == LoopKind::Vector || place.loop_kind == LoopKind::Unrolled;
        place.range = is_fixed ? Range{ir_.index(0), ir_.index(fixed_extent(cx_, id, range, axis.var))} : range;
        if (place.loop_kind == LoopKind::GpuLane) {
            check_lane_count(cx_, id);
        }
        const bool is_axis = place.range == range;
        place.var = ir_.add({is_axis ? axis.name : axis.name + ".step",
                             Type::index(),
                             VarRole::Loop,
                             place.origin,
                             {},
                             to_interval(place.range),
                             place.func,
                             place.stage});
        const Expr turn = is_axis ? ir_.var(place.var) : range.min + ir_.var(place.var);
        for (StageAxes* member : members) {
            member->set_value(id, turn - shift_of(*member, id), is_axis && members.size() == 1);
        }
    }

    Lowering& cx_;
    Ir& ir_;
    PlaceId root_;
    const std::function<Box(StageId)>& region_of_;
    NestLoops loops_;
    std::deque<StageAxes> members_;
};

} // namespace

Box domain_of(const Lowering& cx, StageId id, const Box& region) {
    const StageBody& body = cx.bodies.at(id);
    const std::vector<VarId>& args = cx.pipeline.funcs[cx.pipeline.stages[id].func].args;
    Box domain = body.domain;
    for (const auto& [name, var] : std::span(body.vars).subspan(domain.size())) {
        domain.push_back(region[std::ranges::find(args, name) - args.begin()]);
    }
    return domain;
}

NestLoops make_loops(Lowering& cx, PlaceId nest, const std::function<Box(StageId)>& region_of) {
    return NestMaker(cx, nest, region_of).make();
}

std::map<PlaceId, Box> domains_inside(const Lowering& cx, const NestLoops& loops, PlaceId level) {
    std::map<PlaceId, Box> domains;
    for (const auto& [point, position] : loops.positions) {
        if (!cx.is_inside(point, level)) {
            continue;
        }
        Box& domain = domains[point];
        std::ranges::transform(position.coordinates, std::back_inserter(domain), [](Expr e) { return Interval{e, e}; });
        for (PlaceId at = point; at != level; at = cx.place(at).parent) {
            if (const VarId var = cx.place(at).var) {
                IntervalFinder over_loop({{var, cx.ir[var].range}});
                std::ranges::transform(domain, domain.begin(), [&](const Interval& ends) { return over_loop(ends); });
            }
        }
    }
    return domains;
}

} // namespace lw
