#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/bounds/regions.h"
#include "engine/lower/bounds/stage_loops.h"
#include "engine/lower/passes.h"

#include <algorithm>

namespace lw {
namespace {

/// Puts a stage's coordinates in place of its Vars, and loads in place of its calls.
class PointWriter : public ExprRewriter {
public:
    PointWriter(Lowering& cx, PlaceId point, PlaceId storage, const std::vector<Expr>& coordinates)
        : cx_(cx), point_(point), storage_(storage) {
        const StageBody& body = cx.bodies.at(cx.place(point).stage);
        for (size_t i = 0; i < coordinates.size(); i++) {
            coordinates_[body.vars[i].second] = coordinates[i];
        }
    }

    std::vector<StmtId> stores() {
        const StageBody& body = cx_.bodies.at(cx_.place(point_).stage);
        const std::vector<Expr> args = rewrite_all(body.args);
        std::vector<StmtId> stores;
        stores.reserve(body.values.size());
        for (size_t i = 0; i < body.values.size(); i++) {
            stores.push_back(
                cx_.ir.add(cx_.site(point_), Store{cx_.place(storage_).buffers[i], args, (*this)(body.values[i])}));
        }
        return stores;
    }

private:
    Expr rewrite(Expr e) override {
        if (e->op == Op::Call) {
            const bool is_own = e->func() == cx_.place(point_).func;
            const PlaceId storage = is_own ? storage_ : cx_.place(cx_.sources.at(point_).at(e->func())).storage;
            return load(cx_.ir, cx_.place(storage).buffers[e->element()], rewrite_all(e->args));
        }
        const auto found = e->op == Op::Var ? coordinates_.find(e->var()) : coordinates_.end();
        return found != coordinates_.end() ? found->second : rewrite_operands(e);
    }

    Lowering& cx_;
    PlaceId point_;
    PlaceId storage_;
    Substitution coordinates_;
};

/// Writes the loop tree out from the outside in, since each level's regions depend on the loops around it.
class ProgramWriter {
public:
    explicit ProgramWriter(Lowering& cx) : cx_(cx), ir_(cx.ir) {}

    StmtId program() { return ir_.block(cx_.site(root_place), contents(root_place, {})); }

private:
    struct Nest {
        PlaceId storage;
        StageLoops loops;
    };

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

    /// The regions, storage and productions of a Root, Loop or Point, and then what `rest` gives.
    std::vector<StmtId> contents(PlaceId level, const Box& domain,
                                 const std::function<std::vector<StmtId>()>& rest = {}) {
        const std::vector<PlaceId>& children = cx_.place(level).children;
        LevelRegions regions = computes_anything(level) ? infer_regions(cx_, level, domain, guards_) : LevelRegions{};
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
                body.push_back(production(children[i], regions.stages.at(children[i])));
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
        for (const WarmUp::Member& member : plan.members) {
            const Site site = cx_.site(member.production);
            std::vector<StmtId> body = member.lets;
            body.push_back(production(member.production, regions.stages.extract(member.production).mapped()));
            turn.push_back(ir_.add(site, If{member.guard, ir_.block(site, body)}));
        }
        const Site site = cx_.site(level);
        return ir_.add(site, For{plan.turn, plan.range.min, plan.range.extent, LoopKind::Serial, ir_.block(site, turn),
                                 LoopPart::WarmUp});
    }

    StmtId production(PlaceId id, const std::vector<Box>& regions) {
        const Place& place = cx_.place(id);
        std::vector<StmtId> body;
        for (size_t i = 0; i < place.children.size(); i++) {
            const PlaceId stage = place.children[i];
            const Nest nest{place.storage, make_loops(cx_, stage, domain_of(cx_, cx_.place(stage).stage, regions[i]))};
            for (const Check& check : nest.loops.checks) {
                body.push_back(ir_.add(cx_.site(stage), check));
            }
            body.push_back(level(nest, 0));
        }
        return ir_.add(cx_.site(id), Produce{place.func, ir_.block(cx_.site(id), body)});
    }

    /// A level's lets and guards from `first_step` on, around its contents.
    StmtId level(const Nest& nest, size_t depth, size_t first_step = 0) {
        const auto& [place, steps] = nest.loops.levels[depth];
        const Site site = cx_.site(place);
        std::vector<StmtId> body;
        for (size_t i = first_step; i < steps.size(); i++) {
            if (steps[i].var) {
                body.push_back(ir_.add(site, Let{steps[i].var, ir_[steps[i].var].definition}));
                continue;
            }
            guards_.push_back({place, steps[i].guard});
            body.push_back(ir_.add(site, If{steps[i].guard, level(nest, depth, i + 1)}));
            guards_.pop_back();
            return ir_.block(site, body);
        }
        const Box domain = computes_anything(place) ? domain_inside(cx_, nest.loops, depth) : Box{};
        std::ranges::copy(contents(place, domain, [&] { return inner(nest, depth); }), std::back_inserter(body));
        return ir_.block(site, body);
    }

    /// The next loop, or else the point.
    std::vector<StmtId> inner(const Nest& nest, size_t depth) {
        const PlaceId id = cx_.place(nest.loops.levels[depth].place).children.back();
        const Place& place = cx_.place(id);
        if (place.kind == PlaceKind::Loop) {
            return {ir_.add(cx_.site(id), For{place.var, place.range.min, place.range.extent, place.loop_kind,
                                              level(nest, depth + 1)})};
        }
        return contents(id, domain_inside(cx_, nest.loops, depth),
                        [&] { return PointWriter(cx_, id, nest.storage, nest.loops.coordinates).stores(); });
    }

    Lowering& cx_;
    Ir& ir_;
    std::vector<Guard> guards_;
};

} // namespace

StmtId infer_bounds(Lowering& cx, StmtId) {
    return ProgramWriter(cx).program();
}

} // namespace lw
