#include "engine/lower/bounds/regions.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/lower/bounds/demand.h"
#include "engine/lower/bounds/explicit_bounds.h"
#include "engine/lower/bounds/trail.h"
#include "engine/lower/nests/stage_loops.h"

#include <algorithm>

namespace lw {
namespace {

class RegionFinder {
public:
    RegionFinder(Lowering& cx, PlaceId level, const std::vector<Guard>& guards)
        : cx_(cx), level_(level), guards_(guards) {}

    LevelRegions find(const std::map<PlaceId, Box>& domains) {
        for (const PlaceId production : productions_at(level_)) {
            last_ = std::max(last_, production);
        }
        trail_ = cx_.result.trail.get();
        if (level_ == root_place) {
            ask_for_outputs();
        }
        for (const auto& [point, domain] : domains) {
            pass_on(point, domain, domain);
        }
        // Consumers have lower ids, so the first in the map has heard from all of its own.
        while (!demands_.empty()) {
            const auto next = demands_.extract(demands_.begin());
            meet(next.key(), next.mapped().total(cx_));
        }
        flow_.reads_of = [this](PlaceId production, const Box& region) {
            RegionFinder trial(cx_, level_, guards_);
            trial.last_ = last_;
            return trial.reads_of(production, region);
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
            const auto next = demands_.extract(demands_.begin());
            if (cx_.place(next.key()).level == level_) {
                reads[next.key()] = next.mapped().total(cx_).whole;
            } else {
                meet(next.key(), next.mapped().total(cx_));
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

    /// Those of a level, or those that stand directly in a Production.
    std::vector<PlaceId> productions_at(PlaceId place) const {
        std::vector<PlaceId> all;
        for (const PlaceId child : cx_.place(place).children) {
            if (cx_.place(child).kind == PlaceKind::Production) {
                all.push_back(child);
                std::ranges::copy(productions_at(child), std::back_inserter(all));
            }
        }
        return all;
    }

    void ask_for_outputs() {
        for (const PlaceId production : productions_at(root_place)) {
            if (const Place& place = cx_.place(production); cx_.pipeline.output_of(place.func)) {
                Box box;
                std::ranges::transform(cx_.place(place.storage).region, std::back_inserter(box), to_interval);
                demands_[production].add(cx_, root_place, root_place, {box, box});
            }
        }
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
        for (const std::vector<Interval>& coordinates : body.reads.at(callee)) {
            box.push_back(finder(coordinates.front()));
            for (const Interval& coordinate : std::span(coordinates).subspan(1)) {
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
            const PlaceId level = cx_.place(production).level;
            demands_[production].add(cx_, point, level,
                                     {read, fresh == whole ? read : footprint(stage, fresh, callee)});
            if (trail_) {
                trail_->reads.push_back({level_, point, production, whole, read});
            }
            if (level == level_) {
                flow_.reads[production].push_back({production_around(point), read});
            }
        }
    }

    void meet(PlaceId production, const Demand& demand) {
        const Place& place = cx_.place(production);
        cx_.check_budget(place.origin);
        const OriginScope scope(cx_.ir, place.origin);
        const bool is_here = place.level == level_;
        const bool is_all_fresh = demand.fresh == demand.whole;
        const Box whole = named(production,
                                is_here ? apply_bounds(cx_, production, demand.whole, regions_.statements)
                                        : over_all_turns(cx_, production, level_, demand.whole),
                                "");
        const Window window = is_here ? slide(cx_, production, whole, guards_) : Window{whole};
        Box fresh = window.fresh;
        if (place.slides.empty() && !is_all_fresh) {
            std::vector<StmtId> checked_already;
            fresh = is_here ? apply_bounds(cx_, production, demand.fresh, checked_already)
                            : over_all_turns(cx_, production, level_, demand.fresh);
        }
        fresh = named(production, fresh, "fresh.", whole);
        if (trail_) {
            trail_->regions.push_back({level_, production, demand.whole, whole, fresh});
        }

        const std::vector<Box> wholes = stage_regions(production, whole);
        const std::vector<Box> freshes = fresh == whole ? wholes : stage_regions(production, fresh);
        pass_on_stages(production, wholes, window.recomputes ? wholes : freshes);
        if (is_here) {
            flow_.needed[production] = whole;
            record(production, freshes);
        }
    }

    void pass_on_stages(PlaceId production, const std::vector<Box>& wholes, const std::vector<Box>& freshes) {
        for (const PlaceId definition : cx_.place(production).definitions) {
            const int number = cx_.pipeline.stages[cx_.place(definition).stage].number;
            pass_on_definition(definition, wholes[number], freshes[number]);
        }
    }

    void pass_on_definition(PlaceId id, const Box& whole, const Box& fresh) {
        const Place& place = cx_.place(id);
        if (place.kind == PlaceKind::Point) {
            pass_on(id, domain_of(cx_, place.stage, whole), domain_of(cx_, place.stage, fresh));
        } else if (place.kind == PlaceKind::Choice) {
            std::ranges::for_each(place.children, [&](PlaceId branch) { pass_on_definition(branch, whole, fresh); });
        } else {
            pass_on_definition(place.next, whole, fresh);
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
            for (const StageId variant : variants_of(cx_.pipeline, stages[i])) {
                if (cx_.bodies.at(variant).reads.contains(func)) {
                    include(region, footprint(variant, domain_of(cx_, variant, regions[i]), func));
                }
            }
        }
        return regions;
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
    std::map<PlaceId, Demands> demands_;
    LevelFlow flow_;
    LevelRegions regions_;
    /// Absent in a trial for a warm-up.
    BoundsTrail* trail_ = nullptr;
};

} // namespace

LevelRegions infer_regions(Lowering& cx, PlaceId level, const std::map<PlaceId, Box>& domains,
                           const std::vector<Guard>& guards) {
    return RegionFinder(cx, level, guards).find(domains);
}

} // namespace lw
