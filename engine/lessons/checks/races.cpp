// A race is told from what may run at once, not from what did. Two turns of a parallel loop that one thread happened
// to take in order could as well have met.

#include "engine/base/cancel.h"
#include "engine/ir/rewrite.h"
#include "engine/lessons/checks/checks.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace lw::grading {
namespace {

class RaceFinder {
public:
    RaceFinder(const CheckedRun& run, const Subject& subject) : run_(run), trace_(run.trace), subject_(subject) {
        const Ir& ir = *run.pipeline.ir;
        for_each_stmt(ir, run.lowered.program, [&](StmtId id) {
            if (const auto* atomic = ir[id].as<Atomic>()) {
                for_each_stmt(ir, atomic->body, [&](StmtId inner) { atomic_.insert(inner); });
            }
        });
        for (const Trace::Moment& moment : trace_.moments) {
            if (moment.kind == Trace::Moment::Kind::Barrier) {
                const Trace::Thread& thread = trace_.threads[moment.thread];
                barriers_[{thread.launch, thread.block}].insert(moment.tick);
            }
        }
    }

    std::string find() {
        for (EventId id{0}; id.index < std::ssize(trace_.events) && race_.empty(); id.index++) {
            throw_if_stopped(run_.stop);
            const Trace::Event& event = trace_[id];
            for (const Trace::Read& read : trace_.reads_of(id)) {
                if (read.from && !is_memoized(trace_[read.from])) {
                    load(event, element_of(trace_[read.from]));
                }
            }
            if (event.tail != Trace::Tail::Guarded) {
                store(event, element_of(event));
            }
        }
        return race_;
    }

private:
    /// What has touched one element of memory: its last store, and the reads since.
    struct Element {
        const Trace::Event* stored = nullptr;
        std::vector<const Trace::Event*> readers;
    };

    /// Its readers may have got their own copy from the cache, which has a lock.
    bool is_memoized(const Trace::Event& event) const {
        return static_cast<bool>(run_.pipeline.funcs[run_.pipeline.stages[event.stage].func].memoized_by);
    }

    Element& element_of(const Trace::Event& event) {
        return elements_[(static_cast<int64_t>(event.room.index) << 32) + event.offset];
    }

    void load(const Trace::Event& reader, Element& element) {
        if (element.stored != nullptr) {
            check(*element.stored, reader, reader.cell == element.stored->cell ? "store" : "read");
        }
        element.readers.push_back(&reader);
    }

    void store(const Trace::Event& event, Element& element) {
        const Trace::Event* earlier = std::exchange(element.stored, &event);
        // Where a tail is shifted inwards, two threads give a point of a pure definition the same value.
        const bool is_same_value = earlier != nullptr && earlier->cell == event.cell && earlier->stage == event.stage &&
                                   run_.pipeline.stages[event.stage].number == 0;
        if (earlier != nullptr && !is_same_value) {
            check(event, *earlier, "store");
        }
        for (const Trace::Event* reader : std::exchange(element.readers, {})) {
            check(event, *reader, "read");
        }
    }

    void check(const Trace::Event& stored, const Trace::Event& other, std::string_view verb) {
        if (&stored == &other || !race_.empty() || !run_.covers(subject_, stored.stage) ||
            (atomic_.contains(stored.stmt) && atomic_.contains(other.stmt))) {
            return;
        }
        if (const std::string_view who = racers(stored, other); !who.empty()) {
            race_ = fmt::format("One {} stores {} while another may {} it, and neither waits for the other.", who,
                                trace_.name_of(stored.cell), verb);
        }
    }

    /// What may make two events at once: `thread`, `GPU block` and so on. Empty if one always comes first.
    std::string_view racers(const Trace::Event& a, const Trace::Event& b) const {
        if (are_in_parallel_turns(a.turn, b.turn)) {
            return "thread";
        }
        const Trace::Thread& first = trace_.threads[a.thread];
        const Trace::Thread& second = trace_.threads[b.thread];
        if (first.kind == Trace::Thread::Kind::Gpu && second.kind == first.kind && first.launch == second.launch) {
            if (first.block != second.block) {
                return "GPU block";
            }
            if (first.number != second.number && !has_barrier_between(first, a.tick, b.tick)) {
                return "GPU thread";
            }
        }
        const bool are_lanes = a.thread == b.thread && a.tick == b.tick && a.lane != b.lane;
        return are_lanes && allows_races(a.stage) ? "lane of a vector" : "";
    }

    /// Without leave to race, a vector's lanes are known to keep apart or to be combined.
    bool allows_races(StageId stage) const {
        return std::ranges::any_of(variants_of(run_.pipeline, stage), [&](StageId variant) {
            return run_.pipeline.stages[variant].races_allowed_by && !run_.pipeline.stages[variant].atomic_by;
        });
    }

    bool are_in_parallel_turns(TurnId a, TurnId b) const {
        while (a && b && a != b) {
            if (trace_[a].parent == trace_[b].parent) {
                return trace_[a].loop == trace_[b].loop && trace_[a].number != trace_[b].number &&
                       run_.lowered.tree[trace_[a].loop].loop_kind == LoopKind::Parallel;
            }
            // A turn is younger than those that it is in, so the younger of two parents is not one that both share.
            TurnId& deeper = trace_[a].parent > trace_[b].parent ? a : b;
            deeper = trace_[deeper].parent;
        }
        return false;
    }

    bool has_barrier_between(const Trace::Thread& thread, Tick a, Tick b) const {
        const auto block = barriers_.find({thread.launch, thread.block});
        return block != barriers_.end() &&
               block->second.lower_bound(std::min(a, b)) != block->second.upper_bound(std::max(a, b));
    }

    const CheckedRun& run_;
    const Trace& trace_;
    const Subject& subject_;
    std::unordered_set<StmtId> atomic_;
    /// By launch and block.
    std::map<std::pair<int32_t, int32_t>, std::set<Tick>> barriers_;
    /// By room and offset.
    std::unordered_map<int64_t, Element> elements_;
    std::string race_;
};

} // namespace

std::string first_race(const CheckedRun& run, const Subject& subject) {
    return RaceFinder(run, subject).find();
}

} // namespace lw::grading
