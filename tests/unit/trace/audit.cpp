#include "tests/unit/trace/audit.h"

#include "engine/ir/evaluate.h"
#include "engine/ir/rewrite.h"
#include "engine/live/playback/sample_inputs.h"
#include "engine/live/readings/counts_of.h"
#include "engine/lower/lower.h"
#include "engine/pipeline/reference/reference.h"
#include "engine/pipeline/schedule/tail_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace lw {
namespace {

std::string fault_in_event(const Trace& trace, const LoopTree& tree, EventId id) {
    const Trace::Event& event = trace[id];
    if (event.tick >= trace.ticks || (id.index > 0 && event.tick < trace.events[id.index - 1].tick)) {
        return "is out of the order of time";
    }
    for (TurnId at = event.turn; at; at = trace[at].parent) {
        const Trace::Turn& turn = trace[at];
        if (event.tick < turn.first || event.tick > turn.last || turn.number < 0 || turn.number >= turn.trips ||
            tree[turn.loop].kind != PlaceKind::Loop) {
            return "lies outside one of its turns, or that outside its loop";
        }
    }
    if (event.tail == Trace::Tail::Guarded) {
        return event.room || !trace.reads_of(id).empty() ? "is guarded, but has a room or reads" : "";
    }
    const Trace::Room& room = trace[event.room];
    if (room.grid != trace.grid_of(event.cell) || event.tick < room.from || event.tick >= room.until ||
        event.lost < event.tick || event.offset * int64_t{trace[room.grid].type.bytes()} >= room.bytes) {
        return "lies outside its room";
    }
    std::set<CellId> cells;
    for (const Trace::Read& read : trace.reads_of(id)) {
        if (!cells.insert(read.cell).second) {
            return "reads a cell twice";
        }
        if (!read.from) {
            continue;
        }
        // An update of several values reads them all before it stores the first.
        const bool is_own = trace[trace.grid_of(read.cell)].func == trace[room.grid].func;
        if (read.from >= id || trace[read.from].cell != read.cell || (trace[read.from].lost < event.tick && !is_own)) {
            return "reads a value that is not in memory";
        }
    }
    return {};
}

/// Of the outermost loop of a pure definition.
bool takes_each_turn_once(const Pipeline& pipeline, const LoopTree& tree, PlaceId loop) {
    const FuncId func = tree[loop].func;
    bool does = std::ranges::none_of(pipeline.stages, [&](const Stage& stage) {
        return stage.sharing && (stage.func == func || stage.sharing->with.level.func == func);
    });
    for_each_node(pipeline.stages[tree[loop].stage].values, [&](Expr e) { does &= e->op != Op::Undef; });
    for (PlaceId at = tree[loop].parent; at; at = tree[at].parent) {
        does &= tree[at].loop_kind != LoopKind::Vector;
        does &= tree[at].func != func || std::ranges::none_of(tree[at].slides, &Slide::warms_up);
    }
    return does;
}

class MeaningAudit {
public:
    explicit MeaningAudit(const Playback& playback)
        : trace_(playback.replay->trace()), pipeline_(*playback.lowered->pipeline),
          inputs_(inputs_of(*playback.lowered)), reference_(pipeline_, inputs_) {}

    std::string fault() {
        // The results of Funcs that the outputs come of, and the updates on the way to those.
        std::vector<bool> is_result(trace_.events.size());
        std::vector<bool> is_needed(trace_.events.size());
        for (EventId id{static_cast<int32_t>(trace_.events.size()) - 1}; id; id.index--) {
            const Trace::Event& event = trace_[id];
            const Trace::Grid& grid = trace_[trace_.grid_of(event.cell)];
            const bool is_output = grid.kind == BufferKind::Output && event.lost > trace_.ticks;
            if (!is_output && !is_needed[id.index]) {
                continue;
            }
            const std::vector<int32_t> narrow = grid.point_of(event.cell);
            const std::vector<int64_t> point(narrow.begin(), narrow.end());
            const int element = trace_.grid_of(event.cell).index - grid_of(grid.func).index;
            if ((is_output || is_result[id.index]) && !has_right_value(event, grid, point, element)) {
                return fmt::format("{} has the wrong value in tick {}", trace_.name_of(event.cell), event.tick);
            }
            const bool is_pure = pipeline_.stages[event.stage].number == 0;
            named_ = {event.cell};
            has_choice_ = false;
            if (is_pure) {
                name_reads_of(grid.func, point, element);
            }
            for (const Trace::Read& read : trace_.reads_of(id)) {
                // Where a blend keeps the old value, the new one that it has worked out may be junk.
                if (event.tail != Trace::Tail::None && has_blend(event.stage) && read.cell != event.cell) {
                    continue;
                }
                // A select loads both its sides, and the Func on the side that it does not take may have been skipped.
                if (is_pure && read.cell && !named_.contains(read.cell)) {
                    if (has_choice_) {
                        continue;
                    }
                    return fmt::format("{} reads {}", trace_.name_of(event.cell), trace_.name_of(read.cell));
                }
                if (read.from) {
                    is_needed[read.from.index] = true;
                    is_result[read.from.index] =
                        is_result[read.from.index] || trace_[trace_.grid_of(read.cell)].func != grid.func;
                }
            }
        }
        return {};
    }

private:
    using Values = std::unordered_map<Expr, Scalar>;

    static ReferenceInputs inputs_of(const LoweredResult& version) {
        const Pipeline& pipeline = *version.pipeline;
        ReferenceInputs inputs;
        Evaluator values = values_of(version);
        for (VarId id{0}; id.index < pipeline.ir->var_count(); id.index++) {
            const VarRole role = (*pipeline.ir)[id].role;
            if (role == VarRole::Scalar || role == VarRole::Shape) {
                inputs.scalars[id] = values.value_of_variable(id).value_or(Scalar());
            }
        }
        inputs.read = [&pipeline](BufferId id, std::span<const int64_t> point) -> std::optional<Scalar> {
            const auto input = std::ranges::find(pipeline.buffer_inputs, id, &BufferInput::buffer);
            const Type type = pipeline.ir->buffers[id].type;
            const int64_t value =
                input != pipeline.buffer_inputs.end() ? sample_value(input - pipeline.buffer_inputs.begin(), point) : 0;
            return Scalar::from_int(type, type.is_bool() ? value / 5 : value);
        };
        return inputs;
    }

    GridId grid_of(FuncId func) const {
        const auto found = std::ranges::find(trace_.grids, func, &Trace::Grid::func);
        return {found != trace_.grids.end() ? static_cast<int32_t>(found - trace_.grids.begin()) : -1};
    }

    bool has_blend(StageId stage) const {
        return std::ranges::any_of(variants_of(pipeline_, stage), [&](StageId variant) {
            return std::ranges::any_of(pipeline_.stages[variant].order.steps, blends);
        });
    }

    /// What `rfactor` makes has no meaning in the algorithm, and is held to account by its consumer.
    bool is_partial_result(FuncId func) const {
        const DirectiveId maker = pipeline_.funcs[func].made_by;
        return maker && is_one_of<RFactor>(pipeline_.directives[maker]);
    }

    bool has_right_value(const Trace::Event& event, const Trace::Grid& grid, std::span<const int64_t> point,
                         int element) {
        if (is_partial_result(grid.func)) {
            return true;
        }
        const Meaning meaning = reference_.at(grid.func, point, element);
        if (meaning.state != Meaning::State::Known || meaning.on_edge) {
            return true;
        }
        const double wanted = meaning.value.to_double();
        const double slack = grid.type.is_float() ? 1e-3 * (1 + std::abs(wanted)) : 1;
        return event.value == meaning.value.payload ||
               (meaning.rounded && std::abs(Scalar{grid.type, event.value}.to_double() - wanted) <= slack);
    }

    Scalar name_reads_of(FuncId func, std::span<const int64_t> point, int element) {
        std::unordered_map<VarId, Scalar> variables = inputs_.scalars;
        for (size_t d = 0; d < point.size(); d++) {
            variables[pipeline_.funcs[func].args[d]] = Scalar::from_int(Type::index(), point[d]);
        }
        Values known;
        const std::vector<StageId> variants = variants_of(pipeline_, pipeline_.funcs[func].stages.front());
        return value_of(pipeline_.stages[variants.front()].values[element], variables, known);
    }

    Scalar value_of(Expr e, const std::unordered_map<VarId, Scalar>& variables, Values& known) {
        if (const auto found = known.find(e); found != known.end()) {
            return found->second;
        }
        std::vector<Scalar> operands;
        std::vector<int64_t> point;
        for (const Expr arg : e->args) {
            point.push_back(operands.emplace_back(value_of(arg, variables, known)).payload);
        }
        has_choice_ |= e->op == Op::Select;
        switch (e->op) {
        case Op::Constant:
        case Op::Undef:
            return e->scalar();
        case Op::Var:
            return variables.at(e->var());
        case Op::Require:
        case Op::Print:
            return operands.front();
        case Op::Linear:
            return Scalar::from_int(
                e->type, std::inner_product(point.begin(), point.end(), e->coefficients.begin(), e->payload));
        case Op::Load:
            return known[e] = loaded(e, point);
        case Op::Call:
            return known[e] = called(e, point);
        default:
            return known[e] = compute(e->op, e->type, operands);
        }
    }

    CellId name(const Trace::Grid& grid, std::span<const int64_t> point) {
        return *named_.insert(grid.cell_at(std::vector<int32_t>(point.begin(), point.end()))).first;
    }

    Scalar loaded(Expr load, std::span<const int64_t> point) {
        const auto grid = std::ranges::find(trace_.grids, load->buffer(), &Trace::Grid::buffer);
        const CellId cell = grid != trace_.grids.end() ? name(*grid, point) : CellId();
        return {load->type, cell ? grid->given[cell.index - grid->first.index] : 0};
    }

    Scalar called(Expr call, std::span<const int64_t> point) {
        const GridId first = grid_of(call->func());
        if (!first) {
            return name_reads_of(call->func(), point, call->element());
        }
        name(trace_.grids[first.index + call->element()], point);
        return reference_.at(call->func(), point, call->element()).value;
    }

    const Trace& trace_;
    const Pipeline& pipeline_;
    ReferenceInputs inputs_;
    Reference reference_;
    std::set<CellId> named_;
    bool has_choice_ = false;
};

} // namespace

std::string fault_in_structure(const Playback& playback) {
    const Trace& trace = playback.replay->trace();
    const Lowered& lowered = *playback.lowered->lowered;
    std::set<StmtId> statements;
    for_each_stmt(*playback.lowered->pipeline->ir, lowered.program, [&](StmtId id) { statements.insert(id); });
    for (EventId id{0}; id.index < std::ssize(trace.events); id.index++) {
        const std::string fault =
            statements.contains(trace[id].stmt) ? fault_in_event(trace, lowered.tree, id) : "has no statement";
        if (!fault.empty()) {
            return fmt::format("{} in tick {} {}", trace.name_of(trace[id].cell), trace[id].tick, fault);
        }
    }
    // Only the early turns of a window, and lanes that run one by one, come back to a value.
    const bool may_come_back = std::ranges::any_of(lowered.tree, [](const Place& place) {
        return place.loop_kind == LoopKind::Vector || std::ranges::any_of(place.slides, &Slide::warms_up);
    });
    std::set<std::tuple<TurnId, PlaceId, int32_t>> turns;
    for (const Trace::Turn& turn : trace.turns) {
        if (!turns.emplace(turn.parent, turn.loop, turn.value).second && !may_come_back) {
            return "a turn stands twice";
        }
    }
    return std::ranges::is_sorted(trace.moments, {}, &Trace::Moment::tick) ? "" : "the moments are out of order";
}

std::string fault_in_tails(const Playback& playback) {
    const Trace& trace = playback.replay->trace();
    const Pipeline& pipeline = *playback.lowered->pipeline;
    const LoopTree& tree = playback.lowered->lowered->tree;
    struct Tally {
        int64_t events = 0;
        int64_t turns = 0;
    };
    std::map<std::tuple<GridId, PlaceId, TurnId>, Tally> tallies;
    for (const Trace::Event& event : trace.events) {
        const FuncId func = pipeline.stages[event.stage].func;
        PlaceId outermost;
        int64_t turns = 1;
        TurnId around = event.turn;
        for (; around && tree[trace[around].loop].func == func; around = trace[around].parent) {
            outermost = trace[around].loop;
            const bool is_vector = tree[outermost].loop_kind == LoopKind::Vector;
            turns *= is_vector ? *as_int(tree[outermost].range.extent) : trace[around].trips;
        }
        if (outermost && pipeline.stages[event.stage].number == 0) {
            Tally& tally = tallies[{trace.grid_of(event.cell), outermost, around}];
            tally.events++;
            tally.turns = event.tail == Trace::Tail::Guarded ? tally.turns : turns;
        }
    }
    for (const auto& [key, tally] : tallies) {
        const auto [grid, loop, around] = key;
        if (tally.turns > 0 && tally.events != tally.turns && takes_each_turn_once(pipeline, tree, loop)) {
            return fmt::format("'{}' has {} events in {} turns", trace[grid].name, tally.events, tally.turns);
        }
    }
    return {};
}

std::string fault_in_meaning(const Playback& playback) {
    return MeaningAudit(playback).fault();
}

} // namespace lw
