#include "engine/analysis/playback/recording/recorder.h"

#include "engine/analysis/figures.h"
#include "engine/base/diagnostics.h"
#include "engine/lower/witness/witnessed_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace lw::tracing {

Recorder::Recorder(const Pipeline& pipeline, const Lowered& lowered, const TraceOptions& options, Draft& draft)
    : Lockstep(*pipeline.ir, options.threads, draft.trace), pipeline_(pipeline), lowered_(lowered), tree_(lowered.tree),
      options_(options), draft_(draft), notes_(*pipeline.ir, lowered), memories_(draft, options.limits.cells) {}

void Recorder::record(const Arguments& arguments) {
    prepare(arguments, options_.stop);
    for (BufferId id{0}; id.index < ir_.buffers.size(); id.index++) {
        // A constant that only gives an input its data may be a whole photograph.
        if (buffers_[id.index] && (ir_.buffers[id].kind != BufferKind::Constant || notes_.is_loaded(id))) {
            open_given(id);
        }
    }
    draft_.trace.events.reserve(std::min(options_.foreseen_stores, options_.limits.stores));
    run_all(witnessed_program(lowered_));
}

void Recorder::open_given(BufferId id) {
    const GridId grid = draft_.grid_of(id);
    const Buffer& given = buffer(id);
    Memories::Memory& memory = memories_.open(given, {.grid = grid, .home = Trace::Room::Home::Callers}, true);
    if (ir_.buffers[id].kind != BufferKind::Output) {
        memory.is_stale[static_cast<size_t>(MemorySide::Device)] = true;
        draft_.give(grid, given);
        return;
    }
    // An output is shown whole, even where `undef` leaves it alone.
    std::vector<int32_t> first;
    std::vector<int32_t> last;
    for (const Trace::Dimension& dimension : memory.description.region) {
        first.push_back(dimension.min);
        last.push_back(dimension.min + dimension.extent - 1);
    }
    draft_.add_point(grid, first);
    draft_.add_point(grid, last);
}

bool Recorder::observe(StmtId id) {
    const Stmt& stmt = ir_[id];
    const StmtNote& note = notes_[id];
    spend(note.cost);
    if (note.is_feeder) {
        feed(id, stmt.as<Let>() ? stmt.as<Let>()->value : stmt.as<If>()->condition);
    }
    if (!note.witnesses.empty()) {
        stmt.as<Store>() ? store(*stmt.as<Store>(), note) : guard(*stmt.as<If>(), note);
        return true;
    }
    if (const auto* allocation = stmt.as<Allocate>()) {
        allocate(id, *allocation);
        return true;
    }
    if (const auto* copy = stmt.as<Transfer>()) {
        transfer(id, *copy);
        return true;
    }
    if (const auto* free = stmt.as<Free>()) {
        memories_.close(buffer(free->buffer));
    } else if (stmt.as<Produce>()) {
        note_production(id);
    } else if (stmt.as<Cached>()) {
        recall(id);
    }
    return false;
}

void Recorder::spend(int64_t steps) {
    work_ += steps;
    if (work_ > options_.limits.steps) {
        throw TraceTooLarge(fmt::format("takes more than {} steps", amount_text(options_.limits.steps)));
    }
}

void Recorder::happen(Trace::Moment::Kind kind, StmtId stmt, int32_t thread) {
    if (kind == Trace::Moment::Kind::Launch) {
        // Each thread of the blocks that run at once takes about a kilobyte.
        constexpr int64_t most_in_block = 16'384;
        const Extents& threads = fiber().share->threads;
        if (std::min(threads[0] * threads[1], most_in_block + 1) * threads[2] > most_in_block) {
            throw TraceTooLarge(fmt::format("has blocks of more than {} threads", most_in_block));
        }
        const double launched =
            static_cast<double>(fiber().share->end) * static_cast<double>(threads[0] * threads[1] * threads[2]);
        if (launched + static_cast<double>(draft_.trace.threads.size()) > static_cast<double>(options_.limits.stores)) {
            throw TraceTooLarge(fmt::format("launches more than {} threads", amount_text(options_.limits.stores)));
        }
    }
    draft_.trace.moments.push_back({kind, tick(), notes_[stmt].shown, thread});
}

void Recorder::make_writes() {
    for (const Write& write : writes_) {
        write_element(write.value, write.element);
        memories_.write(*write.memory, write.memory->offset_of(write.element), write.event);
    }
    writes_.clear();
}

void Recorder::enter_lane(int lane) {
    begin_lane(lane);
    statement_stamp_ = lane_stamp_;
}

std::byte* Recorder::element_of(BufferId id, const Buffer& buffer, std::span<const Expr> coordinates) {
    for (const Expr coordinate : coordinates) {
        const int64_t value = evaluate(coordinate).payload;
        coordinates_.push_back(value);
    }
    const auto point = std::span(coordinates_).last(coordinates.size());
    std::byte* element = buffer.address(point);
    if (!element) {
        throw InternalError(fmt::format("'{}' has no element ({})", ir_.buffers[id].name, fmt::join(point, ", ")));
    }
    return element;
}

Scalar Recorder::load(Expr e) {
    const Buffer& source = buffer(e->buffer());
    const size_t outer = coordinates_.size();
    const std::byte* element = element_of(e->buffer(), source, e->coordinates());
    if (heard_) {
        const Trace::Read read = memories_.read(memories_.of(source), element, std::span(coordinates_).subspan(outer));
        heard_->push_back({read, e->type.is_vector() ? lane_ : -1});
    }
    coordinates_.resize(outer);
    return read_element(e->type.element(), element);
}

void Recorder::feed(StmtId id, Expr reader) {
    heard_ = &fiber().notes.fed[id];
    heard_->clear();
    enter_lane(0);
    for (int lane = 0; lane < reader->type.lanes; lane++) {
        begin_lane(lane);
        evaluate(reader);
    }
    heard_ = nullptr;
}

void Recorder::allocate(StmtId id, const Allocate& allocate) {
    enter_lane(0);
    int64_t count = 1;
    for (const Range& range : allocate.shape) {
        count = std::min(count * std::max(integer(range.extent), 0), most_elements);
    }
    memories_.require_space(count);
    if (std::ssize(draft_.trace.rooms) >= options_.limits.rooms) {
        throw TraceTooLarge(fmt::format("makes more than {} allocations", amount_text(options_.limits.rooms)));
    }
    spend(count / 4);
    execute(id, allocate);
    const Buffer& made = buffer(allocate.buffer);
    // A tail may read what nothing has written, and should show the same on every run.
    std::memset(made.data(), 0, count * made.type().bytes());

    Trace::Room room{.grid = draft_.grid_of(allocate.buffer), .home = home_of(allocate), .thread = fiber().thread};
    bool is_direct = false;
    if (room.grid) {
        const Place& storage = tree_[ir_[id].site.place];
        for (const Fold& fold : storage.folds) {
            room.folds.push_back({fold.dimension, integer(fold.factor)});
        }
        bool is_lifted = false;
        for (PlaceId at = storage.parent; at && room.home != Trace::Room::Home::Registers; at = tree_[at].parent) {
            is_lifted |= is_gpu(tree_[at].loop_kind);
        }
        is_direct = storage.folds.empty() && !storage.hoisted_to && !is_lifted &&
                    allocate.shape.size() == draft_.trace[room.grid].dimensions.size();
    }
    memories_.open(made, std::move(room), is_direct);
}

Trace::Room::Home Recorder::home_of(const Allocate& allocate) {
    using Home = Trace::Room::Home;
    if (fiber().role == Fiber::Role::Block || fiber().role == Fiber::Role::GpuThread) {
        return fiber().role == Fiber::Role::Block ? Home::Shared : Home::Registers;
    }
    return notes_.is_filled_on_device(allocate.buffer) ? Home::Device : Home::Host;
}

void Recorder::transfer(StmtId id, const Transfer& transfer) {
    std::array<bool, 2>& is_stale = memories_.of(buffer(transfer.buffer)).is_stale;
    const auto side = static_cast<size_t>(transfer.to);
    is_stale[1 - side] |= transfer.will_write;
    if (std::exchange(is_stale[side], false)) {
        using Kind = Trace::Moment::Kind;
        draft_.trace.moments.push_back({transfer.to == MemorySide::Device ? Kind::CopyToDevice : Kind::CopyToHost,
                                        tick(), notes_[id].shown, fiber().thread, draft_.grid_of(transfer.buffer)});
        end_turn();
    }
}

std::vector<int64_t> Recorder::key_of(StmtId cached) {
    enter_lane(0);
    std::vector<int64_t> key{cached.index};
    std::ranges::transform(evaluate_all(ir_[cached].as<Cached>()->key), std::back_inserter(key), &Scalar::payload);
    for (const BufferId each : ir_[cached].as<Cached>()->buffers) {
        for (const Buffer::Dimension& dimension : buffer(each).dimensions()) {
            key.insert(key.end(), {dimension.min, dimension.extent});
        }
    }
    return key;
}

void Recorder::remembering(StmtId cached) {
    std::vector<std::vector<int32_t>>& all = remembered_[key_of(cached)];
    all.clear();
    for (const BufferId each : ir_[cached].as<Cached>()->buffers) {
        spend(4 * std::ssize(memories_.of(buffer(each)).sources));
        for (const int32_t source : all.emplace_back(memories_.of(buffer(each)).sources)) {
            if (source >= 0) {
                draft_.cached.push_back({source});
            }
        }
    }
}

/// The interpreter brings back the values. This brings back the stores that made them.
void Recorder::recall(StmtId cached) {
    const auto found = remembered_.find(key_of(cached));
    const std::vector<BufferId>& buffers = ir_[cached].as<Cached>()->buffers;
    for (size_t i = 0; found != remembered_.end() && i < buffers.size(); i++) {
        memories_.of(buffer(buffers[i])).sources = found->second[i];
    }
}

} // namespace lw::tracing

namespace lw {

Trace record_trace(const Pipeline& pipeline, const Lowered& lowered, const Arguments& arguments,
                   const TraceOptions& options) {
    tracing::Draft draft(pipeline, lowered);
    tracing::Recorder recorder(pipeline, lowered, options, draft);
    recorder.record(arguments);
    return std::move(draft).finish(options.limits, options.stop);
}

} // namespace lw
