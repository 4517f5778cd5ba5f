#include "engine/analysis/cost/tally.h"

#include "engine/analysis/cost/memory.h"
#include "engine/analysis/cost/numbering.h"
#include "engine/analysis/cost/patterns.h"
#include "engine/analysis/marks.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <deque>
#include <set>
#include <unordered_set>
#include <utility>

namespace lw {
namespace {

double size_in_bytes(Type type) {
    return type.bytes() * type.lanes;
}

double sum_of(const std::map<BufferId, double>& bytes) {
    double sum = 0;
    for (const auto& [buffer, some] : bytes) {
        sum += some;
    }
    return sum;
}

/// What may differ from one turn of a loop to the next. The rest is hoisted out of it.
class LoopChanges {
public:
    LoopChanges(const Ir& ir, const For& loop) : ir_(ir), on_counter_(loop.var) {
        for_each_stmt(ir, loop.body, [&](StmtId id) {
            if (const auto* store = ir[id].as<Store>()) {
                written_.insert(store->buffer);
            }
        });
    }

    bool moves(std::span<const Expr> coordinates) { return std::ranges::any_of(coordinates, std::ref(*this)); }
    bool operator()(Expr e) { return on_counter_(e) || reads_what_is_written(e); }

private:
    bool reads_what_is_written(Expr e) {
        if (!e || !e->reads_memory) {
            return false;
        }
        if (!reads_written_.contains(e)) {
            const bool itself = e->op == Op::Var ? reads_what_is_written(ir_[e->var()].definition)
                                                 : e->is_load() && written_.contains(e->buffer());
            const bool found =
                itself || std::ranges::any_of(e->args, [this](Expr operand) { return reads_what_is_written(operand); });
            reads_written_[e] = found;
        }
        return reads_written_[e];
    }

    const Ir& ir_;
    Dependence on_counter_;
    std::set<BufferId> written_;
    std::unordered_map<Expr, bool> reads_written_;
};

class WorkTally {
public:
    WorkTally(const Pipeline& pipeline, const Lowered& lowered, const Executions& executions, Counts& counts)
        : pipeline_(pipeline), ir_(*pipeline.ir), tree_(lowered.tree), executions_(executions), counts_(counts),
          patterns_(ir_), scopes_{lowered.program} {
        for (Counts::Stage& stage : counts.stages) {
            sheets_[stage.stage].stage = &stage;
        }
        visit(lowered.program);
        for (auto& [id, sheet] : sheets_) {
            finish(sheet);
        }
    }

    LanesByOrigin lanes_by_origin;

    void add_working_sets(Evaluator& values) {
        for (auto& [id, sheet] : sheets_) {
            std::vector<StmtId> statements;
            double most_points = 0;
            for (const auto& [scope, pass] : sheet.passes) {
                std::ranges::copy(pass.statements, std::back_inserter(statements));
                if (pass.points > most_points) {
                    most_points = pass.points;
                    sheet.stage->working_set =
                        sum_of(touched_bytes(ir_, pass.statements, pass.loops, elements_, values));
                }
            }
            std::map<BufferId, double> in_all = touched_bytes(ir_, statements, loop_vars_, elements_, values);
            std::erase_if(in_all, [&](const auto& entry) { return in_loops_.contains(entry.first); });
            sheet.stage->root_bytes = sum_of(in_all);
        }
    }

private:
    /// The part of a stage that runs in a turn of one loop in which Funcs are computed.
    struct Pass {
        double points = 0;
        std::vector<StmtId> statements;
        std::set<VarId> loops;
    };

    /// What is stored to one buffer. The values of a Tuple each have their own.
    struct Written {
        double points = 0;
        double steps = 0;
        double in_vectors = 0;
        double on_edges = 0;
        double in_parallel = 0;
        double on_device = 0;
    };

    struct Sheet {
        Counts::Stage* stage = nullptr;
        std::map<BufferId, Written> written;
        /// The parallel loops and kernels that it runs in.
        std::set<StmtId> launchers;
        std::map<StmtId, Pass> passes;
    };

    double times(StmtId id) const { return executions_.times[id.index]; }

    void visit(StmtId id) {
        if (!id || times(id) == 0) {
            return;
        }
        const Stmt& stmt = ir_[id];
        if (const auto* storage = stmt.as<Allocate>()) {
            patterns_.note(*storage);
            if (!around_.empty()) {
                in_loops_.insert(storage->buffer);
            }
            elements_[storage->buffer] = std::max(elements_[storage->buffer], executions_.amounts[id.index]);
        } else if (stmt.as<For>() || stmt.as<Kernel>()) {
            visit_loop(id);
        } else if (const auto* branch = stmt.as<If>()) {
            add_work(id, branch->condition);
            visit_side(branch->then, branch->condition, true);
            visit_side(branch->otherwise, branch->condition, false);
        } else if (const auto* let = stmt.as<Let>()) {
            add_work(id, let->value);
        } else if (const auto* store = stmt.as<Store>()) {
            add_store(id, *store);
        } else {
            std::ranges::for_each(children(stmt), [&](StmtId child) { visit(child); });
        }
    }

    void visit_side(StmtId side, Expr condition, bool holds) {
        const size_t outer = patterns_.assume(condition, holds);
        std::unordered_set<uint64_t> seen = std::exchange(seen_, {});
        visit(side);
        seen_ = std::move(seen);
        patterns_.forget(outer);
    }

    bool holds_a_production(StmtId id) const {
        const auto is_or_holds = [&](StmtId child) { return ir_[child].as<Produce>() || holds_a_production(child); };
        return std::ranges::any_of(children(ir_[id]), is_or_holds);
    }

    void visit_loop(StmtId id) {
        const Stmt& stmt = ir_[id];
        const double before = counts_.operations;
        const auto* loop = stmt.as<For>();
        const bool is_scope = loop && holds_a_production(id);
        std::unordered_set<uint64_t> seen = std::exchange(seen_, {});
        around_.push_back(id);
        scopes_.push_back(is_scope ? id : scopes_.back());
        loop_vars_.insert(loop ? loop->var : VarId());
        changes_.emplace_back();
        if (loop && loop->kind == LoopKind::Serial) {
            changes_.back().emplace(ir_, *loop);
        }
        visit(children(stmt).front());
        changes_.pop_back();
        scopes_.pop_back();
        around_.pop_back();
        seen_ = std::move(seen);

        if (loop && stmt.site.place && tree_[stmt.site.place].kind == PlaceKind::Loop) {
            Counts::Loop& record = counts_.loops[stmt.site.place];
            record.stage = definition_of(pipeline_, tree_[stmt.site.place].stage);
            record.kind = loop->kind;
            record.entries += executions_.amounts[id.index];
            record.turns += times(loop->body);
            record.edge_turns += is_edge(*loop) ? times(loop->body) : 0;
            record.operations += counts_.operations - before;
        }
    }

    static bool is_edge(const For& loop) { return loop.part == LoopPart::LeadingEdge || loop.part == LoopPart::Tail; }

    Sheet* sheet_of(StmtId id) {
        const auto found = sheets_.find(definition_of(pipeline_, ir_[id].site.stage));
        return found != sheets_.end() ? &found->second : nullptr;
    }

    /// Lets and conditions that read no memory are bounds and guards.
    void add_work(StmtId id, Expr value) {
        Sheet* sheet = sheet_of(id);
        if (!sheet || !(value->reads_memory || ir_[id].as<Store>())) {
            return;
        }
        sheet->passes[scopes_.back()].statements.push_back(id);
        const auto is_new = [&](Expr e) { return seen_.insert(numbers_(e)).second; };
        for_each_value_node(value, is_new, [&](Expr e) {
            if (e->is_load()) {
                sheet->stage->bytes_loaded += times(id) * size_in_bytes(e->type) * share_from_memory(e->coordinates());
                add_access(*sheet, id, e,
                           patterns_.access(e->buffer(), e->coordinates(), e->type.lanes, e->op == Op::Load));
            } else {
                add_operation(*sheet->stage, e, times(id) * (stays(e) ? share_if_hoisted() : 1));
            }
        });
    }

    void add_operation(Counts::Stage& stage, Expr e, double times) {
        const int in_lanes = e->op == Op::Reduce ? e->args[0]->type.lanes - 1 : operations_in(e) * e->type.lanes;
        if (in_lanes > 0) {
            stage.operations += times * in_lanes;
            counts_.operations += times * in_lanes;
            lanes_by_origin[{stage.stage, e->origin}] += times * e->type.lanes;
        }
    }

    bool stays(Expr e) { return changes_.back() && !(*changes_.back())(e); }

    double share_if_hoisted() const {
        return executions_.amounts[around_.back().index] / times(ir_[around_.back()].as<For>()->body);
    }

    /// An element that a serial loop keeps to stays in a register from turn to turn.
    double share_from_memory(std::span<const Expr> coordinates) {
        return changes_.back() && !changes_.back()->moves(coordinates) ? share_if_hoisted() : 1;
    }

    void add_access(Sheet& sheet, StmtId id, Expr load, Counts::Access access) const {
        access.stmt = id;
        access.load = load;
        access.span = load && ir_.span(load->origin) ? ir_.span(load->origin) : ir_.span(ir_[id].site.origin);
        access.times = times(id);
        sheet.stage->accesses.push_back(access);
    }

    void add_store(StmtId id, const Store& store) {
        Sheet* sheet = sheet_of(id);
        const PlaceId place = ir_[id].site.place;
        if (!sheet || !place || tree_[place].kind != PlaceKind::Point) {
            return;
        }
        add_work(id, store.value);
        for (const Expr coordinate : store.coordinates) {
            if (coordinate->reads_memory) {
                add_work(id, coordinate);
            }
        }
        const int lanes = store.value->type.lanes;
        add_access(*sheet, id, {}, patterns_.access(store.buffer, store.coordinates, lanes, false));
        sheet->stage->bytes_stored +=
            executions_.amounts[id.index] * store.value->type.bytes() * share_from_memory(store.coordinates);
        add_points(*sheet, id, store);
        numbers_.note_store(store.buffer);
    }

    /// An update that is reduced across its lanes does a point in each.
    static int lanes_reduced(const Store& store) {
        const auto reduced = std::ranges::find(store.value->args, Op::Reduce, [](Expr e) { return e->op; });
        return reduced != store.value->args.end() ? (*reduced)->args[0]->type.lanes : 1;
    }

    void add_points(Sheet& sheet, StmtId id, const Store& store) {
        const int lanes = store.value->type.lanes * lanes_reduced(store);
        const double points = executions_.amounts[id.index] * lanes_reduced(store);
        Pass& pass = sheet.passes[scopes_.back()];
        pass.points += points;
        bool on_edge = false;
        bool in_parallel = false;
        bool on_device = false;
        for (size_t depth = 0; depth < around_.size(); depth++) {
            const auto* loop = ir_[around_[depth]].as<For>();
            on_device = on_device || !loop;
            on_edge = on_edge || (loop && is_edge(*loop));
            in_parallel = in_parallel || (loop && loop->kind == LoopKind::Parallel);
            if (!loop || loop->kind == LoopKind::Parallel) {
                sheet.launchers.insert(around_[depth]);
            }
            if (loop && scopes_[depth] == scopes_.back()) {
                pass.loops.insert(loop->var);
            }
        }
        Written& written = sheet.written[store.buffer];
        written.points += points;
        written.steps += times(id);
        written.in_vectors += lanes > 1 ? points : 0;
        written.on_edges += on_edge ? points : 0;
        written.in_parallel += in_parallel ? points : 0;
        written.on_device += on_device ? points : 0;
        sheet.stage->widest_lanes = std::max(sheet.stage->widest_lanes, lanes);
    }

    void finish(const Sheet& sheet) {
        Counts::Stage& stage = *sheet.stage;
        for (const auto& [buffer, written] : sheet.written) {
            if (written.points > stage.points) {
                stage.points = written.points;
                stage.steps = written.steps;
                stage.vector_points = written.in_vectors;
                stage.edge_points = written.on_edges;
                stage.parallel_points = written.in_parallel;
                stage.device_points = written.on_device;
            }
        }
        for (const StmtId id : sheet.launchers) {
            if (const auto* loop = ir_[id].as<For>()) {
                stage.parallel_launches += executions_.amounts[id.index];
                stage.parallel_tasks += times(loop->body);
            } else {
                stage.kernel_launches += times(id);
            }
        }
        counts_.bytes_moved += stage.bytes_loaded + stage.bytes_stored;
    }

    const Pipeline& pipeline_;
    const Ir& ir_;
    const LoopTree& tree_;
    const Executions& executions_;
    Counts& counts_;
    PatternFinder patterns_;
    std::map<StageId, Sheet> sheets_;
    std::map<BufferId, double> elements_;
    std::set<BufferId> in_loops_;
    std::set<VarId> loop_vars_;

    /// The open loops and kernels, outermost first.
    std::vector<StmtId> around_;
    /// Outside them all and inside each. Only a serial loop has any.
    std::deque<std::optional<LoopChanges>> changes_ = decltype(changes_)(1);
    /// Outside them all and inside each: the innermost loop in which a Func is computed, or else the program.
    std::vector<StmtId> scopes_;
    ValueNumbers numbers_;
    /// The values that earlier statements of this turn have computed, as the copies of an unrolled body share them.
    std::unordered_set<uint64_t> seen_;
};

} // namespace

int operations_in(Expr e) {
    if (e->op == Op::Linear) {
        return static_cast<int>(e->args.size());
    }
    return e->op == Op::Cast || (e->op >= Op::Add && e->op <= Op::Tanh) ? 1 : 0;
}

void for_each_value_node(Expr e, const std::function<bool(Expr)>& is_new, const std::function<void(Expr)>& visit) {
    if (!is_new(e)) {
        return;
    }
    for (const Expr operand : e->args) {
        if (operand->reads_memory || !(e->is_load() || e->op == Op::Call || e->op == Op::Ramp)) {
            for_each_value_node(operand, is_new, visit);
        }
    }
    visit(e);
}

LanesByOrigin tally_work(const Pipeline& pipeline, const Lowered& lowered, const Executions& executions,
                         Evaluator* values, Counts& counts) {
    WorkTally tally(pipeline, lowered, executions, counts);
    if (values) {
        tally.add_working_sets(*values);
    }
    return std::move(tally.lanes_by_origin);
}

} // namespace lw
