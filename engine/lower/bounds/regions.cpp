#include "engine/lower/bounds/regions.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/lower/bounds/stage_loops.h"

#include <algorithm>

namespace lw {
namespace {

/// What is asked of a production. Consumers that slide read only part of it anew, but whether it can slide itself is
/// decided on the whole.
struct Demand {
    Box whole;
    Box fresh;
};

class RegionFinder {
public:
    RegionFinder(Lowering& cx, PlaceId level, const std::vector<Guard>& guards)
        : cx_(cx), level_(level), guards_(guards) {
        for (const PlaceId child : cx.place(level).children) {
            if (cx.place(child).kind == PlaceKind::Production) {
                last_ = std::max(last_, child);
            }
        }
    }

    LevelRegions find(const Box& domain) {
        if (level_ == root_place) {
            ask_for_outputs();
        } else {
            pass_on(point_under(level_), domain, domain);
        }
        // Consumers have lower ids, so the first in the map has heard from all of its own.
        while (!demands_.empty()) {
            auto next = demands_.extract(demands_.begin());
            meet(next.key(), next.mapped());
        }
        flow_.reads_of = [this](PlaceId production, const Box& region) {
            return RegionFinder(cx_, level_, guards_).reads_of(production, region);
        };
        regions_.warm_up = plan_warm_up(cx_, level_, flow_);
        if (regions_.warm_up) {
            for (const WarmUp::Member& member : regions_.warm_up->members) {
                record(member.production, stage_regions(member.production, member.region));
            }
        }
        return std::move(regions_);
    }

private:
    std::map<PlaceId, Box> reads_of(PlaceId production, const Box& region) {
        const std::vector<Box> regions = stage_regions(production, region);
        pass_on_stages(production, regions, regions);
        std::map<PlaceId, Box> reads;
        while (!demands_.empty()) {
            auto next = demands_.extract(demands_.begin());
            if (cx_.place(next.key()).parent == level_) {
                reads[next.key()] = next.mapped().whole;
            } else {
                meet(next.key(), next.mapped());
            }
        }
        return reads;
    }

    /// The production of this level that a place is in, if there is one.
    PlaceId production_around(PlaceId place) const {
        while (place != level_ && cx_.place(place).parent != level_) {
            place = cx_.place(place).parent;
        }
        return cx_.place(place).kind == PlaceKind::Production ? place : PlaceId();
    }
    void ask_for_outputs() {
        for (const PlaceId child : cx_.place(root_place).children) {
            const Place& place = cx_.place(child);
            if (place.kind == PlaceKind::Production && cx_.pipeline.output_of(place.func)) {
                Demand& demand = demands_[child];
                std::ranges::transform(cx_.place(place.storage).region, std::back_inserter(demand.whole), to_interval);
                demand.fresh = demand.whole;
            }
        }
    }

    PlaceId point_under(PlaceId place) const {
        while (cx_.place(place).kind != PlaceKind::Point) {
            place = cx_.place(place).children.back();
        }
        return place;
    }

    /// What a stage reads of one Func as it runs over a domain.
    Box footprint(StageId stage, const Box& domain, FuncId callee) const {
        const StageBody& body = cx_.bodies.at(stage);
        IntervalFinder::Scope scope;
        for (size_t i = 0; i < domain.size(); i++) {
            scope[body.vars[i].second] = {expand_sums(domain[i].min), expand_sums(domain[i].max)};
        }
        IntervalFinder finder(std::move(scope));
        Box box;
        for (const std::vector<Expr>& coordinates : body.reads.at(callee)) {
            box.push_back(finder(coordinates.front()));
            for (const Expr coordinate : std::span(coordinates).subspan(1)) {
                box.back() = unite(box.back(), finder(coordinate));
            }
        }
        require_bounded(cx_, box, cx_.pipeline.funcs[callee].name, cx_.pipeline.stages[stage].origin);
        return box;
    }

    void pass_on(PlaceId point, const Box& whole, const Box& fresh) {
        const StageId stage = cx_.place(point).stage;
        for (const auto& [callee, production] : cx_.sources[point]) {
            if (production > last_ || !cx_.is_inside(production, level_)) {
                continue;
            }
            const Box read = footprint(stage, whole, callee);
            Demand& demand = demands_[production];
            include(demand.whole, read);
            if (cx_.place(production).parent == level_) {
                flow_.reads[production].push_back({production_around(point), read});
            }
            include(demand.fresh, fresh == whole ? read : footprint(stage, fresh, callee));
        }
    }

    void meet(PlaceId production, const Demand& demand) {
        const Place& place = cx_.place(production);
        cx_.check_budget(place.origin);
        const OriginScope scope(cx_.ir, place.origin);
        const bool is_here = place.parent == level_;
        const bool is_all_fresh = demand.fresh == demand.whole;
        const Box whole = named(production, bounded(production, demand.whole, is_here), "");
        const Window window = is_here ? slide(cx_, production, whole, guards_) : Window{whole};
        Box fresh = window.fresh;
        if (place.slides.empty() && !is_all_fresh) {
            fresh = bounded(production, demand.fresh, false);
        }
        fresh = named(production, fresh, "fresh.", whole);

        const std::vector<Box> wholes = stage_regions(production, whole);
        const std::vector<Box> freshes = fresh == whole ? wholes : stage_regions(production, fresh);
        pass_on_stages(production, wholes, window.recomputes ? wholes : freshes);
        if (is_here) {
            flow_.needed[production] = whole;
            record(production, freshes);
        }
    }

    void pass_on_stages(PlaceId production, const std::vector<Box>& wholes, const std::vector<Box>& freshes) {
        const std::vector<PlaceId>& stages = cx_.place(production).children;
        for (size_t i = 0; i < stages.size(); i++) {
            const StageId stage = cx_.place(stages[i]).stage;
            pass_on(point_under(stages[i]), domain_of(cx_, stage, wholes[i]), domain_of(cx_, stage, freshes[i]));
        }
    }

    void record(PlaceId production, const std::vector<Box>& stages) {
        regions_.stages[production] = stages;
        std::vector<Range>& region = cx_.place(production).region;
        region.clear();
        for (const auto& [low, high] : stages.front()) {
            region.push_back({low, expand_sums(high - low + 1)});
        }
    }

    /// A definition must also cover what the updates after it read.
    std::vector<Box> stage_regions(PlaceId production, Box region) const {
        const FuncId func = cx_.place(production).func;
        const std::vector<StageId>& stages = cx_.func_at(production).stages;
        std::vector<Box> regions(stages.size());
        for (size_t i = stages.size(); i-- > 0;) {
            regions[i] = region;
            if (cx_.bodies.at(stages[i]).reads.contains(func)) {
                include(region, footprint(stages[i], domain_of(cx_, stages[i], region), func));
            }
        }
        return regions;
    }

    /// Puts the ranges that `bound` gives in place of those that are needed.
    Box bounded(PlaceId production, Box box, bool checks) {
        const Func& func = cx_.func_at(production);
        for (const Func::FixedBound& bound : func.bounds) {
            const Interval needed = box[bound.dimension];
            const Interval fixed = to_interval({bound.range.min ? bound.range.min : needed.min, bound.range.extent});
            box[bound.dimension] = fixed;
            if (!checks) {
                continue;
            }
            Site site = cx_.site(production);
            site.origin = cx_.pipeline.directives[bound.directive].origin;
            const std::string message =
                fmt::format("'{}' is needed from {{}} to {{}} in '{}', but is bound to {{}} to {{}}", func.name,
                            cx_.dimension_name(cx_.place(production).func, bound.dimension));
            const Expr holds = both(less_equal(fixed.min, needed.min), less_equal(needed.max, fixed.max));
            regions_.statements.push_back(
                cx_.ir.add(site, Check{holds, message, {needed.min, needed.max, fixed.min, fixed.max}}));
        }
        return box;
    }

    /// Names the ends, except those that are the same as in `known`.
    Box named(PlaceId production, Box box, std::string_view kind, const Box& known = {}) {
        const Place& place = cx_.place(production);
        for (size_t d = 0; d < box.size(); d++) {
            for (const auto& [end, word] : {std::pair(&Interval::min, "min"), {&Interval::max, "max"}}) {
                const Expr value = expand_sums(box[d].*end);
                if (!known.empty() && value == definition_of(known[d].*end)) {
                    box[d].*end = known[d].*end;
                } else if (value->op == Op::Constant) {
                    box[d].*end = value;
                } else if (known.empty() || box[d].*end != known[d].*end) {
                    const std::string name = fmt::format("{}.{}.{}{}", cx_.func_at(production).name,
                                                         cx_.dimension_name(place.func, d), kind, word);
                    const VarId var = cx_.ir.add({name,
                                                  Type::index(),
                                                  VarRole::Bound,
                                                  place.origin,
                                                  value,
                                                  {},
                                                  place.func,
                                                  place.stage,
                                                  static_cast<int>(d)});
                    regions_.statements.push_back(cx_.ir.add(cx_.site(production), Let{var, value}));
                    box[d].*end = cx_.ir.var(var);
                }
            }
        }
        return box;
    }

    Expr definition_of(Expr e) const { return e->op == Op::Var ? cx_.ir[e->var()].definition : e; }

    Lowering& cx_;
    PlaceId level_;
    const std::vector<Guard>& guards_;
    /// No production with a higher id reads one of this level's.
    PlaceId last_;
    std::map<PlaceId, Demand> demands_;
    LevelFlow flow_;
    LevelRegions regions_;
};

} // namespace

LevelRegions infer_regions(Lowering& cx, PlaceId level, const Box& domain, const std::vector<Guard>& guards) {
    return RegionFinder(cx, level, guards).find(domain);
}

} // namespace lw
