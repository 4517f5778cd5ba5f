#include "engine/analysis/advice/remedies/tiles.h"

#include "engine/analysis/advice/remedies/loop_moves.h"

#include <algorithm>
#include <ranges>

namespace lw::advising {
namespace {

constexpr int64_t tile_rows = 4;

struct ConsumerTile {
    Moves moves;
    /// The loop that goes from tile to tile.
    Move::Level level;
};

/// Unrolls `rows` turns of the next dimension inside the loop that a vector was split from.
std::optional<ConsumerTile> tile_around_vector(const Situation& situation, const RunningStage& stage, int64_t rows) {
    const RunningLoop* vector = stage.own(LoopKind::Vector);
    const RunningLoop* across = vector ? partner_of(situation, stage, *vector) : nullptr;
    if (!across || !across->is_serial() || stage.is_update()) {
        return {};
    }
    const auto down = std::ranges::find_if(stage.loops.rbegin(), stage.loops.rend(), [&](const RunningLoop& loop) {
        return loop.dimension != vector->dimension && loop.trips >= rows && loop.can_be_named() &&
               (loop.is_serial() || loop.kind == LoopKind::Parallel) && &loop < across;
    });
    ConsumerTile tile{.level = level_of(situation, *across)};
    if (down != stage.loops.rend()) {
        const std::string row = fresh_loop_name(situation, stage, *down, "i");
        Move::Reorder order{{row}};
        for (const RunningLoop* passed = across; passed != &*down; passed--) {
            order.loops.push_back(passed->name);
        }
        tile.moves = {move_on(stage, Move::Split{down->name, {rows}, Tail::Auto, down->name, row}),
                      move_on(stage, std::move(order)), move_on(stage, Move::Mark{row, LoopKind::Unrolled})};
    }
    return tile;
}

/// For a stage that fills one tile: its reduction outside, and all the rest vectors and copies.
Moves in_registers(const Situation& situation, const RunningStage& stage) {
    Move::Reorder order;
    Moves marks;
    for (const RunningLoop& loop : std::views::reverse(stage.loops)) {
        if (!loop.is_pure() || loop.trips < 2) {
            continue;
        }
        const bool is_first = order.loops.empty();
        const bool is_wide = loop.trips > situation.processor.lanes_of(stage.type);
        order.loops.push_back(loop.name);
        if (is_first) {
            marks.push_back(move_on(stage, Move::Mark{loop.name, LoopKind::Vector,
                                                      is_wide ? std::optional(Move::natural_width) : std::nullopt}));
        }
        if (!is_first || is_wide) {
            marks.push_back(move_on(stage, Move::Mark{loop.name, LoopKind::Unrolled}));
        }
    }
    const size_t pure_loops = order.loops.size();
    for (const RunningLoop& loop : std::views::reverse(stage.loops)) {
        if (!loop.is_pure()) {
            order.loops.push_back(loop.name);
        }
    }
    if (pure_loops > 0 && order.loops.size() > pure_loops) {
        marks.insert(marks.begin(), move_on(stage, std::move(order)));
    }
    return marks;
}

/// The one stage of the wrapper that an edit has just put between a Func or an input and its consumer.
const RunningStage* wrapper_of(const Situation& situation, const std::string& name) {
    const Pipeline& pipeline = situation.pipeline;
    for (const RunningStage& stage : std::views::reverse(situation.stages)) {
        const DirectiveId maker = pipeline.funcs[stage.func].made_by;
        if (!maker || !is_one_of<Wrap>(pipeline.directives[maker])) {
            continue;
        }
        const Func& wrapped = pipeline.funcs[pipeline.stages[pipeline.directives[maker].stage].func];
        if ((wrapped.input ? situation.ir.buffers[wrapped.input].name : wrapped.name) == name) {
            return &stage;
        }
    }
    return nullptr;
}

Moves turned(const Situation& situation, const RunningStage& wrapper) {
    const std::vector<VarId>& args = situation.pipeline.funcs[wrapper.func].args;
    if (wrapper.is_on_device() || args.size() < 2) {
        return on_threads(wrapper);
    }
    Moves moves{
        move_on(wrapper, Move::Call{"reorder_storage", {situation.ir[args[1]].name, situation.ir[args[0]].name}})};
    append(moves, in_registers(situation, wrapper));
    return moves;
}

} // namespace

Remedies register_tiles(const Situation& situation, const RunningStage& reduction) {
    const std::vector<const RunningStage*> consumers = situation.consumers_of(reduction.func);
    const auto tile =
        consumers.size() == 1 ? tile_around_vector(situation, *consumers.front(), tile_rows) : std::nullopt;
    if (!tile) {
        return {};
    }
    const RunningStage& consumer = *consumers.front();
    const RunningLoop& vector = *consumer.own(LoopKind::Vector);
    const int64_t width = 2 * situation.processor.lanes_of(reduction.type);
    Remedy remedy{fmt::format("Keep a tile of sums of '{}' in registers", reduction.handle.func)};
    if (vector.trips < width && partner_of(situation, consumer, vector)->trips * vector.trips >= width) {
        remedy.moves.push_back(move_on(consumer, Move::SetFactor{vector.name, width}));
    }
    append(remedy.moves, tile->moves);
    for (const RunningStage* stage : situation.stages_of(reduction.func)) {
        append(remedy.moves, without_loops(situation, *stage));
    }
    remedy.moves.push_back({{reduction.handle.func}, Move::Compute{tile->level, Move::Level{LoopLevel::Kind::Inline}}});
    remedy.finish = [func = reduction.handle.func](const Situation& next) {
        Moves moves;
        for (const RunningStage* stage : next.stages_of(next.func_named(func))) {
            append(moves, in_registers(next, *stage));
        }
        return moves;
    };
    return {std::move(remedy)};
}

Remedies turned_tiles(const Situation& situation, const RunningStage& consumer, BufferId read) {
    constexpr int64_t most_rows = 16;
    std::optional<ConsumerTile> tile;
    if (const RunningLoop* block = consumer.own(LoopKind::GpuBlock)) {
        tile = ConsumerTile{.level = level_of(situation, *block)};
    } else if (const RunningLoop* vector = consumer.own(LoopKind::Vector)) {
        tile = tile_around_vector(situation, consumer, std::min(vector->trips, most_rows));
    }
    const BufferInfo& buffer = situation.ir.buffers[read];
    if (!tile || buffer.kind == BufferKind::Constant || buffer.func == consumer.func) {
        return {};
    }
    const std::string& name = buffer.kind == BufferKind::Input ? buffer.name : situation.name_of(buffer.func);
    tile->moves.push_back({{name}, Move::Wrap{consumer.handle.func, tile->level}});
    const auto finish = [name](const Situation& next) {
        const RunningStage* wrapper = wrapper_of(next, name);
        return wrapper ? turned(next, *wrapper) : Moves();
    };
    return {{fmt::format("Read a tile of '{}' along its rows, and turn it in {}", name,
                         consumer.is_on_device() ? "shared memory" : "registers"),
             std::move(tile->moves), finish}};
}

} // namespace lw::advising
