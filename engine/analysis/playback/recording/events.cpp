// How the Recorder makes events of stores and guards.

#include "engine/analysis/figures.h"
#include "engine/analysis/playback/recording/recorder.h"
#include "engine/base/cancel.h"
#include "engine/lower/gpu/gpu_loops.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw::tracing {
namespace {

/// Keys are compared by their 64 bits alone. Among a few million, two meet in about one trace of ten million.
uint64_t hash_with(uint64_t hash, int32_t value) {
    constexpr uint64_t odd_factor = 0x9E3779B97F4A7C15;
    hash = (hash + static_cast<uint32_t>(value) + 1) * odd_factor;
    hash = (hash ^ (hash >> 32)) * odd_factor;
    return hash ^ (hash >> 29);
}

bool is_scattered(const Witness& witness) {
    return std::ranges::any_of(witness.coordinates, [](Expr e) { return e->reads_memory; });
}

int lanes_in(const Witness& witness) {
    int lanes = 1;
    for (const Witness::Loop& loop : witness.loops) {
        lanes = std::max<int>(lanes, loop.value->type.lanes);
    }
    return lanes;
}

} // namespace

void Recorder::store(const Store& store, const StmtNote& note) {
    const Witness& witness = note.witnesses.front();
    const int lanes = store.value->type.lanes;
    spend((lanes - 1) * note.cost);
    const size_t events = draft_.trace.events.size();
    std::optional<Trace::Event> event;
    // A store that has combined its lanes into one value may have left some of them out too.
    for (int lane = 0; lane < std::max<int>(lanes, witness.is_past->type.lanes); lane++) {
        enter_lane(lane);
        const bool is_on = lane < lanes && (!store.mask || integer(store.mask) != 0);
        if (!is_on && (integer(witness.is_past) == 0 || is_scattered(witness))) {
            continue;
        }
        if (!event) {
            event = event_for(note, witness);
            enter_lane(lane);
        }
        event->lane = static_cast<int16_t>(lanes > 1 ? lane : 0);
        event->lanes = static_cast<int16_t>(lanes);
        is_on ? store_lane(store, note, *event) : add_guarded(*event, witness);
    }
    if (draft_.trace.events.size() > events) {
        end_turn();
    }
}

void Recorder::store_lane(const Store& store, const StmtNote& note, Trace::Event event) {
    const Witness& witness = note.witnesses.front();
    const Buffer& target = buffer(store.buffer);
    store_reads_.clear();
    heard_ = &store_reads_;
    std::byte* element = element_of(store.buffer, target, store.coordinates);
    const Scalar value = evaluate(store.value);
    heard_ = nullptr;
    coordinates_.clear();

    Memories::Memory& memory = memories_.of(target);
    event.value = value.payload;
    event.lost = INT32_MAX;
    event.room = memories_.room_for(memory, draft_.grid_of(tree_[witness.point].func, witness.element));
    event.offset = memory.offset_of(element);
    if (integer(witness.is_past) != 0) {
        event.tail = Trace::Tail::RoundedUp;
    } else if (integer(witness.is_shifted) != 0) {
        event.tail = Trace::Tail::Shifted;
    }
    const EventId id = add_event(event, witness);
    if (pipeline_.stages[event.stage].number > 0) {
        draft_.trace.events.back().repeats = repeats_of_update(witness, event.stage);
    }
    writes_.push_back({value, element, &memory, id});

    std::vector<Trace::Read>& reads = draft_.trace.reads;
    add_fed_reads(note, event);
    const EventId old{memory.sources[event.offset]};
    const CellId own = draft_.trace.events.back().cell;
    for (const auto& [read, lane] : store_reads_) {
        // A blend loads the element that it stores to, which in a ring may still hold another point.
        const bool is_stale = read.from && read.from == old && !draft_.are_same_point(read.cell, own);
        reads.push_back(is_stale ? Trace::Read{own} : read);
    }
    if (std::ssize(reads) > options_.limits.reads) {
        throw TraceTooLarge(fmt::format("reads more than {} values", amount_text(options_.limits.reads)));
    }
}

/// A scalar store takes all lanes of a Let, which it has combined, but none of a condition on a whole vector.
void Recorder::add_fed_reads(const StmtNote& note, const Trace::Event& event) {
    for (const StmtId feeder : note.feeders) {
        const bool is_let = ir_[feeder].as<Let>() != nullptr;
        for (const auto& [read, lane] : fiber().notes.fed[feeder]) {
            if (lane < 0 || (event.lanes > 1 ? lane == event.lane : is_let)) {
                draft_.trace.reads.push_back(read);
            }
        }
    }
}

uint16_t Recorder::repeats_of_update(const Witness& witness, StageId stage) {
    uint64_t key = hash_with(hash_with(0, stage.index), witness.write);
    for (const int32_t coordinate : point_) {
        key = hash_with(key, coordinate);
    }
    for (const Expr value : witness.reduction) {
        key = hash_with(key, integer(value));
    }
    uint16_t& count = update_counts_[key];
    return count < UINT16_MAX ? count++ : count;
}

void Recorder::guard(const If& branch, const StmtNote& note) {
    enter_lane(0);
    if (integer(branch.condition) != 0) {
        begin(branch.then);
        return;
    }
    const size_t events = draft_.trace.events.size();
    for (const Witness& witness : note.witnesses) {
        if (!is_spare_thread(witness)) {
            skip(note, witness, 0, 0, 1);
        }
    }
    if (draft_.trace.events.size() > events) {
        end_turn();
    }
}

/// Goes through the turns of the loops that a guard has kept this thread from. A last one of vectors gives the lanes.
void Recorder::skip(const StmtNote& note, const Witness& witness, size_t depth, int lane, int lanes) {
    throw_if_stopped(stop_);
    spend(note.cost);
    if (depth == witness.skipped.size()) {
        Trace::Event event = event_for(note, witness);
        const int outer_lanes = lanes_in(witness);
        for (int outer_lane = 0; outer_lane < outer_lanes; outer_lane++) {
            enter_lane(outer_lane);
            event.lane = static_cast<int16_t>(outer_lanes > 1 ? outer_lane : lane);
            event.lanes = static_cast<int16_t>(outer_lanes > 1 ? outer_lanes : lanes);
            add_guarded(event, witness);
        }
        return;
    }
    const Witness::Loop& loop = witness.skipped[depth];
    enter_lane(0);
    const int32_t min = integer(loop.range.min);
    const int32_t extent = integer(loop.range.extent);
    const bool gives_lanes = depth + 1 == witness.skipped.size() && tree_[loop.place].loop_kind == LoopKind::Vector;
    const std::optional<int64_t> own = own_turn_of(loop.place);
    const int64_t end = own ? std::min<int64_t>(*own + 1, extent) : extent;
    for (int64_t turn = own.value_or(0); turn < end; turn++) {
        to_bind(loop.value->var()) = {Scalar::from_int(Type::index(), min + turn)};
        skip(note, witness, depth + 1, gives_lanes ? static_cast<int>(turn) : 0, gives_lanes ? extent : 1);
    }
}

/// Whether this thread of a kernel lies along an axis that the stage has no loop for, and so would store nothing.
bool Recorder::is_spare_thread(const Witness& witness) {
    if (fiber().role != Fiber::Role::GpuThread) {
        return false;
    }
    Extents position = fiber().position;
    for (PlaceId at = witness.point; at; at = tree_[at].parent) {
        if (is_thread_loop(tree_[at].loop_kind)) {
            position.at(launch_axis_of(tree_, at)) = 0;
        } else if (is_block_loop(tree_[at].loop_kind) && !has_thread_loop(tree_, at)) {
            position[0] = 0;
        }
    }
    return position != Extents{};
}

/// In a kernel each thread has one turn of a GPU loop. Where there are no thread loops, neighbouring turns of the
/// innermost block loop are the threads of one block.
std::optional<int64_t> Recorder::own_turn_of(PlaceId loop) {
    if (fiber().role != Fiber::Role::GpuThread || !is_gpu(tree_[loop].loop_kind)) {
        return {};
    }
    const int axis = launch_axis_of(tree_, loop);
    if (is_thread_loop(tree_[loop].loop_kind)) {
        return fiber().position.at(axis);
    }
    const Fiber& block = *fiber().parent;
    if (axis > 0 || has_thread_loop(tree_, loop)) {
        return block.position.at(axis);
    }
    return block.position[0] * std::ssize(block.children) + fiber().position[0];
}

Trace::Event Recorder::event_for(const StmtNote& note, const Witness& witness) {
    StageId stage = tree_[witness.point].stage;
    while (pipeline_.stages[stage].general) {
        stage = pipeline_.stages[stage].general;
    }
    begin_productions(fiber(), witness.point);
    return {.tick = tick(), .turn = turn_of(witness), .stmt = note.shown, .stage = stage, .thread = fiber().thread};
}

void Recorder::add_guarded(Trace::Event event, const Witness& witness) {
    event.tail = Trace::Tail::Guarded;
    event.lost = event.tick;
    add_event(event, witness);
}

EventId Recorder::add_event(Trace::Event event, const Witness& witness) {
    std::vector<Trace::Event>& events = draft_.trace.events;
    if (std::ssize(events) >= options_.limits.stores) {
        throw TraceTooLarge(fmt::format("makes more than {} stores", amount_text(options_.limits.stores)));
    }
    point_.clear();
    for (const Expr coordinate : witness.coordinates) {
        point_.push_back(integer(coordinate));
    }
    event.cell = {draft_.add_point(draft_.grid_of(tree_[witness.point].func, witness.element), point_)};
    event.first_read = static_cast<int32_t>(draft_.trace.reads.size());
    events.push_back(event);
    return {static_cast<int32_t>(events.size()) - 1};
}

/// Keeps those of the fiber's last event as far as the loops have the same values, and opens the rest.
TurnId Recorder::turn_of(const Witness& witness) {
    enter_lane(0);
    std::vector<FiberNotes::OpenTurn>& open = fiber().notes.turns;
    std::vector<Trace::Turn>& turns = draft_.trace.turns;
    TurnId parent;
    size_t depth = 0;
    uint64_t key = 0;
    for (const Witness::Loop& loop : witness.loops) {
        const int32_t value = integer(loop.value);
        const bool is_vector =
            loop.place && loop.value->type.is_vector() && tree_[loop.place].loop_kind == LoopKind::Vector;
        key = hash_with(hash_with(key, loop.place.index * 2 + (is_vector ? 1 : 0)), value);
        if (!loop.place) {
            continue;
        }
        if (depth >= open.size() || open[depth].key != key) {
            const TurnId next{static_cast<int32_t>(turns.size())};
            const TurnId turn =
                notes_.is_shared(loop.place) ? shared_turns_.try_emplace(key, next).first->second : next;
            if (turn == next) {
                turns.push_back({parent, loop.place, value, is_vector ? 0 : value - integer(loop.range.min),
                                 is_vector ? 1 : integer(loop.range.extent), tick(), tick()});
            }
            open.resize(depth);
            open.push_back({key, turn});
        }
        parent = open[depth++].turn;
    }
    open.resize(depth);
    return parent;
}

void Recorder::note_production(StmtId id) {
    // All threads of a block pass through a production that they share.
    bool is_own = fiber().role != Fiber::Role::GpuThread || fiber().position == Extents{};
    for (PlaceId at = ir_[id].site.place; at && !is_own; at = tree_[at].parent) {
        is_own = is_thread_loop(tree_[at].loop_kind);
    }
    std::vector<StmtId>& begun = fiber().notes.productions;
    if (is_own && std::ranges::count(begun, id) == 0) {
        begun.push_back(id);
    }
}

/// A production that does not hold the next event was empty.
void Recorder::begin_productions(Fiber& owner, PlaceId point) {
    if (owner.parent) {
        begin_productions(*owner.parent, point);
    }
    for (const StmtId id : owner.notes.productions) {
        PlaceId at = point;
        while (at && at != ir_[id].site.place) {
            at = tree_[at].parent;
        }
        if (at) {
            draft_.trace.moments.push_back({Trace::Moment::Kind::Production, tick(), notes_[id].shown, owner.thread,
                                            draft_.grid_of(ir_[id].as<Produce>()->func, 0)});
        }
    }
    owner.notes.productions.clear();
}

} // namespace lw::tracing
