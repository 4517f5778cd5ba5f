#include "engine/lower/async/pacing.h"

#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/nests/tails.h"
#include "engine/lower/storage/accesses.h"
#include "engine/lower/storage/hoist_storage.h"

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

class Pacer {
public:
    Pacer(Lowering& cx, const std::vector<PlaceId>& productions)
        : cx_(cx), ir_(cx.ir), writers_(productions), id_(cx.place(productions.front()).storage),
          storage_(cx.place(id_)), func_(cx.func_at(id_)), one_(ir_.index(1)) {}

    Paced pace(StmtId body, bool runs_ahead) {
        const OriginScope scope(ir_, cx_.pipeline.directives[func_.async_by].origin);
        if (runs_ahead && func_.ring_buffer.directive && !hoisted_loops(cx_, id_).empty()) {
            share_slots(body);
        }
        if (runs_ahead && take_turns()) {
            share_between_productions();
        } else if (runs_ahead) {
            std::ranges::for_each(writers_, [this](PlaceId writer) { share_between_turns(writer); });
        }
        return {frame_turns(cx_, around_productions(body), turns_), std::move(channels_)};
    }

private:
    Expr add_channel(std::string_view name, Expr count) {
        const VarId var = ir_.add({.name = fmt::format("{}.{}", func_.name, name),
                                   .role = VarRole::Semaphore,
                                   .origin = cx_.pipeline.directives[func_.async_by].origin,
                                   .func = storage_.func});
        channels_.push_back({var, count});
        return ir_.var(var);
    }

    StmtId signal(PlaceId side, Signal::Kind kind, Expr channel, Expr count) {
        const Site site = directive_site(cx_, side, func_.async_by);
        return as_int(count) == 0 ? StmtId() : ir_.add(site, Signal{kind, channel, count});
    }

    /// The producer takes `count`. If `drains`, it first waits until the consumer has given back all of `size`.
    void take(std::vector<StmtId>& statements, Expr channel, Expr count, Expr drains, Expr size) {
        statements.push_back(signal(writers_.front(), Signal::Kind::Acquire, channel, select(drains, size, count)));
        statements.push_back(
            signal(writers_.front(), Signal::Kind::Release, channel, select(drains, size - count, ir_.index(0))));
    }

    void give_back(TurnFrame& frame, Expr channel, Expr count) {
        frame.closing.push_back(signal(id_, Signal::Kind::Release, channel, count));
    }

    Expr boolean(bool value) const { return ir_.constant(Type::boolean(), value ? 1 : 0); }
    Expr turn_of(PlaceId loop) const { return ir_.var(cx_.place(loop).var); }
    Expr is_first_turn(PlaceId loop) const { return less_equal(turn_of(loop), cx_.place(loop).range.min); }

    /// Each turn of the innermost hoisted loop has one slot of the ring buffer.
    void share_slots(StmtId body) {
        const std::vector<PlaceId> loops = hoisted_loops(cx_, id_);
        const Expr size = ring_size(cx_, id_);
        const Expr channel = add_channel("slots", size);
        TurnFrame& frame = turns_[loops.back()];
        take(frame.opening, channel, one_, skips_slots(body, loops) ? is_first_turn(loops.back()) : boolean(false),
             size);
        give_back(frame, channel, one_);
    }

    /// Whether a run of the innermost loop might not start with the slot after the last one of the run before.
    bool skips_slots(StmtId body, const std::vector<PlaceId>& loops) const {
        bool skips = false;
        for_each_stmt(ir_, body, [&](StmtId outer) {
            if (loop_of(cx_, outer) != loops.front()) {
                return;
            }
            for_each_stmt(ir_, outer, [&](StmtId guard) {
                if (ir_[guard].as<If>()) {
                    for_each_stmt(ir_, guard, [&](StmtId inner) { skips |= loop_of(cx_, inner) == loops.back(); });
                }
            });
        });
        for (const PlaceId outer : loops) {
            Dependence moves(cx_.place(outer).var);
            skips |= std::ranges::any_of(loops, [&](PlaceId inner) { return moves(cx_.place(inner).range.extent); });
        }
        return skips;
    }

    /// Whether one run has several productions, which write over each other.
    bool take_turns() const {
        const bool some_meet = std::ranges::any_of(writers_, [&](PlaceId a) {
            return std::ranges::any_of(writers_, [&](PlaceId b) { return a != b && !cx_.are_exclusive(a, b); });
        });
        const auto spills_anywhere = [&](PlaceId writer) {
            return std::ranges::any_of(func_.storage, [&](const auto& axis) { return spills(writer, axis.dimension); });
        };
        return some_meet &&
               (func_.stages.size() > 1 || !storage_.folds.empty() || std::ranges::any_of(writers_, spills_anywhere));
    }

    void share_between_productions() {
        decline("it is computed in more than one place, and each overwrites what the last has left");
        for (const PlaceId writer : writers_) {
            const Expr channel = add_channel("free", one_);
            for (const PlaceId other : writers_) {
                take(productions_[other].opening, channel, ir_.index(other == writer ? 1 : 0), boolean(true), one_);
            }
            give_back(productions_[writer], channel, one_);
        }
    }

    void share_between_turns(PlaceId writer) {
        const std::vector<PlaceId> loops = refilling_loops(cx_, writer);
        for (const PlaceId loop : loops) {
            if (as_int(cx_.place(loop).range.extent) != 1 && spoils_earlier_turns(writer, loop)) {
                decline(fmt::format("each turn of '{}' overwrites what the one before needs", name_of(loop)));
                const Expr channel = add_channel("free", one_);
                take(turns_[loop].opening, channel, one_, boolean(false), one_);
                give_back(turns_[loop], channel, one_);
            }
        }
        for (const Fold& fold : storage_.folds) {
            for (const PlaceId loop : std::views::reverse(loops)) {
                if (const Interval touched = touched_in_turn(cx_, loop, id_)[fold.dimension];
                    moves_with(cx_, touched, loop)) {
                    share_rows(writer, loop, fold, touched);
                    break;
                }
            }
        }
    }

    bool spills(PlaceId writer, size_t dimension) const {
        const auto extent = as_int(cx_.place(writer).region[dimension].extent);
        return !spilling_splits(cx_.pipeline, storage_.func, dimension, extent).empty();
    }

    /// A pure Func stores the same value again, which harms no reader. An update or a tail may store another.
    bool spoils_earlier_turns(PlaceId writer, PlaceId loop) const {
        const Box touched = touched_in_turn(cx_, loop, id_);
        if (std::ranges::any_of(touched, [&](const Interval& interval) { return never_overlaps(interval, loop); })) {
            return false;
        }
        const std::vector<PlaceId> loops = refilling_loops(cx_, writer);
        const auto is_moved_from = [&](auto first, size_t dimension) {
            return std::any_of(first, loops.end(), [&](PlaceId inner) {
                return moves_with(cx_, touched_in_turn(cx_, inner, id_)[dimension], inner);
            });
        };
        const auto here = std::ranges::find(loops, loop);
        for (size_t d = 0; d < touched.size(); d++) {
            if (is_moved_from(here, d) && spills(writer, d)) {
                return true;
            }
        }
        const Slide* slide = slide_along(cx_, writer, loop);
        return func_.stages.size() > 1 && (!slide || is_moved_from(here + 1, slide->dimension));
    }

    bool never_overlaps(const Interval& now, PlaceId loop) const {
        const Interval next = in_turn(cx_, now, loop, turn_of(loop) + 1);
        return proves_at_most(now.min, now.max) &&
               (proves_at_most(now.max, next.min, 1) || proves_at_most(next.max, now.min, 1));
    }

    /// The producer takes the rows that its front edge passes, and the consumer gives back those that its rear edge
    /// leaves. Where the window starts or turns back, the producer waits for the whole ring.
    void share_rows(PlaceId writer, PlaceId loop, const Fold& fold, Interval rows) {
        if (!moves_forward(writer, loop, fold.dimension)) {
            rows = {rows.max * -1, rows.min * -1};
        }
        // A turn that does not fit must get as far as the Check that says so.
        rows.max = clamp(rows.max, rows.min, rows.min + fold.factor - 1);
        const Expr extent = rows.max - rows.min + 1;
        const Interval before = in_turn(cx_, rows, loop, turn_of(loop) - 1);
        const Interval next = in_turn(cx_, rows, loop, turn_of(loop) + 1);
        const auto breaks = [](Expr at_end, const Interval& from, const Interval& to) {
            return binary(Op::Or, at_end, binary(Op::Or, less(to.min, from.min), less(to.max, from.max)));
        };
        const Expr is_last_turn = less_equal(to_interval(cx_.place(loop).range).max, turn_of(loop));
        const Expr starts = breaks(is_first_turn(loop), before, rows);
        const Expr channel = add_channel("room", fold.factor);
        std::vector<StmtId>& opening = turns_[loop].opening;
        opening.push_back(signal(writers_.front(), Signal::Kind::Acquire, channel,
                                 select(starts, fold.factor, rows.max - before.max)));
        opening.push_back(signal(writers_.front(), Signal::Kind::Release, channel,
                                 select(starts, fold.factor - extent, ir_.index(0))));
        give_back(turns_[loop], channel, select(breaks(is_last_turn, rows, next), extent, next.min - rows.min));
        if (const auto factor = as_int(fold.factor); factor && constant_low(extent) == factor) {
            const std::string& name = cx_.dimension_name(storage_.func, fold.dimension);
            decline(fmt::format("one turn of '{}' fills its ring; fold_storage({}, {}) would give it room",
                                name_of(loop), name, *factor * 2));
        }
    }

    bool moves_forward(PlaceId writer, PlaceId loop, int dimension) const {
        const Trend motion = motion_of(cx_, writer, loop, dimension);
        const auto axis = std::ranges::find(func_.storage, dimension, &Func::StorageDimension::dimension);
        return motion == Trend::Unknown ? axis->folds_forward : motion != Trend::Falling;
    }

    StmtId around_productions(StmtId id) {
        const auto* block = ir_[id].as<Block>();
        if (!block) {
            return map_children(ir_, id, ir_[id].node, [this](StmtId child) { return around_productions(child); });
        }
        std::vector<StmtId> body;
        std::vector<StmtId> closing;
        StmtId wait;
        for (const StmtId stmt : block->body) {
            if (wait && reads_storage(stmt)) {
                body.push_back(std::exchange(wait, {}));
            }
            const auto writer = std::ranges::find_if(writers_, [&](PlaceId at) { return computes(cx_, stmt, at); });
            if (writer == writers_.end()) {
                body.push_back(around_productions(stmt));
                continue;
            }
            const Expr ready = add_channel("ready", ir_.index(0));
            std::ranges::copy(productions_[*writer].opening, std::back_inserter(body));
            body.insert(body.end(), {stmt, signal(*writer, Signal::Kind::Release, ready, one_)});
            wait = signal(id_, Signal::Kind::Acquire, ready, one_);
            closing = productions_[*writer].closing;
        }
        body.push_back(wait);
        std::ranges::copy(closing, std::back_inserter(body));
        return ir_.block(site_after(ir_, id), body);
    }

    bool reads_storage(StmtId stmt) const {
        bool reads = false;
        for_each_read(ir_, stmt, [&](BufferId buffer) { reads |= std::ranges::count(storage_.buffers, buffer) > 0; });
        return reads;
    }

    const std::string& name_of(PlaceId loop) const { return ir_[cx_.place(loop).name].name; }

    void decline(const std::string& reason) {
        cx_.decline(storage_.func, func_.async_by, fmt::format("'{}' cannot run ahead: {}", func_.name, reason));
    }

    Lowering& cx_;
    Ir& ir_;
    const std::vector<PlaceId>& writers_;
    PlaceId id_;
    const Place& storage_;
    const Func& func_;
    Expr one_;
    std::vector<SharedCount> channels_;
    /// By Loop, and by Production: before it, and at the end of its Block.
    std::map<PlaceId, TurnFrame> turns_;
    std::map<PlaceId, TurnFrame> productions_;
};

} // namespace

bool is_consumer_signal(const Lowering& cx, StmtId stmt) {
    return cx.ir[stmt].as<Signal>() && cx.place(cx.ir[stmt].site.place).kind == PlaceKind::Storage;
}

bool computes(const Lowering& cx, StmtId stmt, PlaceId production) {
    const PlaceId place = cx.ir[stmt].site.place;
    return cx.ir[stmt].as<Produce>() && cx.place(place).level == cx.place(production).level &&
           cx.is_inside(production, place);
}

Paced add_signals(Lowering& cx, StmtId body, const std::vector<PlaceId>& productions, bool runs_ahead) {
    return Pacer(cx, productions).pace(body, runs_ahead);
}

} // namespace lw
