#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/passes.h"
#include "engine/lower/storage/levels.h"

#include <algorithm>
#include <set>

namespace lw {
namespace {

/// All that the values of a Func depend on, through its producers too.
struct Causes {
    std::set<VarId> variables;
    std::set<BufferId> inputs;
    /// An output that keeps some of what the caller left in it, which no key could describe.
    FuncId in_place;
};

Causes causes_of(const Pipeline& pipeline, FuncId root) {
    const Ir& ir = *pipeline.ir;
    std::vector<FuncId> funcs = {root};
    std::vector<Expr> expressions;
    Causes causes;
    for (size_t i = 0; i < funcs.size(); i++) {
        for (const StageId general : pipeline.funcs[funcs[i]].stages) {
            for (const StageId id : variants_of(pipeline, general)) {
                std::ranges::copy(expressions_of(pipeline.stages[id]), std::back_inserter(expressions));
                for (const ReductionVar& rvar : pipeline.stages[id].domain) {
                    expressions.insert(expressions.end(), {rvar.range.min, rvar.range.extent});
                }
            }
        }
        if (pipeline.output_of(funcs[i])) {
            for_each_node(pipeline.stages[pipeline.funcs[funcs[i]].stages.front()].values,
                          [&](Expr e) { causes.in_place = e->op == Op::Undef ? funcs[i] : causes.in_place; });
        }
        std::ranges::copy_if(producers_of(pipeline, funcs[i]), std::back_inserter(funcs),
                             [&](FuncId producer) { return std::ranges::count(funcs, producer) == 0; });
    }
    for_each_node(expressions, [&](Expr e) {
        if (e->op == Op::Var && (ir[e->var()].role == VarRole::Scalar || ir[e->var()].role == VarRole::Shape)) {
            causes.variables.insert(e->var());
        } else if (e->is_load() && ir.buffers[e->buffer()].kind == BufferKind::Input) {
            causes.inputs.insert(e->buffer());
        }
    });
    return causes;
}

/// The variables that a statement takes from around it. Among them are the ends of the region that it computes.
std::set<VarId> free_variables(const Ir& ir, StmtId root) {
    std::set<VarId> used;
    std::set<VarId> bound;
    for_each_stmt(ir, root, [&](StmtId id) {
        const Stmt& stmt = ir[id];
        if (const auto* let = stmt.as<Let>()) {
            bound.insert(let->var);
        } else if (const auto* loop = stmt.as<For>()) {
            bound.insert(loop->var);
        } else if (const auto* semaphore = stmt.as<Semaphore>()) {
            bound.insert(semaphore->var);
        }
        for_each_node(operands(stmt), [&](Expr e) {
            if (e->op == Op::Var) {
                used.insert(e->var());
            }
        });
    });
    std::erase_if(used, [&](VarId var) { return bound.contains(var); });
    return used;
}

/// The Productions outside `production` that it reads from, directly or through others.
std::set<PlaceId> upstream_of(const Lowering& cx, PlaceId production) {
    std::set<PlaceId> found;
    for (std::vector<PlaceId> pending{production}; !pending.empty();) {
        const PlaceId reader = pending.back();
        pending.pop_back();
        for (const auto& [point, sources] : cx.sources) {
            for (const auto& [func, source] : sources) {
                if (cx.is_inside(point, reader) && !cx.is_inside(source, production) && found.insert(source).second) {
                    pending.push_back(source);
                }
            }
        }
    }
    return found;
}

class Memoizer {
public:
    explicit Memoizer(Lowering& cx) : cx_(cx), ir_(cx.ir) {}

    StmtId memoize_all(StmtId program) {
        std::vector<StmtId> body = children(ir_[memoize(program)]);
        // The checks of the inputs' sizes go before the first statement that is neither of these.
        const auto is_prologue = [&](StmtId stmt) { return ir_[stmt].as<Let>() || ir_[stmt].as<Check>(); };
        body.insert(std::ranges::find_if_not(body, is_prologue), digesting_.begin(), digesting_.end());
        return ir_.block(site_after(ir_, program), body);
    }

private:
    StmtId memoize_children(StmtId id) {
        const Stmt& stmt = ir_[id];
        if (const auto* let = stmt.as<Let>()) {
            scope_.push_back(let->var);
        }
        const size_t outer = scope_.size();
        if (const auto* loop = stmt.as<For>()) {
            scope_.push_back(loop->var);
        }
        const StmtId result = map_children(ir_, id, stmt.node, [this](StmtId child) { return memoize(child); });
        scope_.resize(outer);
        return result;
    }

    StmtId memoize(StmtId id) {
        const Stmt& stmt = ir_[id];
        const StmtId result = memoize_children(id);
        const auto* produce = stmt.as<Produce>();
        const DirectiveId directive = produce ? cx_.pipeline.funcs[produce->func].memoized_by : DirectiveId();
        if (!directive) {
            return result;
        }
        const Site site = directive_site(cx_, stmt.site.place, directive);
        const OriginScope scope(ir_, site.origin);
        std::set<VarId> variables = free_variables(ir_, result);
        Causes causes = causes_of(cx_.pipeline, produce->func);
        if (const std::string reason = obstacle(site.place, variables, causes); !reason.empty()) {
            warn_declined(cx_, produce->func, directive,
                          fmt::format("'{}' is not memoized: {}", cx_.pipeline.funcs[produce->func].name, reason));
            return result;
        }
        const Place& storage = cx_.place(cx_.place(site.place).storage);
        variables.merge(causes.variables);
        variables.merge(variables_of_regions(upstream_of(cx_, site.place)));
        std::vector<Expr> key;
        std::ranges::transform(variables, std::back_inserter(key), [&](VarId var) { return ir_.var(var); });
        for (const BufferId input : causes.inputs) {
            if (cx_.touched.at(root_place).contains(input)) {
                key.push_back(digest_of(input, site));
                warn_of_untagged(produce->func, input);
            }
        }
        return ir_.add(site, Cached{storage.buffers, key, ir_.block(site, {result})});
    }

    /// A tail or a bound may make a Func compute points that its producers have not, which then hold junk. A later
    /// run that needs those points must not find them, and differs from this one in its producers' regions.
    std::set<VarId> variables_of_regions(const std::set<PlaceId>& productions) const {
        std::set<VarId> seen;
        for (const PlaceId production : productions) {
            for (const Range& range : cx_.place(production).region) {
                trace_to_scope(range.min, seen);
                trace_to_scope(range.extent, seen);
            }
        }
        std::erase_if(seen, [&](VarId var) { return !is_in_scope(var); });
        return seen;
    }

    /// Adds the variables of `e`, and for one that is bound elsewhere, those that decide it.
    void trace_to_scope(Expr e, std::set<VarId>& seen) const {
        for_each_node(e, [&](Expr node) {
            if (node->op != Op::Var || !seen.insert(node->var()).second || is_in_scope(node->var())) {
                return;
            }
            const auto& info = ir_[node->var()];
            for (const Expr cause : {info.definition, info.range.min, info.range.max}) {
                if (cause) {
                    trace_to_scope(cause, seen);
                }
            }
        });
    }

    bool is_in_scope(VarId var) const {
        return ir_[var].role == VarRole::Scalar || ir_[var].role == VarRole::Shape ||
               std::ranges::count(scope_, var) > 0;
    }

    void warn_of_untagged(FuncId id, BufferId input) {
        if (cx_.pipeline.has_memoize_tag || ir_.buffers[input].kind != BufferKind::Input ||
            !warned_.insert(id).second) {
            return;
        }
        const Func& func = cx_.pipeline.funcs[id];
        cx_.diagnostics
            .warning(cx_.pipeline.span_of(func.memoized_by),
                     "Halide would not memoize '{}', because it reads the input '{}'", func.name,
                     ir_.buffers[input].name)
            .note({}, "there, wrap the read in memoize_tag(..., key); here the input's contents are part of the key");
    }

    /// Why the production must not be skipped, if it does more than fill its own storage from known causes.
    std::string obstacle(PlaceId production, const std::set<VarId>& variables, const Causes& causes) const {
        const Place& place = cx_.place(production);
        if (cx_.func_at(production).ring_buffer.directive) {
            return "its regions share a ring buffer";
        }
        const auto is_production = [&](PlaceId id) { return cx_.place(id).kind == PlaceKind::Production; };
        if (is_production(place.parent) || std::ranges::any_of(place.children, is_production)) {
            return "it shares its loops with another Func";
        }
        for (PlaceId id = production; id.index < cx_.result.tree.size(); id.index++) {
            const auto slides_outside = [&](const Slide& slide) { return !cx_.is_inside(slide.loop, production); };
            if (std::ranges::any_of(cx_.place(id).slides, slides_outside) && cx_.is_inside(id, production)) {
                return fmt::format("'{}' is computed inside it, and keeps a window for later", cx_.func_at(id).name);
            }
        }
        if (std::ranges::any_of(variables, [&](VarId var) { return ir_[var].role == VarRole::Semaphore; })) {
            return "an async Func is computed inside it, but stored outside";
        }
        if (causes.in_place) {
            return fmt::format("it depends on what the caller has left in '{}'",
                               cx_.pipeline.funcs[causes.in_place].name);
        }
        return {};
    }

    /// A hash of all that the run reads of an input, so that other data never finds an old result.
    Expr digest_of(BufferId input, const Site& site) {
        Expr& digest = digests_[input];
        if (digest) {
            return digest;
        }
        const Type type = Type::unsigned_int(64);
        const std::string name = ir_.buffers[input].name + ".digest";
        const BufferId state = ir_.buffers.add(
            {name + ".so_far", type, BufferKind::Internal, site.origin, {}, cx_.place(site.place).func});
        const Expr so_far = load(ir_, state, {});
        const auto store = [&](Expr value) { return ir_.add(site, Store{state, {}, value}); };

        Expr seed = ir_.constant(type, 1);
        std::vector<For> loops;
        std::vector<Expr> coordinates;
        for (const Interval& touched : cx_.touched.at(root_place).at(input)) {
            const BufferInfo::Dimension& held = ir_.buffers[input].dimensions[loops.size()];
            const Interval range{max(touched.min, held.min), min(touched.max, held.min + held.extent - 1)};
            const VarId var = ir_.add({.name = fmt::format("{}.{}", name, loops.size()),
                                       .role = VarRole::Loop,
                                       .origin = site.origin,
                                       .range = range});
            loops.push_back({var, range.min, range.max - range.min + 1});
            coordinates.push_back(ir_.var(var));
            seed = mixed(mixed(seed, range.min), range.max);
        }
        StmtId nest = store(mixed(so_far, load(ir_, input, coordinates)));
        for (For& loop : loops) {
            loop.body = ir_.block(site, {nest});
            nest = ir_.add(site, loop);
        }
        const VarId var = ir_.define(name, VarRole::Snapshot, so_far);
        digesting_.insert(digesting_.end(), {ir_.add(site, Allocate{state}), store(seed), nest,
                                             ir_.add(site, Let{var, so_far}), ir_.add(site, Free{state})});
        return digest = ir_.var(var);
    }

    Expr mixed(Expr hash, Expr value) const {
        constexpr int64_t odd_factor = 0x2545F4914F6CDD1D;
        if (value->type.is_float()) {
            value = ir_.make(Op::Reinterpret, Type::unsigned_int(value->type.bits), {&value, 1});
        }
        const Expr product = binary(Op::BitXor, hash, cast(hash->type, value)) * odd_factor;
        return binary(Op::BitXor, product, binary(Op::ShiftRight, product, 32));
    }

    Lowering& cx_;
    Ir& ir_;
    /// What the lets and loops around the current statement bind.
    std::vector<VarId> scope_;
    std::unordered_map<BufferId, Expr> digests_;
    /// The statements that work them out, once in a run.
    std::vector<StmtId> digesting_;
    std::set<FuncId> warned_;
};

} // namespace

StmtId memoize_productions(Lowering& cx, StmtId program) {
    const auto is_memoized = [&](FuncId func) { return bool(cx.pipeline.funcs[func].memoized_by); };
    return std::ranges::any_of(cx.result.order, is_memoized) ? Memoizer(cx).memoize_all(program) : program;
}

} // namespace lw
