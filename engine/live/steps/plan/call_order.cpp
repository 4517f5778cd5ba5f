// The order of the steps. Its rules cover how schedules are commonly written; whatever is still illegal on its own is
// held back when its version is made.

#include "engine/live/steps/plan/calls.h"
#include "engine/pipeline/schedule/rewind.h"

#include <map>
#include <ranges>
#include <set>

namespace lw::walk {
namespace {

bool marks_as(const ScheduleCall& call, LoopKind kind) {
    return std::ranges::any_of(call.directives, [&](const Directive& directive) {
        return is_one_of<Mark>(directive) && std::get<Mark>(directive.action).kind == kind;
    });
}

bool is_about_loops(const ScheduleCall& call) {
    return call.has<Split, Fuse, Rename, Reorder, Mark, SetPartition, MakeAtomic, AllowRaces, Specialize, RFactor>();
}

bool only_marks(const ScheduleCall& call) {
    return std::ranges::all_of(call.directives, is_one_of<Mark>);
}

bool makes_loop(const ScheduleCall& call, VarId var) {
    return std::ranges::any_of(call.directives,
                               [&](const Directive& one) { return std::ranges::count(loops_made_by(one), var) > 0; });
}

bool names_loop(const ScheduleCall& call, VarId var) {
    return std::ranges::any_of(call.directives,
                               [&](const Directive& one) { return std::ranges::count(loops_named_by(one), var) > 0; });
}

/// Of two calls on the loops of one definition.
bool builds_on(const ScheduleCall& later, const ScheduleCall& earlier) {
    if (!only_marks(earlier) || later.has<Specialize, RFactor>()) {
        return true;
    }
    return !later.has<Reorder>() && std::ranges::any_of(earlier.directives, [&](const Directive& mark) {
        return names_loop(later, std::get<Mark>(mark.action).var.var);
    });
}

class CallSorter {
public:
    CallSorter(const Survey& survey, bool consumers_first)
        : survey_(survey), calls_(survey.calls),
          pipeline_((survey.whole->front.pipeline ? survey.whole : survey.bare)->pipeline()),
          flow_(consumers_first ? data_flow_order(pipeline_) : std::vector<FuncId>()), needs_(calls_.size()) {
        for (size_t i = 0; i < calls_.size(); i++) {
            of_func_[calls_[i].func].push_back(i);
            if (const FuncId made = func_made_by(calls_[i].directives.front())) {
                makers_[made] = i;
            }
        }
        for (current_ = 0; current_ < calls_.size(); current_++) {
            find_needs(calls_[current_]);
        }
    }

    std::vector<ScheduleCall> sorted() {
        std::vector<std::vector<size_t>> waiters(calls_.size());
        std::set<size_t> ready;
        std::set<size_t> left;
        for (size_t i = 0; i < calls_.size(); i++) {
            std::ranges::for_each(needs_[i], [&](size_t need) { waiters[need].push_back(i); });
            (needs_[i].empty() ? ready : left).insert(i);
        }
        std::vector<ScheduleCall> sorted;
        std::vector<std::optional<size_t>> awaited(calls_.size());
        while (!ready.empty() || !left.empty()) {
            // Calls that need each other keep their order.
            std::set<size_t>& from = ready.empty() ? left : ready;
            const size_t next = from.extract(from.begin()).value();
            sorted.push_back(calls_[next]);
            if (awaited[next] > next) {
                const ScheduleCall& cause = calls_[*awaited[next]];
                sorted.back().follows = survey_.stage_of(cause) + "." + survey_.name_of(cause);
            }
            for (const size_t waiter : waiters[next]) {
                awaited[waiter] = std::max({awaited[waiter], awaited[next], std::optional(next)});
                needs_[waiter].erase(next);
                if (needs_[waiter].empty() && left.erase(waiter) > 0) {
                    ready.insert(waiter);
                }
            }
        }
        return sorted;
    }

private:
    template <typename Test>
    void need_all(FuncId func, const Test& test) {
        for (const size_t other : of_func_[func]) {
            if (other != current_ && test(calls_[other], other < current_)) {
                needs_[current_].insert(other);
            }
        }
    }

    template <typename... Actions>
    void need_any(FuncId func) {
        need_all(func, [](const ScheduleCall& other, bool) { return other.has<Actions...>(); });
    }

    template <typename Action>
    void need_earlier_like(const ScheduleCall& call) {
        need_all(call.func, [&](const ScheduleCall& other, bool is_earlier) {
            return is_earlier && call.has<Action>() && other.has<Action>();
        });
    }

    void need_maker(FuncId func) {
        if (const auto maker = makers_.find(func); maker != makers_.end()) {
            needs_[current_].insert(maker->second);
        }
    }

    /// The first call that takes a Func out of its consumers.
    void need_placed(FuncId func) {
        need_maker(func);
        const auto places = [&](size_t other) {
            const ComputeAt* at = calls_[other].first<ComputeAt>();
            return at && at->level.kind != LoopLevel::Kind::Inline;
        };
        const auto found = std::ranges::find_if(of_func_[func], places);
        if (found != of_func_[func].end() && *found != current_ && !pipeline_.output_of(func)) {
            needs_[current_].insert(*found);
        }
    }

    void need_loop(FuncId func, VarId var) {
        need_placed(func);
        need_all(func, [&](const ScheduleCall& other, bool) { return makes_loop(other, var); });
    }

    /// Threads need the blocks of their own stage, or those of a consumer in which it is computed.
    void need_blocks(const ScheduleCall& call) {
        std::set<FuncId> seen;
        for (FuncId func = call.func; func && seen.insert(func).second;) {
            need_all(func, [&](const ScheduleCall& other, bool) {
                return marks_as(other, LoopKind::GpuBlock) && (func != call.func || other.number == call.number);
            });
            need_placed(func);
            const LoopLevel& level = pipeline_.funcs[func].compute.level;
            func = level.kind == LoopLevel::Kind::Loop ? level.func : FuncId();
        }
    }

    void find_needs_of_loops(const ScheduleCall& call) {
        need_all(call.func, [&](const ScheduleCall& other, bool is_earlier) {
            return is_earlier && other.number == call.number && is_about_loops(other) && builds_on(call, other);
        });
        // Only a loop of a constant extent can be a vector or be unrolled.
        if (only_marks(call) && (marks_as(call, LoopKind::Vector) || marks_as(call, LoopKind::Unrolled))) {
            need_all(call.func, [&](const ScheduleCall& other, bool) {
                return other.has<Bound>() && names_loop(call, other.first<Bound>()->var.var);
            });
        }
        const bool has_threads = marks_as(call, LoopKind::GpuThread) || marks_as(call, LoopKind::GpuLane);
        if (has_threads && !marks_as(call, LoopKind::GpuBlock)) {
            need_blocks(call);
        }
    }

    void find_needs_of_level(const ScheduleCall& call, const LoopLevel& level) {
        need_loop(level.func, level.var.var);
        need_all(call.func, [](const ScheduleCall& other, bool) { return other.has<Wrap>(); });
        if (call.has<ComputeWith>()) {
            for (const FuncId func : {call.func, level.func}) {
                need_all(func, [](const ScheduleCall& other, bool) { return is_about_loops(other); });
            }
        }
        const auto own = std::ranges::find(flow_, call.func);
        for (const FuncId consumer : std::ranges::subrange(own, flow_.end()) | std::views::drop(1)) {
            need_placed(consumer);
        }
    }

    void find_needs(const ScheduleCall& call) {
        need_maker(call.func);
        const bool has_loops_anyway = pipeline_.funcs[call.func].stages.size() > 1 && !call.has<Specialize>() &&
                                      !marks_as(call, LoopKind::GpuBlock) && is_about_loops(call);
        if (!call.has<ComputeAt, Wrap>() && !has_loops_anyway) {
            need_placed(call.func);
        }
        need_earlier_like<ComputeAt>(call);
        need_earlier_like<StoreAt>(call);
        need_earlier_like<HoistAt>(call);
        if (is_about_loops(call)) {
            find_needs_of_loops(call);
        }
        if (const LoopLevel* level = call.level(); level && level->kind == LoopLevel::Kind::Loop) {
            find_needs_of_level(call, *level);
        }
        if (call.has<StoreAt, HoistAt, ShapeStorage, RingBuffer>()) {
            need_any<ComputeAt>(call.func);
        }
        if (call.has<HoistAt, ShapeStorage, RingBuffer>()) {
            need_any<StoreAt>(call.func);
        }
        if (call.has<RingBuffer>()) {
            need_any<HoistAt>(call.func);
        }
        if (const PrefetchAhead* ahead = call.first<PrefetchAhead>()) {
            need_loop(call.func, ahead->at.var);
            need_loop(call.func, ahead->from.var);
            if (ahead->func) {
                need_placed(ahead->func);
            }
        }
    }

    const Survey& survey_;
    const std::vector<ScheduleCall>& calls_;
    const Pipeline& pipeline_;
    /// Empty unless all consumers come first.
    std::vector<FuncId> flow_;
    std::map<FuncId, std::vector<size_t>> of_func_;
    std::map<FuncId, size_t> makers_;
    /// For each call, those that must come before it.
    std::vector<std::set<size_t>> needs_;
    size_t current_ = 0;
};

} // namespace

void order_calls(Survey& survey, bool consumers_first) {
    survey.calls = CallSorter(survey, consumers_first).sorted();
}

} // namespace lw::walk
