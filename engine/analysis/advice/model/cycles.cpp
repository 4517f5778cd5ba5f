#include "engine/analysis/advice/model/cycles.h"

#include "engine/analysis/advice/model/prices.h"
#include "engine/analysis/marks.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace lw::advising {
namespace {

constexpr double cache_line_bytes = 64;
/// A buffer this small that is read across its rows is turned by shuffles, in registers.
constexpr double shuffled_bytes = 4096;
/// The processor overlaps one short loop with the next, and keeps the lines of one in its cache.
constexpr double least_chained_turns = 16;
constexpr double least_jumping_turns = 128;

/// One load or store.
struct Touch {
    StmtId stmt;
    /// Undefined for a store.
    Expr load;
    BufferId buffer;
    std::span<const Expr> coordinates;
    Type type;
    Span span;
    double times = 0;
    /// What working out its coordinates has cost.
    double addressing = 0;

    double bytes() const { return static_cast<double>(type.bytes()) * type.lanes; }
};

void add_toll(Tolls& tolls, const Touch& touch, double cycles, double step, PlaceId loop = {}) {
    Toll& toll = tolls[touch.buffer];
    if (cycles > toll.largest) {
        toll = {touch.buffer, toll.cycles, cycles, touch.span, !touch.load, step, loop};
    }
    toll.cycles += cycles;
}

/// The statements that one turn of a loop runs itself, inner loops aside.
class Turn {
public:
    Turn(const Evidence& evidence, StmtId id) : loop(evidence.ir()[id].as<For>()), site(evidence.ir()[id].site) {
        if (!loop) {
            return;
        }
        const Ir& ir = evidence.ir();
        entries = evidence.counts.times(id);
        moves_.emplace(loop->var);
        for_each_stmt(ir, id, [&](StmtId inner) {
            if (const auto* store = ir[inner].as<Store>()) {
                written_.insert(store->buffer);
            }
        });
        turns = evidence.counts.times(loop->body);
        if (site.place && site.stage) {
            const auto& loops = evidence.pipeline.stages[site.stage].order.loops;
            const auto scheduled =
                std::ranges::find(loops, evidence.lowered.tree[site.place].name, &LoopOrder::Loop::var);
            is_reduction = scheduled != loops.end() && scheduled->exact && loop->kind == LoopKind::Serial;
        }
    }

    double trips() const { return entries > 0 ? turns / entries : 0; }

    /// Otherwise it is computed before the loop.
    bool varies(Expr e) {
        if (!loop || is_gpu(loop->kind) || (*moves_)(e)) {
            return true;
        }
        if (!e->reads_memory) {
            return false;
        }
        if (const auto known = reads_written_.find(e); known != reads_written_.end()) {
            return known->second;
        }
        const bool found = e->op == Op::Var || (e->is_load() && written_.contains(e->buffer())) ||
                           std::ranges::any_of(e->args, [this](Expr operand) { return varies(operand); });
        return reads_written_[e] = found;
    }

    bool stays(std::span<const Expr> coordinates) {
        return std::ranges::none_of(coordinates, [this](Expr e) { return varies(e); });
    }

    /// Null at the root.
    const For* loop;
    Site site;
    double entries = 1;
    double turns = 1;
    bool is_reduction = false;
    bool has_inner_loop = false;

    /// How often each node has been paid for, since equal ones are computed once.
    std::unordered_map<Expr, double> paid;
    std::map<BufferId, std::vector<Touch>> touches;
    double work = 0;
    double accumulators = 0;
    double widest_registers = 0;
    /// The cycles from one turn's result to the next's.
    double chain = 0;

private:
    std::optional<Dependence> moves_;
    std::set<BufferId> written_;
    std::unordered_map<Expr, bool> reads_written_;
};

class CycleCounter {
public:
    CycleCounter(const Evidence& evidence, const MemoryMap& memory)
        : evidence_(evidence), ir_(evidence.ir()), processor_(evidence.processor), memory_(memory) {
        for (const Counts::Stage& stage : evidence.counts.stages) {
            for (const Counts::Access& access : stage.accesses) {
                patterns_[{access.stmt, access.load ? access.load->id : ExprId()}] = &access;
            }
        }
    }

    std::map<StageId, StageCycles> run() {
        Turn root(evidence_, evidence_.lowered.program);
        visit(evidence_.lowered.program, root);
        settle(root);
        for (const auto& [key, bytes] : moved_) {
            charge_traffic(key.first, key.second, bytes);
        }
        for (const auto& [point, stores] : stores_) {
            StageCycles& cycles = of(evidence_.lowered.tree[point].stage);
            if (stores > cycles.point_stores) {
                cycles.point = point;
                cycles.point_stores = stores;
            }
        }
        std::erase_if(stages_, [](const auto& entry) { return !entry.first || !entry.second.point; });
        return std::move(stages_);
    }

private:
    StageId definition(StageId stage) const { return stage ? definition_of(evidence_.pipeline, stage) : stage; }
    StageCycles& of(StageId stage) { return stages_[definition(stage)]; }

    void visit(StmtId id, Turn& turn) {
        const Stmt& stmt = ir_[id];
        const double times = evidence_.counts.times(id);
        if (times <= 0 && !stmt.as<Block>()) {
            return;
        }
        for (const Expr operand : operands(stmt)) {
            pay(operand, id, times, turn);
        }
        if (const auto* store = stmt.as<Store>()) {
            pay_store(id, *store, times, turn);
        }
        if (stmt.as<For>()) {
            turn.has_inner_loop = true;
            visit_loop(id);
            return;
        }
        for (const StmtId child : children(stmt)) {
            visit(child, turn);
        }
    }

    void visit_loop(StmtId id) {
        Turn turn(evidence_, id);
        std::optional<Stepper> neighbours;
        Stepper* const outer = neighbours_;
        const bool was_on_device = on_device_;
        on_device_ |= is_gpu(turn.loop->kind);
        if (turn.loop->kind == LoopKind::GpuThread && turn.trips() > 1) {
            neighbours_ = &neighbours.emplace(evidence_, turn.loop->var);
        }
        visit(turn.loop->body, turn);
        if (!is_gpu(turn.loop->kind)) {
            of(turn.site.stage).work += turn.entries * price::loop_entry + turn.turns * price::loop_turn;
        }
        settle(turn);
        neighbours_ = outer;
        on_device_ = was_on_device;
    }

    void charge(StmtId id, Type type, double cycles, Turn& turn) {
        StageCycles& stage = of(ir_[id].site.stage);
        // Each thread of a device does its lanes one after another.
        cycles *= on_device_ ? type.lanes / registers_of(type, processor_) : 1;
        stage.work += cycles;
        stage.vector_work += type.is_vector() ? cycles : 0;
        turn.work += cycles;
    }

    /// A device keeps a thread's own storage in registers, and a block's behind barriers.
    double access_weight(BufferId buffer) const {
        const MemoryMap::Layout& layout = memory_[buffer];
        return !layout.is_in_kernel ? 1 : layout.is_shared ? 1.5 : 0.1;
    }

    void pay(Expr e, StmtId id, double times, Turn& turn) {
        if (!e || e->args.empty()) {
            return;
        }
        const bool is_kept = e->is_load() && turn.is_reduction && turn.stays(e->coordinates());
        const double due = turn.varies(e) && !is_kept ? times : std::min(times, turn.entries);
        const double unpaid = due - turn.paid[e];
        if (unpaid <= 0) {
            return;
        }
        turn.paid[e] = due;
        const double work_before = turn.work;
        for (const Expr operand : e->args) {
            pay(operand, id, times, turn);
        }
        const double addressing = turn.work - work_before;
        charge(id, e->type, unpaid * operation_cycles(e, processor_) * (e->is_load() ? access_weight(e->buffer()) : 1),
               turn);
        turn.widest_registers = std::max(turn.widest_registers, registers_of(e->type, processor_));
        if (e->is_load()) {
            turn.touches[e->buffer()].push_back(
                {id, e, e->buffer(), e->coordinates(), e->type, ir_.span(e->origin), unpaid, addressing});
        }
    }

    void pay_store(StmtId id, const Store& store, double times, Turn& turn) {
        const Site& site = ir_[id].site;
        const Type type = store.value->type;
        if (site.place && evidence_.lowered.tree[site.place].kind == PlaceKind::Point) {
            stores_[site.place] += times * type.lanes;
        }
        if (turn.is_reduction && turn.site.stage == site.stage) {
            if (turn.stays(store.coordinates)) {
                turn.accumulators += registers_of(type, processor_);
                turn.chain = std::max(turn.chain, type.is_float() ? 4.0 : 1.0);
                times = std::min(times, turn.entries);
            } else if (reads_earlier_turn(store)) {
                turn.chain = std::max(turn.chain, type.is_float() ? 10.0 : 5.0);
            }
        }
        charge(id, type, times * registers_of(type, processor_) * access_weight(store.buffer), turn);
        turn.touches[store.buffer].push_back(
            {id, {}, store.buffer, store.coordinates, type, ir_.span(site.origin), times});
    }

    static bool reads_earlier_turn(const Store& store) {
        bool found = false;
        for_each_node(store.value, [&](Expr e) {
            found |=
                e->is_load() && e->buffer() == store.buffer && !std::ranges::equal(e->coordinates(), store.coordinates);
        });
        return found;
    }

    /// Pays for what only a whole turn shows.
    void settle(Turn& turn) {
        std::optional<Stepper> turns;
        if (turn.loop && !on_device_ && !turn.has_inner_loop && turn.trips() >= least_jumping_turns) {
            turns.emplace(evidence_, turn.loop->var);
        }
        for (const auto& [buffer, touches] : turn.touches) {
            for (const Touch& touch : touches) {
                moved_[{definition(ir_[touch.stmt].site.stage), buffer}] += touch.times * touch.bytes();
                if (on_device_) {
                    on_device_stages_.insert(definition(ir_[touch.stmt].site.stage));
                    pay_for_threads(touch);
                } else {
                    pay_for_lanes(touch, touches);
                }
            }
            if (turns) {
                pay_for_jumps(touches, turn, *turns);
            }
        }
        if (turn.loop && !turn.has_inner_loop && !on_device_) {
            pay_for_registers(turn);
        }
    }

    void pay_for_lanes(const Touch& touch, const std::vector<Touch>& siblings) {
        const auto found = patterns_.find({touch.stmt, touch.load ? touch.load->id : ExprId()});
        if (found == patterns_.end()) {
            return;
        }
        const Counts::Access& access = *found->second;
        StageCycles& stage = of(ir_[touch.stmt].site.stage);
        const double each = lane_cycles(access, touch.type, processor_);
        const double shuffles = std::min(each, 3 * registers_of(touch.type, processor_));
        const auto stores = std::ranges::count_if(siblings, [](const Touch& other) { return !other.load; });
        const bool interleaves = !touch.load && access.pattern == Counts::Pattern::Strided && stores >= access.stride;
        const bool is_in_registers = ir_.buffers[touch.buffer].kind == BufferKind::Internal &&
                                     memory_[touch.buffer].bytes <= shuffled_bytes && siblings.size() >= 4;
        if (access.depends_on_data) {
            stage.work += touch.times * each;
        } else if (each <= shuffles || interleaves || is_in_registers) {
            stage.work += touch.times * shuffles;
            stage.vector_work += touch.times * shuffles;
        } else {
            // Lanes in different rows need a cache line each.
            const double step = lane_step(touch);
            const double lines = step >= 4 * cache_line_bytes ? touch.type.lanes : 0;
            stage.work -= touch.addressing;
            add_toll(stage.lanes, touch, touch.times * (each + lines) + touch.addressing, step);
        }
    }

    double lane_step(const Touch& touch) {
        const MemoryMap::Layout& layout = memory_[touch.buffer];
        double step = 0;
        for (size_t d = 0; d < touch.coordinates.size() && d < layout.strides.size(); d++) {
            const Expr e = touch.coordinates[d];
            if (e->op == Op::Ramp) {
                step += static_cast<double>(values_.integer(e->args[1]).value_or(0)) * layout.strides[d];
            } else if (e->type.is_vector() && e->op != Op::Broadcast) {
                return 0;
            }
        }
        return std::abs(step);
    }

    void pay_for_jumps(const std::vector<Touch>& touches, const Turn& turn, Stepper& turns) {
        const Touch& touch = *std::ranges::max_element(touches, {}, &Touch::times);
        const MemoryMap::Layout& layout = memory_[touch.buffer];
        const double used = touch.bytes() * (touch.type.is_vector() ? static_cast<double>(touches.size()) : 1);
        const double step = turns.step(layout, touch.coordinates).value_or(0);
        if (step < std::max(2 * cache_line_bytes, 4 * used) || layout.bytes < 2 * processor_.first_cache_bytes) {
            return;
        }
        // No prefetcher follows such a walk, and the rest of each line is fetched again later.
        const double miss = layout.bytes > processor_.own_cache_bytes ? 8 : 2;
        const double wasted = std::max(0.4, 1 - used / cache_line_bytes);
        add_toll(of(ir_[touch.stmt].site.stage).jumps, touch, touch.times * miss * wasted, step, turn.site.place);
    }

    void pay_for_threads(const Touch& touch) {
        const MemoryMap::Layout& layout = memory_[touch.buffer];
        if (!neighbours_ || layout.is_in_kernel) {
            return;
        }
        const double step = neighbours_->step(layout, touch.coordinates).value_or(0);
        if (step >= price::device_segment_bytes && step > 2 * touch.bytes()) {
            add_toll(of(ir_[touch.stmt].site.stage).uncoalesced, touch,
                     touch.times * price::device_segment_bytes * price::device_byte, step);
        }
    }

    void pay_for_registers(const Turn& turn) {
        StageCycles& stage = of(turn.site.stage);
        const double needed = std::max(turn.accumulators, 2 * turn.widest_registers) + 2;
        stage.spills += 2 * turn.work * std::max(0.0, 1 - processor_.vector_registers / needed);
        if (turn.trips() >= least_chained_turns) {
            stage.waiting += std::max(0.0, turn.chain * turn.turns - turn.work);
        }
        if (double& most = busiest_[definition(turn.site.stage)]; turn.work > most) {
            most = turn.work;
            stage.accumulators = turn.accumulators;
            stage.registers = needed;
        }
    }

    /// A value that a stage reads again is taken to be in the cache still.
    void charge_traffic(StageId stage, BufferId buffer, double bytes) {
        const BufferInfo& info = ir_.buffers[buffer];
        const MemoryMap::Layout& layout = memory_[buffer];
        double volume = layout.bytes;
        if (info.kind == BufferKind::Internal && info.func) {
            const Counts::Stage* producer = evidence_.counts.find(evidence_.pipeline.funcs[info.func].stages.front());
            volume = std::max(volume, producer ? producer->points * info.type.bytes() : 0);
        }
        const double each = !on_device_stages_.contains(stage) ? byte_cycles(layout.bytes, processor_)
                            : layout.is_in_kernel              ? 0
                                                               : price::device_byte;
        stages_[stage].memory[buffer] = std::min(bytes, volume) * each;
    }

    const Evidence& evidence_;
    const Ir& ir_;
    const Processor& processor_;
    const MemoryMap& memory_;
    Evaluator values_ = evidence_.values;
    std::map<std::pair<StmtId, ExprId>, const Counts::Access*> patterns_;

    std::map<StageId, StageCycles> stages_;
    std::map<std::pair<StageId, BufferId>, double> moved_;
    std::map<PlaceId, double> stores_;
    /// The work of each stage's busiest innermost loop.
    std::map<StageId, double> busiest_;
    std::set<StageId> on_device_stages_;
    bool on_device_ = false;
    /// Along the innermost thread loop around the statement.
    Stepper* neighbours_ = nullptr;
};

} // namespace

double total_of(const Tolls& tolls) {
    double total = 0;
    for (const auto& [buffer, toll] : tolls) {
        total += toll.cycles;
    }
    return total;
}

const Toll* heaviest(const Tolls& tolls) {
    const auto found = std::ranges::max_element(tolls, {}, [](const auto& entry) { return entry.second.cycles; });
    return found == tolls.end() ? nullptr : &found->second;
}

double StageCycles::computing() const {
    return work + waiting + spills + total_of(lanes) + total_of(jumps);
}

double StageCycles::traffic() const {
    double total = total_of(uncoalesced);
    for (const auto& [buffer, cycles] : memory) {
        total += cycles;
    }
    return total;
}

std::map<StageId, StageCycles> count_cycles(const Evidence& evidence, const MemoryMap& memory) {
    return CycleCounter(evidence, memory).run();
}

} // namespace lw::advising
