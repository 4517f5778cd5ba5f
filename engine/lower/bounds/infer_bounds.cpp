#include "engine/ir/operators.h"
#include "engine/lower/bounds/regions.h"
#include "engine/lower/nests/points.h"
#include "engine/lower/nests/stage_loops.h"
#include "engine/lower/passes.h"

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

/// Writes the loop tree out from the outside in, since each level's regions depend on the loops around it.
class ProgramWriter {
public:
    explicit ProgramWriter(Lowering& cx) : cx_(cx), ir_(cx.ir) {}

    StmtId program() { return ir_.block(cx_.site(root_place), contents(root_place, nullptr)); }

private:
    using StageRegions = std::unordered_map<FuncId, std::vector<Box>>;

    /// The index of the last child of a storage's level that reads or writes it.
    size_t last_use(PlaceId storage) const {
        const PlaceId level = cx_.place(storage).parent;
        const std::vector<PlaceId>& children = cx_.place(level).children;
        size_t last = 0;
        for (PlaceId reader : cx_.readers[storage]) {
            while (reader != level && cx_.place(reader).parent != level) {
                reader = cx_.place(reader).parent;
            }
            last = std::max<size_t>(last, std::ranges::find(children, reader) - children.begin());
        }
        return last;
    }

    bool computes_anything(PlaceId level) const {
        return std::ranges::any_of(cx_.place(level).children,
                                   [&](PlaceId child) { return cx_.place(child).kind == PlaceKind::Production; });
    }

    /// The regions, storage and productions of a level, and then what `rest` gives.
    std::vector<StmtId> contents(PlaceId level, const NestLoops* nest,
                                 const std::function<std::vector<StmtId>()>& rest = {}) {
        const std::vector<PlaceId>& children = cx_.place(level).children;
        LevelRegions regions;
        if (computes_anything(level)) {
            regions =
                infer_regions(cx_, level, nest ? domains_inside(cx_, *nest, level) : std::map<PlaceId, Box>(), guards_);
        }
        std::vector<StmtId> body = std::move(regions.statements);
        if (regions.warm_up) {
            body.push_back(warm_up(level, regions));
        }
        std::multimap<size_t, StmtId> frees;
        const auto free_up_to = [&](size_t child) {
            while (!frees.empty() && frees.begin()->first <= child) {
                body.push_back(frees.extract(frees.begin()).mapped());
            }
        };
        for (size_t i = 0; i < children.size(); i++) {
            const Place& child = cx_.place(children[i]);
            if (child.kind == PlaceKind::Production && regions.stages.contains(children[i])) {
                body.push_back(production(children[i], regions));
                free_up_to(i);
            } else if (child.kind == PlaceKind::Storage && !cx_.pipeline.output_of(child.func)) {
                for (const BufferId buffer : child.buffers) {
                    const std::vector<Range> unsized(cx_.func_at(children[i]).args.size(),
                                                     {ir_.index(0), ir_.index(0)});
                    body.push_back(ir_.add(cx_.site(children[i]), Allocate{buffer, unsized}));
                    frees.emplace(last_use(children[i]), ir_.add(cx_.site(children[i]), Free{buffer}));
                }
            }
        }
        if (rest) {
            std::ranges::copy(rest(), std::back_inserter(body));
        }
        free_up_to(children.size());
        return body;
    }

    /// Takes the members out of `regions`, since this computes them.
    StmtId warm_up(PlaceId level, LevelRegions& regions) {
        const WarmUp& plan = *regions.warm_up;
        std::vector<StmtId> turn;
        enter_loop({}, plan.turn, plan.range);
        for (const WarmUp::Member& member : plan.members) {
            const Site site = cx_.site(member.production);
            std::vector<StmtId> body = member.lets;
            body.push_back(production(member.production, regions));
            regions.stages.erase(member.production);
            turn.push_back(ir_.add(site, If{member.guard, ir_.block(site, body)}));
        }
        leave_loop();
        const Site site = cx_.site(level);
        return ir_.add(site, For{plan.turn, plan.range.min, plan.range.extent, LoopKind::Serial, ir_.block(site, turn),
                                 LoopPart::WarmUp});
    }

    /// `outer` has the regions of the Productions that this one stands directly in.
    StmtId production(PlaceId id, const LevelRegions& regions, StageRegions outer = {}) {
        const Place& place = cx_.place(id);
        outer[place.func] = regions.stages.at(id);
        std::vector<StmtId> body;
        for (const PlaceId child : place.children) {
            const bool is_production = cx_.place(child).kind == PlaceKind::Production;
            body.push_back(is_production ? production(child, regions, outer) : definition(child, outer));
        }
        return ir_.add(cx_.site(id), Produce{place.func, ir_.block(cx_.site(id), body)});
    }

    /// A Choice or a Stage.
    StmtId definition(PlaceId id, const StageRegions& regions) {
        if (cx_.place(id).kind == PlaceKind::Choice) {
            return choice(id, regions);
        }
        const NestLoops nest = make_loops(cx_, id, [&](StageId stage) {
            return regions.at(cx_.pipeline.stages[stage].func)[cx_.pipeline.stages[stage].number];
        });
        std::vector<StmtId> body = nest.checks;
        body.push_back(inside(nest, id));
        return ir_.block(cx_.site(id), body);
    }

    StmtId choice(PlaceId id, const StageRegions& regions) {
        const std::vector<PlaceId>& branches = cx_.place(id).children;
        std::vector<StmtId> bodies(branches.size());
        std::ranges::transform(branches, bodies.begin(), [&](PlaceId branch) { return definition(branch, regions); });
        StmtId rest;
        for (size_t i = branches.size(); i-- > 0;) {
            const Place& branch = cx_.place(branches[i]);
            Site site = cx_.site(id);
            site.origin = branch.origin;
            rest = branch.condition ? ir_.add(site, If{branch.condition, bodies[i], rest}) : bodies[i];
        }
        return rest;
    }

    /// Lets and guards around what `rest` gives. The guards belong to the turns of `level`.
    StmtId behind(const NestLoops& nest, std::span<const NestLoops::Step> steps, PlaceId level,
                  const std::function<std::vector<StmtId>()>& rest) {
        const Site site = cx_.site(level);
        std::vector<StmtId> body;
        for (size_t i = 0; i < steps.size(); i++) {
            if (steps[i].var) {
                body.push_back(ir_.add(site, Let{steps[i].var, ir_[steps[i].var].definition}));
                continue;
            }
            guards_.push_back({level, steps[i].guard});
            If guard{steps[i].guard, behind(nest, steps.subspan(i + 1), level, rest), {}, steps[i].masking};
            if (const PlaceId point = steps[i].tail_of) {
                guard.witness = guard_witness(cx_, {point, nest.positions.at(point), loops_}, level);
            }
            body.push_back(ir_.add(site, std::move(guard)));
            guards_.pop_back();
            return ir_.block(site, body);
        }
        std::ranges::copy(rest(), std::back_inserter(body));
        return ir_.block(site, body);
    }

    static std::span<const NestLoops::Step> steps_at(const auto& by_place, PlaceId place) {
        const auto found = by_place.find(place);
        return found != by_place.end() ? found->second : std::span<const NestLoops::Step>();
    }

    /// What a Stage or Point does, or a Loop does in one turn.
    StmtId inside(const NestLoops& nest, PlaceId id) {
        const auto rest = [&]() -> std::vector<StmtId> {
            const Place& place = cx_.place(id);
            if (place.kind == PlaceKind::Point) {
                return {write_point(cx_, {id, nest.positions.at(id), loops_})};
            }
            std::vector<StmtId> body;
            for (const PlaceId child : place.children) {
                if (child == place.next || cx_.place(child).kind == PlaceKind::Stage) {
                    body.push_back(enter(nest, child));
                }
            }
            return body;
        };
        return behind(nest, steps_at(nest.steps, id), id, [&] { return contents(id, &nest, rest); });
    }

    /// A guest Stage, a Loop or a Point.
    StmtId enter(const NestLoops& nest, PlaceId id) {
        const Place& place = cx_.place(id);
        return behind(nest, steps_at(nest.entry_guards, id), place.parent, [&]() -> std::vector<StmtId> {
            if (place.kind != PlaceKind::Loop) {
                return {inside(nest, id)};
            }
            enter_loop(id, place.var, place.range);
            const StmtId body = inside(nest, id);
            leave_loop();
            return {ir_.add(cx_.site(id), For{place.var, place.range.min, place.range.extent, place.loop_kind, body})};
        });
    }

    void enter_loop(PlaceId place, VarId var, const Range& range) {
        loops_.push_back({place, cx_.options.witnesses ? ir_.var(var) : Expr(), range});
    }

    void leave_loop() { loops_.pop_back(); }

    Lowering& cx_;
    Ir& ir_;
    std::vector<Guard> guards_;
    /// Those around what is being written, for its witnesses.
    std::vector<Witness::Loop> loops_;
};

} // namespace

StmtId infer_bounds(Lowering& cx, StmtId) {
    cx.result.with_regions = ProgramWriter(cx).program();
    cx.reject_errors();
    return cx.result.with_regions;
}

} // namespace lw
